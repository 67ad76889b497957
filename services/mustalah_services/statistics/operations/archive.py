"""Exporting a corpus, and keeping an index in step with it."""

import gzip
import secrets
from io import BufferedWriter
from pathlib import Path

import msgspec

from mustalah.archive import Sync
from mustalah.store.commits import StoreError
from mustalah_services.protocol.calls import archive as calls
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.operations.terms import explorer_for
from mustalah_services.statistics.registry import operation


@operation
def export_corpus(context: Context, call: calls.ExportCorpus) -> Path:
    """Through a file, so that a slow reader doesn't keep one moment of the store open."""
    explorer, question = explorer_for(context, call.corpus, call.question)
    path = context.folder.scratch / f"export-{secrets.token_hex(6)}.jsonl.gz"
    try:
        # Each write lets go of the GIL, and has to wait to get it back, so they are few and large.
        with gzip.open(path, "wb", compresslevel=1) as packed, BufferedWriter(packed, 2**20) as file:
            file.writelines(explorer.export(question))
    except BaseException as error:
        path.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise StoreError(f"cannot write the export in the data folder: {error.strerror}") from error
        raise
    return path


@operation
def read_changes(context: Context, call: calls.ReadChanges) -> bytes:
    return msgspec.json.encode(context.store.syncs.read(call.corpus, call.request))


@operation
def list_syncs(context: Context, call: calls.ListSyncs) -> list[Sync]:
    return context.store.syncs.of(call.corpus)


@operation
def remove_sync(context: Context, call: calls.RemoveSync) -> None:
    context.store.syncs.remove(call.corpus, call.name)
