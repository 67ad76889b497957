"""Editors' corrections. Each keeps a copy of its document, which may leave the corpus before the next training."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from mustalah.errors import DocumentNotFoundError, NotFoundError
from mustalah.store.change import Change
from mustalah.store.collections import Collection
from mustalah.store.store import Store
from mustalah.text.documents import Document


class CorrectionNotFoundError(NotFoundError): ...


class SavedTag(Struct):
    id: str | None
    label: str


class SavedCorrection(Struct):
    id: str
    tags: list[SavedTag] | None
    topic: str | None
    corrected: datetime


CORRECTIONS = Collection("corrections", SavedCorrection)
CORRECTED_DOCUMENTS = Collection("corrected documents", Document)


def correct(store: Store, corpus: str, new: SavedCorrection, document: Document | None) -> SavedCorrection:
    """Keep a correction, over any earlier one. Without a `document`, the stored one or the earlier copy is meant."""
    with store.change(corpus) as change:
        document = document or _known_document(store, corpus, new.id)
        if old := store.get(CORRECTIONS, corpus, new.id):
            new = replace(new, tags=old.tags if new.tags is None else new.tags, topic=new.topic or old.topic)
        # Training weighs recent articles more, so each needs a date.
        change.put(CORRECTED_DOCUMENTS, replace(document, published=document.published or new.corrected), new.id)
        change.put(CORRECTIONS, new, new.id)
    return new


def delete_correction(store: Store, corpus: str, document_id: str) -> None:
    store.corpus(corpus)
    with store.change(corpus) as change:
        if not _forget(change, document_id):
            raise CorrectionNotFoundError(f"the corpus {corpus!r} has no correction for {document_id!r}")


def delete_document(store: Store, corpus: str, document_id: str, version: int) -> bool:
    """Delete a document up to a version, and its correction, which has its text. Returns whether there was either."""
    with store.change(corpus) as change:
        return change.delete_document(document_id, version) | _forget(change, document_id)


def delete_documents(store: Store, corpus: str, ids: list[str], version: int) -> None:
    """As `delete_document`, in one change."""
    with store.change(corpus) as change:
        change.delete_documents(ids, version)
        change.put_many(CORRECTIONS, dict.fromkeys(ids))
        change.put_many(CORRECTED_DOCUMENTS, dict.fromkeys(ids))


def _forget(change: Change, document_id: str) -> bool:
    return change.put(CORRECTIONS, None, document_id) | change.put(CORRECTED_DOCUMENTS, None, document_id)


def _known_document(store: Store, corpus: str, document_id: str) -> Document:
    try:
        stored = store.document(corpus, document_id)
    except DocumentNotFoundError as error:
        if copy := store.get(CORRECTED_DOCUMENTS, corpus, document_id):
            return copy
        raise DocumentNotFoundError(f"{error}: send its text with the correction") from None
    return replace(stored.document, published=stored.time)
