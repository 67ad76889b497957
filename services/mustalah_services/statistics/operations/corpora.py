"""Corpora, their documents, their events and the backup of them all."""

import secrets
from pathlib import Path

import msgspec

from mustalah.errors import NotFoundError
from mustalah.store.store import Store
from mustalah_services.pipeline.analysis import FINGERPRINT
from mustalah_services.protocol.calls.corpora import (
    BackUp,
    CorpusSummary,
    DeleteCorpus,
    DeleteDocument,
    Events,
    GetCorpus,
    GetDocument,
    ListCorpora,
    ReadEvents,
)
from mustalah_services.statistics.operations.corrections import forget_correction
from mustalah_services.statistics.operations.settings import look_again
from mustalah_services.statistics.operations.watchlists import query_of, read_matching_events
from mustalah_services.statistics.registry import Context, operation, publishes


@publishes(FINGERPRINT)
def fingerprint(store: Store, corpus: str) -> bytes:
    return store.corpus(corpus).fingerprint.encode()


@operation
def list_corpora(context: Context, call: ListCorpora) -> list[CorpusSummary]:
    return msgspec.convert(context.store.corpora(), list[CorpusSummary], from_attributes=True)


@operation
def get_corpus(context: Context, call: GetCorpus) -> CorpusSummary:
    return msgspec.convert(context.store.corpus(call.corpus), CorpusSummary, from_attributes=True)


@operation
def delete_corpus(context: Context, call: DeleteCorpus) -> None:
    store, in_flight = context.store, context.ledger.has_work_for(call.corpus)
    if not in_flight:
        store.corpus(call.corpus)
    with context.lock:
        store.delete_corpus(call.corpus, context.ledger.take_version(store.highest_version()))
        context.publish(call.corpus)
    look_again(call.corpus)


@operation
def get_document(context: Context, call: GetDocument) -> bytes:
    return context.store.document(call.corpus, call.id).to_json()


@operation
def delete_document(context: Context, call: DeleteDocument) -> None:
    """A document that is still on its way counts as there: its tombstone stops it."""
    store, in_flight = context.store, context.ledger.has_work_for(call.corpus)
    if not in_flight:
        store.corpus(call.corpus)
    existed = store.delete_document(call.corpus, call.id, context.ledger.take_version(store.highest_version()))
    # A correction has a copy of the text.
    with context.lock:
        existed |= forget_correction(store, call.corpus, call.id)
    if not existed and not in_flight:
        raise NotFoundError(f"the corpus {call.corpus!r} has no document {call.id!r}")


@operation
def read_events(context: Context, call: ReadEvents) -> Events:
    latest = context.store.last_event()
    # A number beyond the latest comes from before a restore.
    after = latest if call.after is None else min(call.after, latest)
    if (query := query_of(context, call.corpus, call.search)) is not None:
        items = read_matching_events(context.store, call.corpus, query, after, latest, call.limit)
        is_caught_up = len(items) < call.limit
        return Events(items, latest if is_caught_up else items[-1][0] if items else after)
    items = context.store.events(call.corpus, after, call.limit) if call.limit and after < latest else []
    # A commit shows in the tables a moment before it does in `latest`.
    items = [item for item in items if item[0] <= latest]
    return Events(items, items[-1][0] if items else after)


@operation
def back_up(context: Context, call: BackUp) -> Path:
    path = context.folder.scratch / f"backup-{secrets.token_hex(6)}.duckdb"
    try:
        context.store.backup(path)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return path
