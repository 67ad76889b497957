"""Tagged tokens in, candidate phrases out."""

from mustalah.analysis.analyzer import Analyzer
from mustalah.columns import pack
from mustalah_services.pipeline.batches import CANDIDATES
from mustalah_services.pipeline.handover import StageInput, pack_candidates, pack_tagged
from mustalah_services.pipeline.worker import SAMPLE, Output, open_ledger, run_stage
from mustalah_services.runtime.settings import Settings


def main(settings: Settings) -> None:
    ledger = open_ledger(settings)
    analyzer = Analyzer(settings.model)

    def work(batch: StageInput) -> Output:
        return Output(pack_candidates(analyzer.find_candidates(batch.read_tagged())))

    # Another analyzer tags the sample, so that its tagger isn't kept in memory.
    work(StageInput(pack(SAMPLE), pack_tagged(Analyzer().tag(SAMPLE))))
    run_stage(settings, ledger, CANDIDATES, lambda _: work)
