"""Calls about a corpus's vocabulary, its own model, and editors' corrections."""

from datetime import datetime

from msgspec import Struct

from mustalah.text.documents import Document
from mustalah.vocabulary.entries import Entry
from mustalah_services.protocol.calls import ChangeCall, QuickCall


class ModelPart(Struct):
    name: str
    bytes: int
    uploaded: datetime


class CorpusModel(Struct):
    """What a corpus has of its own. `vocabulary` counts the entries of an imported one."""

    parts: list[ModelPart] = []
    vocabulary: int | None = None


class GetModel(QuickCall[CorpusModel]):
    corpus: str


class SetModel(ChangeCall[CorpusModel]):
    """Replace every part, by name. No files means no model."""

    corpus: str
    files: dict[str, bytes]


class SetVocabulary(ChangeCall[CorpusModel]):
    corpus: str
    entries: list[Entry]


class GivenTag(Struct):
    """`id` is null for a tag that the vocabulary lacks."""

    id: str | None
    label: str


class Correction(Struct):
    """What editors say that a document's tags and topic are. Null where they said nothing."""

    id: str
    tags: list[GivenTag] | None
    topic: str | None
    corrected: datetime


class Correct(ChangeCall[Correction]):
    """Without a `document`, the stored one is meant, or else that of the earlier correction."""

    corpus: str
    correction: Correction
    document: Document | None


class ListCorrections(QuickCall[list[Correction]]):
    """In the order of their ids."""

    corpus: str


class GetCorrectedDocuments(QuickCall[list[Document]]):
    corpus: str
    ids: list[str]


class DeleteCorrection(ChangeCall[None]):
    corpus: str
    id: str
