"""A JSON object or a table's row as a document, with warnings about what was doubtful in it."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from itertools import chain, islice
from sys import maxsize
from typing import Any, Self

from mustalah.errors import InputError
from mustalah.readers.date_order import DateColumn
from mustalah.readers.fields import (
    ABSENT,
    FIELD_KEYS,
    MissingFieldError,
    as_id,
    as_name,
    as_text,
    as_title,
    checked_fields,
    column_key,
    column_roles,
    is_blank,
    is_cut_from,
    look_up,
    missing_text,
    quoted_names,
    split_list,
    type_name,
)
from mustalah.readers.limits import (
    MAX_COLUMNS,
    MAX_METADATA_BYTES,
    MAX_ROWS_AWAITING_DATE_ORDER,
    MAX_UPLOAD_METADATA_BYTES,
)
from mustalah.readers.metadata import MetadataBuilder
from mustalah.results import Failure
from mustalah.text.documents import Document

Item = Document | Failure
OnWarning = Callable[[str], None]
Fields = Mapping[str, str]
RowNumber = int | str | None

WARNINGS_OF_A_KIND = 3


class EmptyDocumentError(InputError): ...


class Reader:
    """The options and warnings of one reading, which may cover many files. On exit it gives the warnings' totals."""

    def __init__(
        self, text_field: str | None = None, on_warning: OnWarning | None = None, fields: Fields | None = None
    ) -> None:
        self.fields = checked_fields({**({"text": text_field} if text_field else {}), **(fields or {})})
        self.metadata_room = maxsize  # For all documents together. Set where they are all kept in memory.
        self._on_warning = on_warning or logging.getLogger("mustalah.readers").warning
        self._counts: Counter[str] = Counter()
        self._month_first_at = self._ambiguous_at = ""

    @property
    def text_keys(self) -> list[str]:
        """The `column_key`s that the text's column may have."""
        return [column_key(self.fields["text"])] if "text" in self.fields else FIELD_KEYS["text"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None:
            return
        if self._month_first_at and self._ambiguous_at:
            self._on_warning(
                f"{self._ambiguous_at}: the date could have the day or the month first. This file's dates were read day"
                f" first, although {self._month_first_at} has the month first."
            )
        for subject, count in self._counts.items():
            if count > WARNINGS_OF_A_KIND:
                self._on_warning(f"in all, {count:,} {subject}; only the first {WARNINGS_OF_A_KIND} are listed")

    def warn(self, message: str, subject: str) -> None:
        """Give the first few warnings about `subject`, which completes "in all, 12 …", and count the rest."""
        self._counts[subject] += 1
        if self._counts[subject] <= WARNINGS_OF_A_KIND:
            self._on_warning(message)

    def compare_date_order(self, dates: DateColumn) -> None:
        """Remember a finished file's order: files that are read together usually come from one program."""
        if dates.month_first:
            self._month_first_at = self._month_first_at or dates.decided_by
        elif not dates.decided_by:
            self._ambiguous_at = self._ambiguous_at or dates.first_ambiguous


class Records:
    """Turns one file's records into documents.

    Without an id, a file's only document takes the file's name if `name_ids`, and a row takes its place in the file if
    `row_ids`. Otherwise they take a hash of their content.
    """

    def __init__(self, name: str, reader: Reader | None = None, *, name_ids: bool = True, row_ids: bool = True) -> None:
        self.name = name
        self.reader = reader or Reader()
        self._name_ids, self._row_ids = name_ids, row_ids
        self._dates = DateColumn()
        self._has_dates = False
        self._undated, self._first_undated = 0, ""
        self._names: tuple[str, ...] = ()
        self._roles = column_roles((), ())
        self._paths_found: dict[str, bool] = {}

    def convert(self, record: object, row: RowNumber = None, *, own_names: bool = False) -> Item:
        """Make a document of a record, or a failure that says why it is none."""
        values: dict[str, object] = {}
        try:
            document = self.document(record, row, own_names=own_names, values=values)
            if is_blank(document.text) and is_blank(document.title):
                raise EmptyDocumentError("has neither a title nor a text")
        except InputError as error:
            return self.failure(str(error), row, as_name(values.get("id")))
        if not document.id:
            by_place = self._name_ids if row is None else self._row_ids
            document.id = self._place(row) if by_place else document.content_id()
        return document

    def convert_article(self, article: Mapping[str, object], row: int | None = None) -> Item:
        """Make a document of fields that a reader has named itself."""
        return self.convert(article, row, own_names=True)

    def has_text(self, record: Mapping[str, object]) -> bool:
        """Whether a record is a document, and not an envelope, whose "content" may well be a list of documents."""
        if path := self.reader.fields.get("text"):
            text = look_up(record, path)
        else:
            name = column_roles(tuple(islice(record, MAX_COLUMNS)), ()).fields.get("text")
            text = ABSENT if name is None else record[name]
        return text is not ABSENT and not isinstance(text[0] if text and isinstance(text, list) else text, Mapping)

    def failure(self, cause: str, row: RowNumber = None, document_id: str = "") -> Failure:
        return Failure(document_id or self._place(row), f"{self._where(row)}: {cause}")

    def warn(self, message: str, row: RowNumber = None, subject: str = "other warnings were raised") -> None:
        self.reader.warn(f"{self._where(row)}: {message}", subject)

    def finish(self, items: Iterable[Item], most_held: int | None = None) -> Iterator[Item]:
        """Pass on the file's items as they are converted, and do what depends on all of them."""
        yield from self._dates.settle(items, most_held)
        self.reader.compare_date_order(self._dates)
        for field, found in self._paths_found.items():
            if not found and field != "text":
                self.warn(
                    f"no row has the field {self.reader.fields[field]!r}, given for {field}",
                    None,
                    "fields were not found",
                )
        if self._has_dates and self._undated:
            message = f"has no date, unlike other rows ({self._undated:,} in all have none)"
            self.reader.warn(f"{self._first_undated}: {message}", "files have rows with no date")

    def document(
        self, record: object, row: RowNumber = None, *, own_names: bool = False, values: dict[str, object] | None = None
    ) -> Document:
        """Make a document of a record, perhaps an empty one or one with no id, or raise. Its fields go in `values`."""
        if not isinstance(record, Mapping):
            raise InputError(f"a document must be an object with a text field, not {type_name(record)}")
        chosen = {} if own_names else self.reader.fields
        values = {} if values is None else values
        if (names := tuple(record)) != self._names:
            self._roles, self._names = column_roles(names, tuple(chosen.items())), names
        for field, name in self._roles.fields.items():
            values[field] = record[name]
        for field, path in chosen.items():
            if (value := look_up(record, path)) is not ABSENT:
                values[field] = value
            self._paths_found[field] = value is not ABSENT or self._paths_found.get(field, False)
        if "text" not in values:
            raise MissingFieldError(missing_text(list(record), chosen.get("text")))
        if self._roles.full_text and is_cut_from(values["text"], record[self._roles.full_text]):
            values["text"] = record[self._roles.full_text]
        text, given = values["text"], values.get
        title = as_title(given("title", ""), "title")
        return Document(
            ""
            if title and not isinstance(text, str) and is_blank(text)
            else as_text(text, chosen.get("text") or self._roles.fields["text"]),
            title,
            as_id(given("id", ""), "id"),
            self._date(given("published"), row),
            as_name(given("source", "")),
            as_name(given("url", "")),
            as_name(given("topic", "")),
            split_list(given("keyphrases", [])),
            self._metadata(record, text, row) if self._roles.others else {},
        )

    def _metadata(self, record: Mapping[str, object], text: object, row: RowNumber) -> dict[str, Any]:
        own = record.get("metadata")
        fields = [
            (name, record[name]) for name in self._roles.others if name != "metadata" or not isinstance(own, Mapping)
        ]
        room = min(MAX_METADATA_BYTES, self.reader.metadata_room)
        kept = MetadataBuilder(chain(own.items() if isinstance(own, Mapping) else (), fields), room, text)
        self.reader.metadata_room -= room - kept.room
        if kept.left_out:
            cause = f"the metadata has no room for {quoted_names(kept.left_out)}"
            self.warn(f"{cause}; the rest of the document was read", row, "documents lost fields of their metadata")
        return kept.values

    def _place(self, row: RowNumber) -> str:
        return self.name if row is None else f"{self.name}:{row}"

    def _where(self, row: RowNumber) -> str:
        return self.name if row is None else f"{self.name}, row {row}"

    def _date(self, value: object, row: RowNumber) -> datetime | None:
        if is_blank(value):
            self._undated += 1
            self._first_undated = self._first_undated or self._where(row)
            return None
        moment, contradicts = self._dates.read(value, self._where(row))
        if moment is None:
            advice = "Write it as 2026-11-18."
            shown = f"{value[:60]!r}" if isinstance(value, str) else f"{value!r:.60}"
            self.warn(f"can't read the date {shown}, so the document has none. {advice}", row, "dates can't be read")
        elif contradicts:
            usual, other = ("month", "day") if self._dates.month_first else ("day", "month")
            evidence = f"{self._dates.decided_by} has" if self._dates.decided_by else "many rows above were read with"
            self.warn(
                f"the date {value!r} has the {other} first, but {evidence} the {usual} first. Dates that could be"
                f" either were read {usual} first: check them.",
                row,
                "dates contradict their column's order of day and month",
            )
        self._has_dates |= moment is not None
        return moment


class PostedRecords(Records):
    """The list of a job's body, whose places are named as in `documents[0]`."""

    def __init__(self, reader: Reader) -> None:
        super().__init__("documents", reader, row_ids=False)
        reader.metadata_room = MAX_UPLOAD_METADATA_BYTES

    def _place(self, row: RowNumber) -> str:
        return self.name if row is None else f"{self.name}[{row}]"

    _where = _place


def document_from_record(
    record: Mapping[str, Any],
    *,
    text_field: str | None = None,
    fields: Fields | None = None,
    on_warning: OnWarning | None = None,
) -> Document:
    """One posted document, which may be empty. Without an id, it takes a hash of its content."""
    document = Records("document", Reader(text_field, on_warning, fields)).document(record)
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
