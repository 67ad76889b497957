"""Editors' corrections. Each keeps a copy of its document, which may leave the corpus before the next training."""

from contextlib import suppress

from msgspec.structs import replace

from mustalah.columns import pack, unpack
from mustalah.errors import NotFoundError
from mustalah.store.store import Store
from mustalah.text.documents import Document
from mustalah_services.pipeline.analysis import FINGERPRINT
from mustalah_services.protocol.calls.tags import (
    Correct,
    Correction,
    DeleteCorrection,
    GetCorrectedDocuments,
    ListCorrections,
)
from mustalah_services.statistics.registry import Context, operation

_CORRECTIONS, _DOCUMENTS = "corrections", "corrected documents"


@operation
def correct(context: Context, call: Correct) -> Correction:
    store, new = context.store, call.correction
    with context.lock:
        document = call.document or _known_document(store, call.corpus, new.id)
        store.create_corpus(call.corpus)
        if packed := store.records.get(_CORRECTIONS, call.corpus, new.id):
            old = unpack(packed, Correction)
            new = replace(new, tags=old.tags if new.tags is None else new.tags, topic=new.topic or old.topic)
        # Training gives recent articles more say, so each needs a date. The copy comes first: alone, it is harmless.
        dated = replace(document, published=document.published or new.corrected)
        store.records.put(_DOCUMENTS, call.corpus, new.id, pack(dated))
        store.records.put(_CORRECTIONS, call.corpus, new.id, pack(new))
        context.publish(call.corpus, FINGERPRINT)
    return new


@operation
def list_corrections(context: Context, call: ListCorrections) -> list[Correction]:
    context.store.corpus(call.corpus)
    return [unpack(packed, Correction) for *_, packed in context.store.records.list(_CORRECTIONS, call.corpus)]


@operation
def get_corrected_documents(context: Context, call: GetCorrectedDocuments) -> list[Document]:
    found = context.store.records.get_many(_DOCUMENTS, call.corpus, call.ids)
    return [unpack(found[one], Document) for one in call.ids if one in found]


@operation
def delete_correction(context: Context, call: DeleteCorrection) -> None:
    context.store.corpus(call.corpus)
    if not forget_correction(context.store, call.corpus, call.id):
        raise NotFoundError(f"the corpus {call.corpus!r} has no correction for {call.id!r}")


def forget_correction(store: Store, corpus: str, document_id: str) -> bool:
    """Whether there was one."""
    if store.records.get(_DOCUMENTS, corpus, document_id) is None:
        return False
    store.records.delete(_CORRECTIONS, corpus, document_id)
    store.records.delete(_DOCUMENTS, corpus, document_id)
    return True


def _known_document(store: Store, corpus: str, document_id: str) -> Document:
    store.corpus(corpus)
    with suppress(NotFoundError):
        stored = store.document(corpus, document_id)
        return replace(stored.document, published=stored.time)
    if packed := store.records.get(_DOCUMENTS, corpus, document_id):
        return unpack(packed, Document)
    raise NotFoundError(f"the corpus {corpus!r} has no document {document_id!r}: send its text with the correction")
