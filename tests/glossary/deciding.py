from mustalah.glossary import editing
from mustalah.glossary.shapes import Decision


def decide(store, action, *terms, corpus="news", **more):
    return editing.decide(store, corpus, Decision(action, list(terms), **more)).items
