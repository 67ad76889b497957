"""The names that a brief lists as most mentioned."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from mustalah.answers import CountedEntity
from mustalah.columns import Array
from mustalah.corpus.entities import CorpusEntities
from mustalah.lexicon.boilerplate_words import CUE_CLASSES, OTHER_CLASSES
from mustalah.store.coverage import document_stories
from mustalah.store.view import View
from mustalah.text.letters import fold

_LISTED = 8
# A name in one document is not among the most mentioned.
_LEAST_DOCUMENTS = 2
_CITED = frozenset(fold(f"{CUE_CLASSES['agency']} {OTHER_CLASSES['platform']}").split())
# The others also name bodies, as in وكالة الطاقة الدولية.
_OUTLET_WORDS = frozenset(fold(OTHER_CLASSES["outlet"]).split()) - {*fold("وكالة شبكة موقع بوابة").split()}
# For an outlet's own name: its least share of the documents, the chance of that, and the most that a topic has.
_OUTLET_SHARE, _CHANCE, _TOPIC_SHARE = 0.7, 0.02, 0.6


def most_mentioned(
    view: View, entities: CorpusEntities, headlines: Sequence[str], compare: bool
) -> list[list[CountedEntity]]:
    """People, organisations and places.

    Articles name agencies, platforms and their own outlet as sources, so those are left out unless a headline has them.
    """
    documents, news = document_stories(view), fold(" ".join(headlines))
    least = min(_LEAST_DOCUMENTS, len(documents["doc"]))

    def is_source(name: CountedEntity) -> bool:
        if name.type != "organisation" or fold(name.text) in news:
            return False
        if (words := fold(name.text).split())[-1] in _CITED or not _OUTLET_WORDS.isdisjoint(words):
            return True
        rows = documents["doc"].searchsorted(entities.mentions(view, entities.find(name.key))["doc"])
        return len(rows) > 0 and _is_outlets_own(documents["outlet"], documents["topic"], rows)

    ranked = (entities.rank(view, 2 * _LISTED, type, compare=compare) for type in ("person", "organisation", "place"))
    kept = ((one for one in names if one.documents >= least and not is_source(one)) for names in ranked)
    return [list(islice(names, _LISTED)) for names in kept]


def _is_outlets_own(outlets: Array, topics: Array, rows: Array) -> bool:
    """Whether one outlet alone uses a name, and on any subject. `rows` are the documents that have it."""
    values, counts = np.unique(outlets[rows], return_counts=True)
    own, others = int(counts.max()), len(rows) - int(counts.max())
    chance = np.mean(outlets == values[counts.argmax()]) ** max(own - others, 0)
    is_on_one_topic = np.unique(topics[rows], return_counts=True)[1].max() >= _TOPIC_SHARE * len(rows)
    return bool(own >= _OUTLET_SHARE * len(rows) and chance < _CHANCE and not is_on_one_topic)
