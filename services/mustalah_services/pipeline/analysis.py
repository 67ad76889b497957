"""Classification with a corpus's published state: the classification worker and `/v1/extract` both do it this way."""

from functools import partial
from typing import Any

from mustalah.analysis.analyzer import Analyzer, Classified
from mustalah.candidates.batch import Candidates
from mustalah.columns import unpack
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.phrase_lists import PhraseLists
from mustalah_services.pipeline.own_models import analyzer_for
from mustalah_services.pipeline.published import CorpusState, Part

FINGERPRINT = Part("fingerprint", bytes.decode)
FREQUENCIES = Part("frequencies", partial(unpack, kind=Frequencies))
PHRASES = Part("phrases", partial(unpack, kind=PhraseLists))


class Classifier:
    """An analyzer as a corpus has set it up. Making one reads from Redis; using it doesn't."""

    def __init__(self, analyzer: Analyzer, state: CorpusState | None) -> None:
        self._analyzer = analyzer_for(analyzer, state) if state else analyzer
        self._frequencies = state.get(FREQUENCIES) if state else None
        self._phrases = state.get(PHRASES) if state else None

    def classify(self, candidates: Candidates, **options: Any) -> Classified:
        return self._analyzer.classify(candidates, frequencies=self._frequencies, phrases=self._phrases, **options)
