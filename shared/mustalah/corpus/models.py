"""A corpus's own model and vocabulary, as they are stored."""

import zlib
from datetime import UTC, datetime

from msgspec import Struct

from mustalah.errors import InputError, ModelError
from mustalah.model_files import as_folder
from mustalah.store.collections import Collection
from mustalah.store.store import Store
from mustalah.terminology.model import PART, TermModel
from mustalah.vocabulary.entries import Entry


class SavedPart(Struct):
    name: str
    bytes: int
    uploaded: datetime


class ModelSummary(Struct):
    """What can be told without reading the model's files or the vocabulary's entries."""

    parts: list[SavedPart] = []
    vocabulary: int | None = None


MODEL_FILES = Collection("model model", dict[str, bytes])
VOCABULARY_ENTRIES = Collection("model vocabulary", list[Entry])
_SUMMARY = Collection("model summary", ModelSummary)


def read_summary(store: Store, corpus: str) -> ModelSummary:
    store.corpus(corpus)
    return store.value(_SUMMARY, corpus)


def own_term_model(files: dict[str, bytes]) -> TermModel | None:
    if PART not in files:
        return None
    try:
        with as_folder({PART: files[PART]}) as folder:
            return TermModel.load(folder)
    except (ModelError, LookupError, TypeError, ValueError, zlib.error) as error:
        raise InputError(f"{PART}.npz is not a usable terms model: {error}") from None


def set_model(store: Store, corpus: str, files: dict[str, bytes]) -> None:
    """Replace every part's file, by name. No files means no model."""
    own_term_model(files)  # Refuses a damaged one.
    with store.change(corpus) as change:
        summary = store.value(_SUMMARY, corpus) if files else read_summary(store, corpus)
        summary.parts = [SavedPart(name, len(content), datetime.now(UTC)) for name, content in sorted(files.items())]
        change.put(MODEL_FILES, files or None)
        change.put(_SUMMARY, summary)


def set_vocabulary(store: Store, corpus: str, entries: list[Entry]) -> None:
    with store.change(corpus) as change:
        summary = store.value(_SUMMARY, corpus) if entries else read_summary(store, corpus)
        summary.vocabulary = len(entries) or None
        change.put(VOCABULARY_ENTRIES, entries or None)
        change.put(_SUMMARY, summary)
