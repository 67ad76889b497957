"""The analyzer of a corpus that has a model, a vocabulary or merged spellings of its own."""

import threading
from collections import OrderedDict
from functools import partial
from operator import is_

from mustalah.analysis.analyzer import Analyzer
from mustalah.analysis.own_model import OwnModel
from mustalah.columns import unpack
from mustalah.vocabulary.entries import Entry
from mustalah_services.pipeline.published import CorpusState, Part

MODEL = Part("model", lambda data: OwnModel.from_files(unpack(data, dict[str, bytes])))
VOCABULARY = Part("vocabulary", partial(unpack, kind=list[Entry]))
# The written forms of each merged term, the preferred first.
ALIASES = Part("aliases", partial(unpack, kind=list[list[str]]))

_CACHED_CORPORA = 32
# What each corpus's analyzer was made from. A published part is the same object until it changes.
_analyzers: OrderedDict[str, tuple[tuple[object, ...], Analyzer]] = OrderedDict()
_lock = threading.Lock()


def analyzer_for(base: Analyzer, state: CorpusState) -> Analyzer:
    model, vocabulary = state.get(MODEL), state.get(VOCABULARY)
    if not model and not vocabulary and not base.tag_model:
        return base
    spellings = state.get(ALIASES)
    sources = (base, model, vocabulary, spellings)
    with _lock:
        known = _analyzers.get(state.corpus)
    if known and all(map(is_, known[0], sources)):
        analyzer = known[1]
    else:
        analyzer = base.adapted(model, vocabulary, spellings or ())
        # Built now, so that no batch's time limit pays for a large vocabulary.
        _ = analyzer.assigner
    with _lock:
        _analyzers[state.corpus] = sources, analyzer
        _analyzers.move_to_end(state.corpus)
        if len(_analyzers) > _CACHED_CORPORA:
            _analyzers.popitem(last=False)
    return analyzer
