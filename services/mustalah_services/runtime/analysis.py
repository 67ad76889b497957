"""Classification with a corpus's published state: the classification worker and `/v1/extract` both do it this way."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from mustalah.columns import unpack
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.phrase_lists import PhraseLists
from mustalah.results import Result
from mustalah_services.runtime.published import CorpusState, Part

if TYPE_CHECKING:
    from mustalah.analyzer import Analyzer

FINGERPRINT = Part("fingerprint", bytes.decode)
FREQUENCIES = Part("frequencies", partial(unpack, kind=Frequencies))
PHRASES = Part("phrases", partial(unpack, kind=PhraseLists))


def corpus_classifier(analyzer: "Analyzer", state: CorpusState) -> Callable[..., list[Result]]:
    """`analyzer.classify` as the corpus has set it up. All reading from Redis happens here, and none in the call."""
    options: dict[str, Any] = {"frequencies": state.get(FREQUENCIES), "phrases": state.get(PHRASES)}
    return partial(analyzer.classify, **options)
