"""A JSON object or a table's row as a document, with warnings about what was doubtful in it."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, Self

from mustalah.errors import InputError
from mustalah.readers.date_order import DateColumn
from mustalah.readers.fields import (
    MissingFieldError,
    as_id,
    as_name,
    as_text,
    as_title,
    given_id,
    is_blank,
    layout,
    missing_text,
    split_list,
    type_name,
)
from mustalah.readers.limits import MAX_ROWS_AWAITING_DATE_ORDER
from mustalah.results import Failure
from mustalah.text.documents import Document

Item = Document | Failure
OnWarning = Callable[[str], None]
RowNumber = int | str | None

WARNINGS_OF_A_KIND = 3


class EmptyDocumentError(InputError): ...


class Reader:
    """The options and warnings of one reading, which may cover many files. On exit it gives the warnings' totals."""

    def __init__(self, text_field: str | None = None, on_warning: OnWarning | None = None) -> None:
        self.text_field = text_field
        self._on_warning = on_warning or logging.getLogger("mustalah.readers").warning
        self._counts: Counter[str] = Counter()
        self._month_first_at = self._ambiguous_at = ""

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

    def convert(self, record: object, row: RowNumber = None, *, own_names: bool = False) -> Item:
        """Make a document of a record, or a failure that says why it is none."""
        try:
            document = self.document(record, row, own_names=own_names)
            if not (document.text.strip() or document.title.strip()):
                raise EmptyDocumentError("has neither a title nor a text")
        except InputError as error:
            return self.failure(str(error), row, given_id(record))
        if not document.id:
            by_place = self._name_ids if row is None else self._row_ids
            document.id = self._place(row) if by_place else document.content_id()
        return document

    def convert_article(self, article: Mapping[str, object], row: int | None = None) -> Item:
        """Make a document of fields that a reader has named itself."""
        return self.convert(article, row, own_names=True)

    def failure(self, cause: str, row: RowNumber = None, document_id: str = "") -> Failure:
        return Failure(document_id or self._place(row), f"{self._where(row)}: {cause}")

    def warn(self, message: str, row: RowNumber = None, subject: str = "other warnings were raised") -> None:
        self.reader.warn(f"{self._where(row)}: {message}", subject)

    def finish(self, items: Iterable[Item], most_held: int | None = None) -> Iterator[Item]:
        """Pass on the file's items as they are converted, and do what depends on all of them."""
        yield from self._dates.settle(items, most_held)
        self.reader.compare_date_order(self._dates)
        if self._has_dates and self._undated:
            message = f"has no date, unlike other rows ({self._undated:,} in all have none)"
            self.reader.warn(f"{self._first_undated}: {message}", "files have rows with no date")

    def document(self, record: object, row: RowNumber = None, *, own_names: bool = False) -> Document:
        """Make a document of a record, perhaps an empty one or one with no id, or raise."""
        if not isinstance(record, Mapping):
            raise InputError(f"a document must be an object with a text field, not {type_name(record)}")
        text_field = None if own_names else self.reader.text_field
        text, title, id_, published, source, url, topic, keyphrases = layout(tuple(record), text_field).values()
        if text is None:
            raise MissingFieldError(missing_text(list(record), text_field))
        return Document(
            as_text(record[text], text),
            "" if title is None else as_title(record[title], title),
            "" if id_ is None else as_id(record[id_], id_),
            self._date(None if published is None else record[published], row),
            "" if source is None else as_name(record[source]),
            "" if url is None else as_name(record[url]),
            "" if topic is None else as_name(record[topic]),
            [] if keyphrases is None else split_list(record[keyphrases]),
        )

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

    def _place(self, row: RowNumber) -> str:
        return self.name if row is None else f"{self.name}[{row}]"

    _where = _place


def document_from_record(
    record: Mapping[str, Any], *, text_field: str | None = None, on_warning: OnWarning | None = None
) -> Document:
    """One posted document, which may be empty. Without an id, it takes a hash of its content."""
    document = Records("document", Reader(text_field, on_warning)).document(record)
    document.id = document.id or document.content_id()
    return document


def read_records(
    records: Iterable[object], *, text_field: str | None = None, on_warning: OnWarning | None = None
) -> Iterator[Item]:
    """Posted documents, read as one file, with a failure in place of each that can't be used."""
    if isinstance(records, str | bytes | Mapping):
        raise InputError("documents must be a list or other iterable: put a single document in a list")
    with Reader(text_field, on_warning) as reader:
        posted = PostedRecords(reader)
        items = (posted.convert(record, position) for position, record in enumerate(records))
        yield from posted.finish(items, MAX_ROWS_AWAITING_DATE_ORDER)
