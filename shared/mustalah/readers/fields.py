"""Which of a record's fields is the text, the title and so on, and their values as a document holds them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, cast

from mustalah.errors import InputError
from mustalah.readers.limits import MAX_COLUMNS, MAX_LIST_CHARACTERS, OverLimitError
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
        "date, datetime, timestamp, created at, تاريخ النشر, التاريخ, تاريخ, "
        "تاريخ الصدور, يوم الصدور, يوم النشر, وقت النشر, تاريخ الخبر, تاريخ المقال"
    ),
    "source": (
        "source, publisher, outlet, المصدر, مصدر, الناشر, اسم المصدر, الجريدة, الصحيفة, اسم الجريدة, اسم الصحيفة, "
        "الوكالة"
    ),
    "url": "url, link, الرابط, رابط",
    "topic": "topic, category, section, الموضوع, التصنيف, القسم, الفئة",
    "keyphrases": "keyphrases, keywords, tags, الوسوم, وسوم, الكلمات المفتاحية, الكلمات الدلالية, العبارات المفتاحية",
}

ABSENT = object()

_FOLDS = str.maketrans("أإآىیةک", "اااييهك", "ـ")
_LIST_SEPARATOR = re.compile(r"[;؛،,|\n]")
_QUOTED_ITEM = re.compile(r"'([^']*)'|\"([^\"]*)\"")


class MissingFieldError(InputError): ...


class UnknownFieldError(InputError): ...


def column_key(name: str) -> str:
    """A column's name without case, spacing, punctuation, vowel marks or hamza seats."""
    return _short_column_key(name[:200])


@lru_cache(maxsize=1024)
def _short_column_key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold().translate(_FOLDS)))


def parse_fields(settings: Iterable[str] | str) -> dict[str, str]:
    """Settings such as `published=meta.date`, as the `fields` that the readers take."""
    pairs = (setting.partition("=") for setting in ([settings] if isinstance(settings, str) else settings))
    return checked_fields({name.strip(): path.strip() for name, _, path in pairs})


def checked_fields(fields: Mapping[str, str]) -> dict[str, str]:
    for name, path in fields.items():
        if name not in FIELD_NAMES:
            raise UnknownFieldError(
                f"no field is named {name[:60]!r}; write NAME=PATH, with one of {', '.join(FIELD_NAMES)}"
            )
        if not path or not isinstance(path, str):
            raise InputError(f"the field {name!r} needs a path, as in {name}=meta.{name}")
    return dict(fields)


def look_up(value: object, path: str) -> object:
    """The value at a dotted path, or `ABSENT`. In a list, a number picks an item and a name is looked up in each."""
    first, dot, rest = path.partition(".")
    if isinstance(value, list):
        if not first.isdecimal():
            found = [look_up(item, path) for item in value if isinstance(item, Mapping)]
            return [item for item in found if item is not ABSENT] or (ABSENT if value else [])
        value = value[int(first[:9])] if int(first[:9]) < len(value) else ABSENT
    elif isinstance(value, Mapping):
        if (whole := _member(value, path)) is not ABSENT:  # A table's column may be called "meta.date".
            return whole
        value = _member(value, first)
    else:
        return ABSENT
    return look_up(value, rest) if dot else value


def _member(record: Mapping[Any, object], name: str) -> object:
    if name in record:
        return record[name]
    key = column_key(name)
    return next((value for other, value in record.items() if column_key(str(other)) == key), ABSENT)


def quoted_names(names: list[str]) -> str:
    return ", ".join(repr(str(name)[:30]) for name in names[:12]) or "none"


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


def _keys(field: str) -> list[str]:
    """A field's names, and then their longer forms, such as article_url and category_name."""
    names = FIELD_NAMES[field].split(",")
    english = [name for name in names if name.isascii() and field != "id"]  # A story_id or post_id may be shared.
    names += [prefix + name for prefix in ("article", "post", "news", "story", "doc") for name in english]
    names += [f"{name} name" for name in english if field in ("source", "topic")]
    return [column_key(name) for name in names + ["label"] * (field == "topic")]


FIELD_KEYS = {field: _keys(field) for field in FIELD_NAMES}


class ColumnRoles(NamedTuple):
    """The name of the column for each field that has one, and the names of the rest."""

    fields: dict[str, str]
    others: list[str]
    full_text: str | None  # Beside the text, where that may be cut short.


def column_roles(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> ColumnRoles:
    """Match a record's names to the fields, less the fields and columns in `chosen`, which the user has paired."""
    if len(names) > MAX_COLUMNS:
        raise OverLimitError(f"has more than {MAX_COLUMNS:,} fields")
    worth_keeping = sum(len(str(name)) for name in names) < 4000
    return (_column_roles if worth_keeping else _column_roles.__wrapped__)(names, chosen)


@lru_cache(maxsize=64)
def _column_roles(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> ColumnRoles:
    taken = {column_key(path) for _, path in chosen}
    free = [name for name in names if column_key(str(name)) not in taken]
    by_key = {column_key(str(name)): name for name in reversed(free)}
    # A record with both "_id" and "id" means the one that is spelled our way.
    by_key |= {name: name for name in free if name in FIELD_NAMES}
    wanted = {field: keys for field, keys in FIELD_KEYS.items() if field not in dict(chosen)}
    fields = {field: by_key[key] for field, keys in wanted.items() for key in reversed(keys) if key in by_key}
    others = [name for name in free if name not in fields.values()]
    return ColumnRoles(fields, others, by_key.get("fulltext") if "text" in fields else None)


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
        return value and cast(str, repaired(value)).strip()
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get("name") or value.get("label") or value.get("text") or value.get("title")
    if value is None or isinstance(value, list | dict) or value != value:  # NaN is how pandas writes nothing.
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else repaired(value)).strip()


def type_name(value: object) -> str:
    kinds = {type(None): "null", bool: "a boolean", str: "a string", list: "a list", dict: "an object"}
    return kinds.get(type(value), "a number")


def is_cut_from(text: object, full_text: object) -> bool:
    """Whether a text trails off, perhaps before a link, and the full text goes on."""
    if not (isinstance(text, str) and isinstance(full_text, str)):
        return False
    return len(full_text) > len(text) and (not text or bool(re.search(r"(…|\.\.\.)( \S+)?\s*$", text[-100:])))


def is_blank(value: object) -> bool:
    """Whether a value is nothing, white space or NaN."""
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, float) and value != value)
