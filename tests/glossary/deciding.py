from mustalah.glossary import editing as curation
from mustalah.glossary.shapes import Decision


def decide(store, action, *terms, corpus="news", **more):
    decision = Decision(action, list(terms), **more)
    return curation.decide(store, corpus, decision, curation.find_keys(store, corpus, decision))
