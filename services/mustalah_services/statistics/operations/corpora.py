"""Corpora, their settings, documents and events, and the backup of them all."""

import secrets
from pathlib import Path

import msgspec

from mustalah.corpus import corrections, repeats, settings
from mustalah.errors import DocumentNotFoundError
from mustalah_services.protocol.calls import corpora as calls
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.operations.watchlists import query_of
from mustalah_services.statistics.registry import chore, corpus_chore, operation

_DELETED_AT_ONCE = 2000


@operation
def list_corpora(context: Context, call: calls.ListCorpora) -> list[calls.CorpusSummary]:
    return msgspec.convert(context.store.corpora(), list[calls.CorpusSummary], from_attributes=True)


@operation
def get_corpus(context: Context, call: calls.GetCorpus) -> calls.CorpusSummary:
    return msgspec.convert(context.store.corpus(call.corpus), calls.CorpusSummary, from_attributes=True)


@operation
def delete_corpus(context: Context, call: calls.DeleteCorpus) -> None:
    _, version = _prepare_delete(context, call.corpus)
    with context.store.change(call.corpus) as change:
        change.delete_corpus(version)


@operation
def get_document(context: Context, call: calls.GetDocument) -> bytes:
    stored = context.store.document(call.corpus, call.id)
    return stored.to_json(reprint_of=context.store.original_of(call.corpus, call.id))


@operation
def delete_document(context: Context, call: calls.DeleteDocument) -> None:
    has_work, version = _prepare_delete(context, call.corpus)
    was_stored = corrections.delete_document(context.store, call.corpus, call.id, version)
    # One that has expired may still be in an index, to which a sync carries the delete.
    if not (was_stored or has_work or context.store.syncs.of(call.corpus)):
        raise DocumentNotFoundError(f"the corpus {call.corpus!r} has no document {call.id!r}")


@operation
def delete_added(context: Context, call: calls.DeleteAdded) -> int:
    _, version = _prepare_delete(context, call.corpus)
    deleted = start = 0
    while rows := context.store.jobs.rows(call.job, start, _DELETED_AT_ONCE, "added", None):
        if stored := [row.id for row in rows if row.title]:
            corrections.delete_documents(context.store, call.corpus, stored, version)
        deleted, start = deleted + len(stored), rows[-1].position + 1
    return deleted


@operation
def read_events(context: Context, call: calls.ReadEvents) -> calls.Events:
    query = query_of(context, call.corpus, call.search)
    return calls.Events(*context.streams.read(call.corpus, *query, call.after, call.limit))


@operation
def get_settings(context: Context, call: calls.GetSettings) -> calls.CorpusSettings:
    store, name = context.store, context.store.corpus(call.corpus).name
    history, lists = store.value(settings.SNAPSHOT_HISTORY, name), store.value(settings.PHRASE_LISTS, name)
    return calls.CorpusSettings(history.choice, lists.keep, lists.never, history.kept)


@operation
def change_settings(context: Context, call: calls.ChangeSettings) -> calls.CorpusSettings:
    settings.change_settings(context.store, call.corpus, call.snapshot, call.keep, call.never)
    return get_settings(context, calls.GetSettings(call.corpus))


@corpus_chore(share=0.05)
def take_snapshots(context: Context, corpus: str) -> None:
    settings.take_snapshot_if_due(context.store, corpus)


@operation
def start_reindex(context: Context, call: calls.StartReindex) -> calls.Reindexing:
    context.reindexer.start(context.store.corpus(call.corpus).name)
    return get_reindex(context, calls.GetReindex(call.corpus))


@operation
def get_reindex(context: Context, call: calls.GetReindex) -> calls.Reindexing:
    corpus = context.store.corpus(call.corpus)
    waiting = max(corpus.outdated, corpus.stale)
    return calls.Reindexing(corpus.outdated > 0, corpus.documents, waiting, corpus.fingerprint)


@corpus_chore(share=0.03)
def find_repeats(context: Context, corpus: str) -> None:
    repeats.update_repeats(context.store, corpus)


@chore(0.5)
def reindex(context: Context) -> None:
    context.reindexer.send()


@operation
def back_up(context: Context, call: calls.BackUp) -> Path:
    path = context.folder.scratch / f"backup-{secrets.token_hex(6)}.duckdb"
    context.store.backup(path)
    return path


def _prepare_delete(context: Context, corpus: str) -> tuple[bool, int]:
    """Whether documents are on their way to a corpus, and so count as there; and a version above all of theirs."""
    if not (has_work := context.ledger.has_work_for(corpus)):
        context.store.corpus(corpus)
    return has_work, context.ledger.take_version(context.store.highest_version())
