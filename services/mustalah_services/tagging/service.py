"""Documents in, tagged tokens out."""

from functools import partial

from mustalah.analysis.analyzer import Analyzer
from mustalah.body.segments import RepeatedSegments
from mustalah.columns import pack
from mustalah.text.letters import ARABIC, DIGIT, LATIN
from mustalah_services.pipeline.analysis import REPEATED_SEGMENTS
from mustalah_services.pipeline.batches import TAGGING
from mustalah_services.pipeline.handover import StageInput, pack_tagged
from mustalah_services.pipeline.published import Published
from mustalah_services.pipeline.worker import SAMPLE, Output, Work, open_ledger, run_stage
from mustalah_services.runtime.settings import Settings


def main(settings: Settings) -> None:
    ledger = open_ledger(settings)
    published = Published(ledger.redis)
    analyzer = Analyzer(settings.model, settings.tagger)

    def work(repeated: RepeatedSegments | None, batch: StageInput) -> Output:
        tagged = analyzer.tag(batch.read_documents(), repeated)
        words = int(tagged.tokens.count_per_document(ARABIC, LATIN, DIGIT).sum())
        return Output(pack_tagged(tagged), analyzer.fingerprint, words)

    def work_for(corpus: str) -> Work:
        return partial(work, published.of(corpus).get(REPEATED_SEGMENTS))

    work(None, StageInput(pack(SAMPLE)))
    run_stage(settings, ledger, TAGGING, work_for, {"fingerprint": analyzer.fingerprint})
