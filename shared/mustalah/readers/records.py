"""A JSON object or a table's row as a document, whatever its columns are called."""

import json
import logging
import re
import unicodedata
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any

from mustalah.errors import InputError
from mustalah.readers.dates import parse_date
from mustalah.readers.streams import repaired
from mustalah.results import Failure
from mustalah.text.documents import Document

log = logging.getLogger("mustalah.readers")

Item = Document | Failure

DATE_WARNINGS_PER_FILE = 3

# Where a record has several names for one field, the earliest here wins.
FIELD_NAMES = {
    "text": (
        "text, body, content, full text, article text, article body, body text, content text, article, story, "
        "النص, نص, المحتوى, محتوى, المتن, متن, نص الخبر, نص المقال, نص المقالة, المقال, المقالة, الخبر, التفاصيل"
    ),
    "title": "title, headline, article title, heading, العنوان, عنوان, عنوان الخبر, عنوان المقال, عنوان المقالة",
    "id": "id, doc id, document id, article id, guid, المعرف, معرف",
    "published": (
        "published, published at, date published, published date, publish date, publication date, pub date, "
        "date, datetime, timestamp, created at, تاريخ النشر, التاريخ, تاريخ"
    ),
    "source": "source, publisher, outlet, المصدر, مصدر, الناشر",
    "url": "url, link, الرابط, رابط",
    "topic": "topic, category, section, label, الموضوع, التصنيف, القسم, الفئة",
    "keyphrases": "keyphrases, keywords, tags, الوسوم, وسوم, الكلمات المفتاحية, الكلمات الدلالية, العبارات المفتاحية",
}

_FOLDS = str.maketrans("أإآىیةک", "اااييهك", "ـ")
_LIST_SEPARATOR = re.compile(r"[;؛،,|\n]")
_QUOTED_ITEM = re.compile(r"'([^']*)'|\"([^\"]*)\"")


class MissingFieldError(InputError): ...


class Records:
    """Turns one file's records into documents. Those without an id take their place in the file, if `name_ids`."""

    def __init__(self, name: str, text_field: str | None = None, *, name_ids: bool = True) -> None:
        self.name = name
        self.text_field = text_field
        self._name_ids = name_ids
        self._unread_dates = 0

    def convert(self, record: object, row: int | str | None = None, *, own_names: bool = False) -> Item:
        """Make a document of a record, which must hold no lone surrogate: see `without_surrogates`."""
        try:
            document = self._document(record, row, None if own_names else self.text_field)
        except InputError as error:
            return self.failure(str(error), row, _given_id(record))
        if not document.id:
            document.id = self._place(row) if self._name_ids else document.content_id()
        return document

    def convert_article(self, article: Mapping[str, object], row: int | None = None) -> Item:
        """Make a document of fields that a reader has named itself."""
        return self.convert(article, row, own_names=True)

    def failure(self, cause: str, row: int | str | None = None, document_id: str = "") -> Failure:
        return Failure(document_id or self._place(row), f"{self._where(row)}: {cause}")

    def _place(self, row: int | str | None) -> str:
        return self.name if row is None else f"{self.name}:{row}"

    def _where(self, row: int | str | None) -> str:
        return self.name if row is None else f"{self.name}, row {row}"

    def _document(self, record: object, row: int | str | None, text_field: str | None) -> Document:
        if not isinstance(record, dict):
            raise InputError(f"a document must be an object with a text field, not {_type_name(record)}")
        text, title, id_, published, source, url, topic, keyphrases = _layout(tuple(record), text_field).values()
        if text is None:
            raise MissingFieldError(missing_text(list(record), text_field))
        return Document(
            _text(record[text], text),
            "" if title is None else _title(record[title], title),
            "" if id_ is None else _id(record[id_], id_),
            None if published is None else self._date(record[published], row),
            "" if source is None else _name(record[source]),
            "" if url is None else _name(record[url]),
            "" if topic is None else _name(record[topic]),
            [] if keyphrases is None else split_list(record[keyphrases]),
        )

    def _date(self, value: object, row: int | str | None) -> datetime | None:
        moment = parse_date(value)
        if moment is None and value is not None and str(value).strip():
            self._unread_dates += 1
            if self._unread_dates <= DATE_WARNINGS_PER_FILE:
                log.warning(
                    "%s: can't read the date %.60r, so the document has none. Write 2026-11-18, or the day first.%s",
                    self._where(row),
                    value,
                    " Further such dates here are not listed." * (self._unread_dates == DATE_WARNINGS_PER_FILE),
                )
        return moment


def document_from_record(record: Mapping[str, Any], *, text_field: str | None = None) -> Document:
    """A posted document. Without an id, it takes a hash of its content."""
    document = Records("document")._document(without_surrogates(record), None, text_field)
    document.id = document.id or document.content_id()
    return document


def without_surrogates(record: object) -> object:
    if not isinstance(record, Mapping):
        return record
    return {repaired(str(name)): repaired(value) for name, value in record.items()}


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """A column's name without case, spacing, punctuation, vowel marks or hamza seats."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name[:200]).casefold().translate(_FOLDS)))


def text_columns(text_field: str | None) -> list[str]:
    return [column_key(text_field)] if text_field else FIELD_KEYS["text"]


def quoted_names(names: list[str]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:12]) or "none"


def missing_text(names: list[str], text_field: str | None) -> str:
    found = quoted_names(names)
    if text_field:
        return f"there is no field {text_field!r} (found: {found})"
    return f"the field 'text' is missing (found: {found}); if it has another name, give that with --text-field"


def split_list(value: object) -> list[str]:
    """The items of a list, or of a cell that holds one as JSON, as Python prints it, or between separators."""
    if isinstance(value, str):
        cell = value.strip()
        if cell.startswith("[") and cell.endswith("]"):
            try:
                value = repaired(json.loads(cell))
            except (ValueError, RecursionError):
                value = [a or b for a, b in _QUOTED_ITEM.findall(cell)] or _LIST_SEPARATOR.split(cell[1:-1])
        else:
            value = _LIST_SEPARATOR.split(cell)
    return [name for item in (value if isinstance(value, list) else [value]) if (name := _name(item))]


FIELD_KEYS = {field: [column_key(name) for name in names.split(",")] for field, names in FIELD_NAMES.items()}


@lru_cache(maxsize=64)
def _layout(names: tuple[str, ...], text_field: str | None) -> dict[str, str | None]:
    """The column that holds each field."""
    by_key = {column_key(name): name for name in reversed(names)}
    # A record with both "_id" and "id" means the one that is spelled our way.
    by_key |= {name: name for name in names if name in FIELD_NAMES}
    wanted = FIELD_KEYS | {"text": text_columns(text_field)}
    found = {field: next((by_key[key] for key in keys if key in by_key), None) for field, keys in wanted.items()}
    return {field: None if field != "text" and name == found["text"] else name for field, name in found.items()}


def _text(value: object, field: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and value and all(isinstance(paragraph, str) for paragraph in value):
        return "\n".join(value)
    raise InputError(f"the field {field!r} must be a string, not {_type_name(value)}")


def _title(value: object, field: str) -> str:
    if isinstance(value, str):
        return value
    return _name(value) if value is None or type(value) in (int, float) else _text(value, field)


def _id(value: object, field: str) -> str:
    if isinstance(value, dict) and len(value) == 1:  # {"$oid": ...}, as MongoDB exports it.
        [value] = value.values()
    if isinstance(value, list | dict | bool):
        raise InputError(f"the field {field!r} must be a string or a number, not {_type_name(value)}")
    return _name(value)


def _name(value: object) -> str:
    """A short label. Exports often give one as a number, as {"name": ...} or as a list with the main one first."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get("name") or value.get("label") or value.get("text") or value.get("title")
    if value is None or isinstance(value, list | dict) or value != value:  # NaN is how pandas writes nothing.
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else repaired(value)).strip()


def _given_id(record: object) -> str:
    field = _layout(tuple(record), None)["id"] if isinstance(record, dict) else None
    return _name(record[field]) if isinstance(record, dict) and field else ""


def _type_name(value: object) -> str:
    kinds = {type(None): "null", bool: "a boolean", str: "a string", list: "a list", dict: "an object"}
    return kinds.get(type(value), "a number")
