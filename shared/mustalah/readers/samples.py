"""What a few rows' values say about columns whose names are unknown."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from statistics import fmean

from msgspec import Struct

from mustalah.readers.dates import parse_date
from mustalah.readers.fields import MissingFieldError, as_name, column_roles, is_blank, quoted_names
from mustalah.readers.streams import repaired

SAMPLE_ROWS = 20
SAMPLE_COLUMNS = 100

_SAMPLE_CHARACTERS = 80
_LONGEST_LABEL = 60  # A date or an outlet's name.
_TITLE_LENGTHS = 15, 200
_ARABIC_WORD = re.compile("[ء-يﭐ-ﻼ][ء-ْﭐ-ﻼ]")
_ABOUT_TIME = re.compile("date|time|تاريخ|يوم|وقت", re.IGNORECASE)


class Column(Struct, gc=False):
    """`field` is what the column seems to hold, or what it does if `is_known` by its name."""

    name: str
    sample: str = ""
    has_arabic: bool = False
    field: str = ""
    is_known: bool = False


def missing_text(names: list[str], text_field: str | None, rows: Sequence[Sequence[object]] = ()) -> MissingFieldError:
    """Its `columns` are described from `rows`, whose values are in the order of `names`."""
    found, columns = quoted_names(names), _described(names[:SAMPLE_COLUMNS], rows[:SAMPLE_ROWS])
    if text_field:
        return MissingFieldError(f"there is no field {text_field!r} (found: {found})", columns=columns)
    advice = "if it has another name, give that with --text-field"
    return MissingFieldError(f"the field 'text' is missing (found: {found}); {advice}", columns=columns)


def date_column(columns: Mapping[str, Sequence[object]]) -> str | None:
    """The first column in which most of the values are dates."""
    for name, values in columns.items():
        filled = [value for value in values if not is_blank(value)]
        if 2 * sum(_is_date(value, name) for value in filled) > len(filled):
            return name
    return None


def _is_date(value: object, column: str) -> bool:
    """Stricter than reading a date: links, ids and headlines may have one inside, and a count may look like one."""
    if isinstance(value, date):
        return True
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    if not 0 < len(text) <= _LONGEST_LABEL or not (" " in text or text[0].isdigit()):
        return False
    if text.replace(".", "", 1).isdigit() and not _ABOUT_TIME.search(column):
        return False
    return bool(parse_date(text) or parse_date(text, month_first=True))


def _described(names: list[str], rows: Sequence[Sequence[object]]) -> tuple[Column, ...]:
    values = {
        repaired(str(name)[:200]): [text for row in rows if index < len(row) and (text := as_name(row[index]))]
        for index, name in enumerate(names)
    }
    known = {name: field for field, name in column_roles(tuple(values), ()).fields.items()}
    fields = _guessed({name: own for name, own in values.items() if own and name not in known}, known) | known
    return tuple(
        Column(name, _sample(own), _has_arabic(own), fields.get(name, ""), name in known)
        for name, own in values.items()
    )


def _sample(values: list[str]) -> str:
    first = values[0] if values else ""
    return first[:_SAMPLE_CHARACTERS] + "…" * (len(first) > _SAMPLE_CHARACTERS)


def _guessed(free: dict[str, list[str]], known: Mapping[str, str]) -> dict[str, str]:
    """The longest Arabic is the text, a line of it the title, and a short name that recurs the outlet."""
    guesses: dict[str, str] = {}
    lengths = {name: fmean(map(len, values)) for name, values in free.items()}

    def take(field: str, candidates: list[str]) -> None:
        if field not in known.values() and (name := next((one for one in candidates if one not in guesses), None)):
            guesses[name] = field

    arabic = sorted((name for name, values in free.items() if _has_arabic(values)), key=lambda name: -lengths[name])
    recurring = [name for name, values in free.items() if len(set(values)) < len(values)]
    take("published", [date_column(free) or ""])
    take("text", arabic)
    shortest, longest = _TITLE_LENGTHS
    take("title", [name for name in reversed(arabic) if shortest <= lengths[name] <= longest and name not in recurring])
    take("source", [name for name in recurring if all(map(_is_name, free[name]))])
    return guesses


def _is_name(value: str) -> bool:
    return 2 < len(value) <= _LONGEST_LABEL and value[0].isalpha() and "://" not in value


def _has_arabic(values: list[str]) -> bool:
    return any(_ARABIC_WORD.search(value) and not value.startswith("http") for value in values)
