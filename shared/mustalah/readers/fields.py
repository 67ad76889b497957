"""Which of a record's fields is the text, the title and so on, and their values as a document holds them."""

import json
import re
import unicodedata
from functools import lru_cache
from typing import cast

from mustalah.errors import InputError
from mustalah.readers.limits import MAX_LIST_CHARACTERS
from mustalah.readers.streams import repaired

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


def column_key(name: str) -> str:
    """A column's name without case, spacing, punctuation, vowel marks or hamza seats."""
    return _short_column_key(name[:200])


@lru_cache(maxsize=1024)
def _short_column_key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold().translate(_FOLDS)))


def text_columns(text_field: str | None) -> list[str]:
    return [column_key(text_field)] if text_field else FIELD_KEYS["text"]


def quoted_names(names: list[str]) -> str:
    return ", ".join(repr(str(name)[:30]) for name in names[:12]) or "none"


def missing_text(names: list[str], text_field: str | None) -> str:
    found = quoted_names(names)
    if text_field:
        return f"there is no field {text_field!r} (found: {found})"
    return f"the field 'text' is missing (found: {found}); if it has another name, give that with --text-field"


def split_list(value: object) -> list[str]:
    """The items of a list, or of a cell that holds one as JSON, as Python prints it, or between separators."""
    if isinstance(value, str):
        cell = value[:MAX_LIST_CHARACTERS].strip()
        if cell.startswith("[") and cell.endswith("]"):
            try:
                value = json.loads(cell)
            except (ValueError, RecursionError):
                value = [a or b for a, b in _QUOTED_ITEM.findall(cell)] or _LIST_SEPARATOR.split(cell[1:-1])
        else:
            value = _LIST_SEPARATOR.split(cell)
    return [name for item in (value if isinstance(value, list) else [value]) if (name := as_name(item))]


FIELD_KEYS = {field: [column_key(name) for name in names.split(",")] for field, names in FIELD_NAMES.items()}


@lru_cache(maxsize=64)
def layout(names: tuple[str, ...], text_field: str | None) -> dict[str, str | None]:
    """The column that holds each field."""
    by_key = {column_key(str(name)): name for name in reversed(names)}
    # A record with both "_id" and "id" means the one that is spelled our way.
    by_key |= {name: name for name in names if name in FIELD_NAMES}
    wanted = FIELD_KEYS | {"text": text_columns(text_field)}
    found = {field: next((by_key[key] for key in keys if key in by_key), None) for field, keys in wanted.items()}
    return {field: None if field != "text" and name == found["text"] else name for field, name in found.items()}


def as_text(value: object, field: str) -> str:
    if isinstance(value, str):
        return cast(str, repaired(value))
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return as_text("\n".join(value), field)
    raise InputError(f"the field {field!r} must be a string, not {type_name(value)}")


def as_title(value: object, field: str) -> str:
    return as_name(value) if value is None or type(value) in (int, float) else as_text(value, field)


def as_id(value: object, field: str) -> str:
    if isinstance(value, dict) and len(value) == 1:  # {"$oid": ...}, as MongoDB exports it.
        [value] = value.values()
    if isinstance(value, list | dict | bool):
        raise InputError(f"the field {field!r} must be a string or a number, not {type_name(value)}")
    return as_name(value)


def as_name(value: object) -> str:
    """A short label. Exports often give one as a number, as {"name": ...} or as a list with the main one first."""
    if isinstance(value, str):
        return cast(str, repaired(value)).strip()
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get("name") or value.get("label") or value.get("text") or value.get("title")
    if value is None or isinstance(value, list | dict) or value != value:  # NaN is how pandas writes nothing.
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else repaired(value)).strip()


def given_id(record: object) -> str:
    field = layout(tuple(record), None)["id"] if isinstance(record, dict) else None
    return as_name(record[field]) if isinstance(record, dict) and field else ""


def type_name(value: object) -> str:
    kinds = {type(None): "null", bool: "a boolean", str: "a string", list: "a list", dict: "an object"}
    return kinds.get(type(value), "a number")


def is_blank(value: object) -> bool:
    """Whether a value is nothing, white space or NaN."""
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, float) and value != value)
