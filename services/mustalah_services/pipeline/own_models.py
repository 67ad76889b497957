"""The analyzer of a corpus that has a model, a vocabulary or merged spellings of its own."""

import threading
from functools import partial
from operator import is_

from cachetools import LRUCache

from mustalah.analysis.analyzer import Analyzer
from mustalah.analysis.own_model import load_own_model
from mustalah.columns import unpack
from mustalah.vocabulary.entries import Entry
from mustalah_services.pipeline.published import Part, PublishedCorpus

MODEL = Part("model", lambda data: load_own_model(unpack(data, dict[str, bytes])))
VOCABULARY = Part("vocabulary", partial(unpack, kind=list[Entry]))
# The written forms of each merged term, the preferred first.
ALIASES = Part("aliases", partial(unpack, kind=list[list[str]]))

_CACHED_CORPORA = 32


class CorpusAnalyzers:
    """Makes each corpus's analyzer from the stack's, and keeps the most recently used. Threads may share it."""

    def __init__(self, base: Analyzer) -> None:
        self._base, self._lock = base, threading.Lock()
        self._made: LRUCache[str, tuple[tuple[object, ...], Analyzer]] = LRUCache(_CACHED_CORPORA)

    def of(self, state: PublishedCorpus) -> Analyzer:
        model, vocabulary = state.get(MODEL), state.get(VOCABULARY)
        if not model and not vocabulary and not self._base.assigner:
            return self._base
        sources = model, vocabulary, state.get(ALIASES) or ()
        with self._lock:
            known = self._made.get(state.corpus)
        # A published part is the same object until it changes.
        if known and all(map(is_, known[0], sources)):
            return known[1]
        analyzer = self._base.adapted(*sources)
        # Loaded now, so that no batch's time limit pays for a large vocabulary.
        _ = analyzer.version
        with self._lock:
            self._made[state.corpus] = sources, analyzer
        return analyzer
