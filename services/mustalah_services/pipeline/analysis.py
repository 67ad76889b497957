"""The published parts that analysis reads, for the workers and `/v1/extract` alike."""

from functools import partial

from mustalah.analysis.analyzer import AnalysisOptions
from mustalah.body.segments import RepeatedSegments
from mustalah.columns import unpack
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.phrase_lists import StoredPhraseLists
from mustalah_services.pipeline.published import Part, PublishedCorpus

FINGERPRINT = Part("fingerprint", bytes.decode)
FREQUENCIES = Part("frequencies", partial(unpack, kind=Frequencies))
PHRASES = Part("phrases", partial(unpack, kind=StoredPhraseLists))
REPEATED_SEGMENTS = Part("repeated-segments", partial(unpack, kind=RepeatedSegments))


def corpus_options(state: PublishedCorpus) -> AnalysisOptions:
    return {"frequencies": state.get(FREQUENCIES), "phrases": state.get(PHRASES)}
