"""Documents in, tagged tokens out."""

from mustalah.analysis.analyzer import Analyzer
from mustalah.columns import pack, unpack
from mustalah.text.documents import Document
from mustalah.text.letters import ARABIC, DIGIT, LATIN
from mustalah_services.pipeline.batches import TAGGING
from mustalah_services.pipeline.worker import SAMPLE, Output, open_ledger, run_stage
from mustalah_services.runtime.settings import Settings


def main(settings: Settings) -> None:
    ledger = open_ledger(settings)
    analyzer = Analyzer(settings.model, settings.tagger)

    def work(data: bytes) -> Output:
        tagged = analyzer.tag(unpack(data, list[Document]))
        words = int(tagged.tokens.count_per_document(ARABIC, LATIN, DIGIT).sum())
        return Output(pack(tagged), analyzer.fingerprint, words)

    work(pack(SAMPLE))
    run_stage(settings, ledger, TAGGING, lambda _: work, {"fingerprint": analyzer.fingerprint})
