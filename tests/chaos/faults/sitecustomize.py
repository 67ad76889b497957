"""Loaded into a stack's workers through PYTHONPATH: makes documents with certain ids break a stage.

They do so while the file that FAULTS_FILE names exists. FAULTS_FINGERPRINT stands in for another tagger.
"""

import os
import signal
import sys
import time
from pathlib import Path


def _misbehave(stage, documents):
    for document in documents:
        if document.id.endswith(f"-{stage}") and Path(os.environ["FAULTS_FILE"]).exists():
            if document.id.startswith("crash"):
                os.kill(os.getpid(), signal.SIGKILL)
            if document.id.startswith("hang"):
                time.sleep(3600)
            raise MemoryError("no room for this document")


def _before(owner, method, stage, documents_of):
    original = getattr(owner, method)

    def faulty(self, batch, *more, **options):
        _misbehave(stage, documents_of(batch))
        return original(self, batch, *more, **options)

    setattr(owner, method, faulty)


def _committed_documents(commits):
    from mustalah.store.bodies import unpack_document

    return [unpack_document(body) for commit in commits if commit.prepared for body in commit.prepared.bodies]


if sys.orig_argv[-2:] == ["serve", "statistics"]:
    from mustalah.store.store import Store

    _before(Store, "commit", "statistics", _committed_documents)
elif sys.orig_argv[-2:-1] == ["serve"] and sys.orig_argv[-1] in ("tagging", "candidates", "classification"):
    from mustalah.analysis.analyzer import Analyzer

    _before(Analyzer, "tag", "tagging", lambda documents: documents)
    _before(Analyzer, "find_candidates", "candidates", lambda tagged: tagged.documents)
    _before(Analyzer, "classify", "classification", lambda candidates: candidates.tagged.documents)
    if "FAULTS_FINGERPRINT" in os.environ:
        Analyzer.fingerprint = os.environ["FAULTS_FINGERPRINT"]
