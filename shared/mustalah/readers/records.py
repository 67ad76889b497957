"""A JSON object or a table's row as a document, with warnings about what was doubtful in it."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from itertools import chain, islice
from typing import Any, TypeVar

from mustalah.errors import InputError
from mustalah.readers.date_order import DateColumn
from mustalah.readers.dialect import DialectGauge
from mustalah.readers.fields import (
    ABSENT,
    as_id,
    as_name,
    as_text,
    as_title,
    column_roles,
    is_blank,
    is_cut_from,
    look_up,
    quoted_names,
    split_list,
    type_name,
)
from mustalah.readers.limits import (
    MAX_COLUMNS,
    MAX_METADATA_BYTES,
)
from mustalah.readers.log import Origin, origin_of
from mustalah.readers.metadata import MetadataBuilder
from mustalah.readers.reader import Reader
from mustalah.readers.samples import SAMPLE_COLUMNS, SAMPLE_ROWS, date_column, missing_text
from mustalah.readers.shapes import NotAStoryError, rewrite, shape_of
from mustalah.results import Failure
from mustalah.text.documents import Document

Item = Document | Failure
AnyItem = TypeVar("AnyItem", bound=Item)
RowNumber = int | str | None


class EmptyDocumentError(InputError): ...


class LeftOut(Failure, gc=False):
    """What an export lists that is no story. A file's are only counted."""

    kind: str = ""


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
        self._unread: dict[str, list[object]] = {}  # The first undated rows' other fields.
        self._lacks_text = False
        self._names: tuple[str, ...] = ()
        self._roles = column_roles((), ())
        self.envelope: Mapping[str, object] = {}  # The name, type and id of what holds the records.
        self._paths_found: dict[str, bool] = {}
        # Only for a reader with a log: those of the items that `finish` has taken in, in order.
        self.origins: deque[Origin] = deque()
        self._origin_of: dict[int, Origin] = {}
        self._row_warnings: list[str] = []

    def convert(self, record: object, row: RowNumber = None, *, own_names: bool = False) -> Item:
        """Make a document of a record, or a failure that says why it is none."""
        values: dict[str, object] = {}
        try:
            document = self.document(record, row, own_names=own_names, values=values)
            # Only a corpus refuses it. Analysis alone, whose ids are rows' numbers, gives it an empty result.
            if is_blank(document.text) and is_blank(document.title) and not self._row_ids:
                raise EmptyDocumentError("has neither a title nor a text")
        except InputError as error:
            return self._outcome_of(error, row, as_name(values.get("id")))
        if not document.id:
            by_place = self._name_ids if row is None else self._row_ids
            document.id = self._place(row) if by_place else document.content_id()
        return self._placed(document, row)

    def convert_article(self, article: Mapping[str, object], row: int | None = None) -> Item:
        """Make a document of fields that a reader has named itself."""
        return self.convert(article, row, own_names=True)

    def convert_with(self, read: Callable[[Any], Mapping[str, object]], source: object, row: int | None) -> Item:
        """Make a document of the fields that `read` finds in a source, or a failure of the error that it raises."""
        try:
            return self.convert_article(read(source), row)
        except InputError as error:
            return self._outcome_of(error, row)

    def has_text(self, record: Mapping[str, object]) -> bool:
        """Whether a record is a document, and not an envelope, whose "content" may well be a list of documents."""
        if path := self.reader.fields.get("text"):
            text = look_up(record, path)
        else:
            try:
                record = self._with_usual_names(record)
            except InputError:
                return True
            name = column_roles(tuple(islice(record, MAX_COLUMNS)), ()).fields.get("text")
            text = ABSENT if name is None else record[name]
        return text is not ABSENT and not isinstance(text[0] if text and isinstance(text, list) else text, Mapping)

    def failure(self, error: InputError, row: RowNumber = None, document_id: str = "") -> Failure:
        failure = Failure(document_id or self._place(row), f"{self._where(row)}: {error}", error.code)
        return self._placed(failure, row, error)

    def warn(self, message: str, row: RowNumber, code: str) -> None:
        self.reader.warn(f"{self._where(row)}: {message}", code)
        if self.reader.log:
            self._row_warnings.append(code)

    def finish(self, items: Iterable[Item], most_held: int | None = None) -> Iterator[Item]:
        """Pass on the file's items as they are converted, and do what depends on all of them."""
        yield from self._dates.settle(self._stories(items), most_held)
        self.reader.compare_date_order(self._dates)
        for field, found in self._paths_found.items():
            if not found and field != "text":
                self.warn(
                    f"no row has the field {self.reader.fields[field]!r}, given for {field}",
                    None,
                    "field_not_found",
                )
        if self._has_dates and self._undated:
            message = f"has no date, unlike other rows ({self._undated:,} in all have none)"
            self.reader.warn(f"{self._first_undated}: {message}", "undated_rows")
        if not self._has_dates and (column := date_column(self._unread)):
            message = f"{column!r} holds dates, but was not read as the date, so a corpus dates these by their arrival"
            self.warn(f"{message}. If it is the date, give --field {f'published={column}'!r}", None, "unread_dates")

    def document(
        self, record: object, row: RowNumber = None, *, own_names: bool = False, values: dict[str, object] | None = None
    ) -> Document:
        """Make a document of a record, perhaps an empty one or one with no id, or raise. Its fields go in `values`."""
        if not isinstance(record, Mapping):
            raise InputError(f"a document must be an object with a text field, not {type_name(record)}")
        chosen = {} if own_names else self.reader.fields
        values = {} if values is None else values
        given_record, record = record, record if own_names or "text" in chosen else self._with_usual_names(record)
        if (names := tuple(record)) != self._names:
            self._roles, self._names = column_roles(names, tuple(chosen.items())), names
        for field, name in self._roles.fields.items():
            values[field] = record[name]
        for field, path in chosen.items():
            if (value := look_up(given_record, path)) is not ABSENT:
                values[field] = value
            self._paths_found[field] = value is not ABSENT or self._paths_found.get(field, False)
        if "text" not in values:
            # A file's columns are offered once, so only its first such row is studied.
            samples, self._lacks_text = [] if self._lacks_text else [list(record.values())], True
            raise missing_text(list(record), chosen.get("text"), samples)
        if self._roles.others and self._undated < SAMPLE_ROWS and not own_names and is_blank(values.get("published")):
            self._note_unread(record)
        if self._roles.full_text and is_cut_from(values["text"], record[self._roles.full_text]):
            values["text"] = record[self._roles.full_text]
        text, given = values["text"], values.get
        title = as_title(given("title", ""), "title")
        if title and not isinstance(text, str) and is_blank(text):
            text = ""  # As pandas writes an empty cell.
        return Document(
            as_text(text, chosen.get("text") or self._roles.fields["text"]),
            title,
            as_id(given("id", ""), "id"),
            self._date(given("published"), row),
            as_name(given("source", "")),
            as_name(given("url", "")),
            as_name(given("topic", "")),
            split_list(values["keyphrases"]) if "keyphrases" in values else [],
            self._metadata(record, text, row) if self._roles.others else {},
        )

    def _note_unread(self, record: Mapping[str, object]) -> None:
        """Keep short values, also from one level down. What is under "metadata" was put there on purpose."""
        for name in self._roles.others[:SAMPLE_COLUMNS]:
            value = record[name]
            inner = islice(value.items(), SAMPLE_COLUMNS) if isinstance(value, Mapping) and name != "metadata" else ()
            for path, own in [(str(name), value), *((f"{name}.{key}", one) for key, one in inner)]:
                if not isinstance(own, Mapping | list):
                    self._unread.setdefault(path[:200], []).append(own[:200] if isinstance(own, str) else own)

    def _with_usual_names(self, record: Mapping[str, object]) -> Mapping[str, object]:
        return rewrite(record, shape, self.envelope) if (shape := shape_of(record)) else record

    def _outcome_of(self, error: InputError, row: RowNumber, document_id: str = "") -> Failure:
        if isinstance(error, NotAStoryError):
            return LeftOut(document_id or self._place(row), f"{self._where(row)}: {error}", error.code, error.kind)
        return self.failure(error, row, document_id)

    def _placed(self, item: AnyItem, row: RowNumber, error: InputError | None = None) -> AnyItem:
        """Note where an item came from, with the warnings given while it was made."""
        if self.reader.log:
            self._origin_of[id(item)] = origin_of(self.name, row, self._row_warnings, error)
            self._row_warnings.clear()
        return item

    def _stories(self, items: Iterable[Item]) -> Iterator[Item]:
        """Pass on all but what is left out, and then say what that was, and whether the rest is in a dialect."""
        left_out: Counter[str] = Counter()
        is_empty, dialect = True, DialectGauge()
        for item in items:
            if isinstance(item, LeftOut):
                left_out[item.kind if len(left_out) < 20 or item.kind in left_out else "other"] += 1
            else:
                is_empty = False
                if isinstance(item, Document):
                    dialect.add(item)
                if self.reader.log:
                    self.origins.append(self._origin_of.pop(id(item), Origin(self.name)))
                yield item
        self.reader.note_dialect(self.name, dialect)
        kinds = ", ".join(f"{kind} ({count:,})" for kind, count in left_out.most_common())
        if kinds and is_empty:
            raise EmptyDocumentError(f"holds no published story, only: {kinds}")
        if kinds:
            self.warn(f"left out what is no published story: {kinds}", None, "not_stories")
        elif is_empty:
            self.warn("holds no documents", None, "no_documents")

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
            self.warn(f"{cause}; the rest of the document was read", row, "metadata_dropped")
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
            self.warn(f"can't read the date {shown}, so the document has none. {advice}", row, "unreadable_date")
        elif contradicts:
            usual, other = ("month", "day") if self._dates.month_first else ("day", "month")
            evidence = f"{self._dates.decided_by} has" if self._dates.decided_by else "many rows above were read with"
            self.warn(
                f"the date {value!r} has the {other} first, but {evidence} the {usual} first. Dates that could be"
                f" either were read {usual} first: check them.",
                row,
                "contradicting_date",
            )
        self._has_dates |= moment is not None
        return moment
