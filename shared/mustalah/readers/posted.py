"""Documents that a program gives as JSON objects: one, a list of them, or the body of a job."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import IO, Any

from mustalah.errors import InputError
from mustalah.readers.fields import (
    MissingFieldError,
)
from mustalah.readers.json_cursor import JsonCursor, decode_record
from mustalah.readers.json_files import convert_json
from mustalah.readers.limits import (
    MAX_ROWS_AWAITING_DATE_ORDER,
    MAX_UPLOAD_METADATA_BYTES,
)
from mustalah.readers.reader import Fields, OnWarning, Reader
from mustalah.readers.records import Item, Records, RowNumber
from mustalah.readers.streams import HEAD_BYTES
from mustalah.results import Failure
from mustalah.text.documents import Document


class PostedRecords(Records):
    """One posted document, or the list of a job's body, whose places are named as in `documents[0]`."""

    def __init__(self, reader: Reader) -> None:
        super().__init__("documents", reader, row_ids=False)
        reader.metadata_room = MAX_UPLOAD_METADATA_BYTES

    def _with_usual_names(self, record: Mapping[str, object]) -> Mapping[str, object]:
        """A result's offsets count in the text that was posted, so that is never rewritten."""
        return record if isinstance(record.get("text"), str) else super()._with_usual_names(record)

    def _outcome_of(self, error: InputError, row: RowNumber, document_id: str = "") -> Failure:
        return self.failure(error, row, document_id)  # Whatever is posted gets an answer.

    def _place(self, row: RowNumber) -> str:
        return "document" if row is None else f"{self.name}[{row}]"

    _where = _place


def document_from_record(
    record: Mapping[str, Any],
    *,
    text_field: str | None = None,
    fields: Fields | None = None,
    on_warning: OnWarning | None = None,
) -> Document:
    """One posted document, which may be empty. Without an id, it takes a hash of its content."""
    document = PostedRecords(Reader(text_field, on_warning, fields)).document(record)
    document.id = document.id or document.content_id()
    return document


def read_records(
    records: Iterable[object],
    *,
    text_field: str | None = None,
    fields: Fields | None = None,
    on_warning: OnWarning | None = None,
) -> Iterator[Item]:
    """Posted documents, read as one file, with a failure in place of each that can't be used."""
    if isinstance(records, str | bytes | Mapping):
        raise InputError("documents must be a list or other iterable: put a single document in a list")
    with Reader(text_field, on_warning, fields) as reader:
        posted = PostedRecords(reader)
        items = (posted.convert(record, position) for position, record in enumerate(records))
        yield from posted.finish(items, MAX_ROWS_AWAITING_DATE_ORDER)


class JobBody:
    """The items of a body such as {"corpus": "news", "documents": [...]}, with the options of `read_records`.

    `corpus` is known once they have all been taken. Invalid JSON raises `DamagedFileError`.
    """

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        self.corpus: object = None
        self._reader = Reader(**options)
        first = file.read(HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")
        self._cursor = JsonCursor(chain([first], iter(lambda: file.read(HEAD_BYTES), b"")))

    def __iter__(self) -> Iterator[Item]:
        with self._reader:
            records = PostedRecords(self._reader)
            yield from records.finish(self._items(records), MAX_ROWS_AWAITING_DATE_ORDER)

    def _items(self, records: Records) -> Iterator[Item]:
        cursor, found = self._cursor, False
        if cursor.peek() != b"{":
            decode_record(cursor.take())  # To tell invalid JSON from JSON of another shape.
        else:
            for name in cursor.members():
                if name == "documents" and cursor.peek() == b"[" and not found:
                    found = True
                    for number in cursor.items():
                        yield convert_json(cursor.take_or_skip(), number - 1, records, strict=True)
                elif name == "corpus":
                    self.corpus = decode_record(cursor.take())
                else:
                    decode_record(cursor.take())
        cursor.check_end()
        if not found:
            example = '{"documents": [{"text": "…"}]}'
            raise MissingFieldError(f"documents: the body must be an object with a list, such as {example}")
