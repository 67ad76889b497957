"""The one retry mechanism: what becomes of a batch whose worker failed, died or went silent."""

import logging

from msgspec.structs import replace

from mustalah.columns import unpack
from mustalah.text.documents import Document
from mustalah_services.pipeline.batches import TAGGING, Batch
from mustalah_services.pipeline.ledger import Claim, Ledger
from mustalah_services.pipeline.presence import alive

BATCH_ATTEMPTS = 2
DOCUMENT_ATTEMPTS = 3
_MESSAGE_PATIENCE_SECONDS = 2
_EVICTED = "Redis dropped this document: set its maxmemory-policy to noeviction, and submit it again"
_log = logging.getLogger(__name__)


def sweep(ledger: Ledger) -> None:
    """Recover the work of processes that are gone."""
    held = ledger.sweep(_MESSAGE_PATIENCE_SECONDS)
    if not held:
        return
    finished = {report.id: report.finished for report in alive(ledger)}
    for batch in held:
        worker, _, turn = batch.holder.rpartition(" ")
        gone = worker not in finished
        if (gone or finished[worker] > int(turn)) and (claim := ledger.inspect(batch)):
            # An outage of Redis convicts nobody, and neither does a claim whose reply never reached its worker.
            if gone and batch.seconds < ledger.redis.info("server")["uptime_in_seconds"]:
                count_failure(ledger, claim, f"the {claim.stage} worker crashed or hung")
            else:
                give_back(ledger, claim)


def give_back(ledger: Ledger, claim: Claim) -> None:
    """Queue a batch again, through no fault of its own."""
    ledger.resend(claim, claim.stage, claim.attempts, {f"retries {claim.stage}": 1})


def start_over(ledger: Ledger, claim: Claim) -> None:
    """Rebuild a batch from its documents."""
    if ledger.documents(claim):
        ledger.resend(claim, TAGGING, 0, {f"retries {claim.stage}": 1})
        return
    manifest = claim.manifest
    places = [replace(place, error=_EVICTED) for place in manifest.places]
    blanks = [Document("", id=f"documents[{place.position}]") for place in places]
    ledger.replace(claim, [Batch.of(manifest.corpus, manifest.jobs, places, blanks, unreadable=True)], {})


def count_failure(ledger: Ledger, claim: Claim, cause: str) -> None:
    """Try again; then try each document alone; then fail the document."""
    attempts, manifest = claim.attempts + 1, claim.manifest
    _log.warning("an attempt failed", extra={**claim.log_fields, "cause": cause, "attempts": attempts})
    counts = {f"errors {claim.stage}": 1, f"retries {claim.stage}": 1}
    alone = len(manifest.places) == 1
    # Recording a failure is never given up on.
    if attempts < (DOCUMENT_ATTEMPTS if alone else BATCH_ATTEMPTS) or (alone and manifest.failed):
        ledger.resend(claim, claim.stage, attempts, counts)
    elif alone:
        fail(ledger, claim, f"{cause}, {attempts} times on this document")
    else:
        _split(ledger, claim, counts)


def fail(ledger: Ledger, claim: Claim, error: str) -> None:
    """Give every document of a batch `error` as its outcome."""
    _log.error("documents failed", extra={**claim.log_fields, "error": error})
    if packed := ledger.documents(claim):
        manifest = claim.manifest
        places = [replace(place, error=error) for place in manifest.places]
        failed = Batch.of(manifest.corpus, manifest.jobs, places, unpack(packed, list[Document]))
        ledger.replace(claim, [failed], {f"errors {claim.stage}": 1})


def _split(ledger: Ledger, claim: Claim, counts: dict[str, int]) -> None:
    if packed := ledger.documents(claim):
        manifest = claim.manifest
        pairs = zip(manifest.places, unpack(packed, list[Document]), strict=True)
        singles = [
            Batch.of(manifest.corpus, manifest.jobs, [place], [document], manifest.unreadable)
            for place, document in pairs
        ]
        ledger.replace(claim, singles, counts)
