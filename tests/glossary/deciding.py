from mustalah.corpus import curation
from mustalah.vocabulary.glossary_shapes import Decision


def decide(store, action, *terms, corpus="news", **more):
    decision = Decision(action, list(terms), **more)
    return curation.decide(store, corpus, decision, curation.find_keys(store, corpus, decision))
