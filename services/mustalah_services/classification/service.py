"""Candidates in; results out, as rows that are ready for the store."""

import json
from functools import partial

from mustalah.analysis.analyzer import Analyzer
from mustalah.candidates.batch import Candidates
from mustalah.columns import pack, unpack
from mustalah.store.rows import prepare
from mustalah_services.pipeline.analysis import Classifier
from mustalah_services.pipeline.batches import CLASSIFICATION
from mustalah_services.pipeline.published import Published
from mustalah_services.pipeline.worker import SAMPLE, Output, Work, open_ledger, run_stage
from mustalah_services.runtime.settings import Settings


def main(settings: Settings) -> None:
    ledger = open_ledger(settings)
    published = Published(ledger.redis)
    analyzer = Analyzer(settings.model)

    def work_for(corpus: str) -> Work:
        return partial(_work, Classifier(analyzer, published.of(corpus)))

    # Another analyzer tags the sample, so that its tagger isn't kept in memory.
    _work(Classifier(analyzer, None), pack(analyzer.find_candidates(Analyzer().tag(SAMPLE))))
    run_stage(settings, ledger, CLASSIFICATION, work_for, {"topics": json.dumps(analyzer.topic_labels)})


def _work(classifier: Classifier, data: bytes) -> Output:
    return Output(pack(prepare(*classifier.classify(unpack(data, Candidates)))))
