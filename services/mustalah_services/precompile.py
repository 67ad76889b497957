"""Compile the kernels that a stack runs into Numba's cache: `python -m mustalah_services.precompile`."""

from mustalah.analysis.analyzer import Analyzer
from mustalah.corpus.api import explore
from mustalah_services.pipeline.worker import SAMPLE

if __name__ == "__main__":
    Analyzer().warm_up()
    with explore(SAMPLE, jobs=1) as corpus:
        corpus.documents(query='"أسعار النفط" NEAR/5 الأسواق', sort="relevance")
        corpus.terms()
