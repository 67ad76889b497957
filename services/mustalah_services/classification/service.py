"""Candidates in; results out, as rows that are ready for the store."""

import json
from functools import partial

from mustalah.analysis.analyzer import AnalysisOptions, Analyzer
from mustalah.columns import pack
from mustalah.store.rows import prepare
from mustalah_services.pipeline.analysis import corpus_options
from mustalah_services.pipeline.batches import CLASSIFICATION
from mustalah_services.pipeline.handover import StageInput, pack_candidates
from mustalah_services.pipeline.own_models import CorpusAnalyzers
from mustalah_services.pipeline.published import Published
from mustalah_services.pipeline.worker import SAMPLE, Output, Work, open_ledger, run_stage
from mustalah_services.runtime.settings import Settings


def main(settings: Settings) -> None:
    ledger = open_ledger(settings)
    published = Published(ledger.redis)
    analyzer = Analyzer(settings.model)
    analyzers = CorpusAnalyzers(analyzer)

    def work_for(corpus: str) -> Work:
        state = published.of(corpus)
        return partial(_work, analyzers.of(state), corpus_options(state))

    # Another analyzer tags the sample, so that its tagger isn't kept in memory.
    _work(analyzer, {}, StageInput(pack(SAMPLE), pack_candidates(Analyzer().candidates(SAMPLE))))
    run_stage(settings, ledger, CLASSIFICATION, work_for, {"topics": json.dumps(analyzer.topic_labels)})


def _work(analyzer: Analyzer, options: AnalysisOptions, batch: StageInput) -> Output:
    return Output(pack(prepare(*analyzer.classify(batch.read_candidates(), **options), model=analyzer.model)))
