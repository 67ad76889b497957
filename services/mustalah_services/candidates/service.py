"""Tagged tokens in, candidate phrases out."""

from mustalah.analysis.analyzer import Analyzer
from mustalah.columns import pack, unpack
from mustalah.tagging.protocol import Tagged
from mustalah_services.pipeline.batches import CANDIDATES
from mustalah_services.pipeline.worker import SAMPLE, Output, open_ledger, run_stage
from mustalah_services.runtime.settings import Settings


def main(settings: Settings) -> None:
    ledger = open_ledger(settings)
    analyzer = Analyzer(settings.model)

    def work(data: bytes) -> Output:
        return Output(pack(analyzer.find_candidates(unpack(data, Tagged))))

    # Another analyzer tags the sample, so that its tagger isn't kept in memory.
    work(pack(Analyzer().tag(SAMPLE)))
    run_stage(settings, ledger, CANDIDATES, lambda _: work)
