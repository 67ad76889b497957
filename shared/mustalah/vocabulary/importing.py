"""Vocabularies from tables and from SKOS, and back to CSV."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from mustalah.readers import Row, column_key, open_file, read_table, split_list
from mustalah.readers.limits import MEBIBYTE
from mustalah.readers.streams import Content, naming
from mustalah.spreadsheet import csv_lines
from mustalah.vocabulary.entries import MAX_ENTRIES, Entry
from mustalah.vocabulary.names import checked, derived_id

MAX_VOCABULARY_BYTES = 64 * MEBIBYTE

_IDS = ("id", "uri", "code", "tag id", "term id", "identifier", "المعرف", "الرمز", "الرقم")
_LABELS = ("label", "preferred label", "prefLabel", "name", "tag", "term", "الوسم", "الاسم", "التسمية", "المصطلح")
_ALIASES = (
    "aliases", "alias", "altLabel", "alt labels", "synonyms", "synonym", "variants",
    "المرادفات", "مرادفات", "مرادف", "البدائل", "الأسماء البديلة", "أسماء أخرى",
)  # fmt: skip
_ALIAS_COLUMN = re.compile(rf"(?:{'|'.join(map(column_key, _ALIASES))})\d*")
_XML = re.compile(r"\s*<(\?xml|!|[\w.:-]+\s+[\w.:-]+\s*=)")
_TURTLE = re.compile(r"^\s*(@prefix\s|@base\s|(?i:prefix)\s+[\w-]*:|<[^\s<>]+>\s+(a\s|<))", re.MULTILINE)
# What keeps a spreadsheet from reading a cell as a formula.
_GUARD = re.compile(r"^'(?=[-=+@])")


def read_vocabulary(path: Path | str) -> list[Entry]:
    """The entries of a CSV, TSV or xlsx table, or of a SKOS file in RDF/XML or Turtle."""
    with open_file(path) as file:
        return parse_vocabulary(file, str(path))


def parse_vocabulary(file: IO[bytes], name: str) -> list[Entry]:
    """The content tells the format, so `name` only goes into errors."""
    with naming(name):
        content = Content(file, name, MAX_VOCABULARY_BYTES)
        is_xml = bool(_XML.match(content.opening))
        if is_xml or _TURTLE.search(content.opening):
            from mustalah.vocabulary.skos import read_skos

            entries = read_skos(content.text(MAX_VOCABULARY_BYTES), is_xml)
            return checked(entries, [f"concept <{entry.id}>" for entry in entries])
        table = io.BytesIO(content.read(MAX_VOCABULARY_BYTES))
    entries, places, faults = [], [], []
    for row in read_table(table, name, _LABELS, _IDS + _ALIASES):
        place = f"row {row.number}" + (f" of {row.sheet}" if row.sheet else "")
        if row.error:
            faults.append(f"{place} {row.error}")
        else:
            entries.append(_entry(row))
            places.append(place)
        if len(entries) + len(faults) > MAX_ENTRIES:
            break
    with naming(name):
        return checked(entries, places, faults)


def vocabulary_csv(entries: Iterable[Entry]) -> Iterator[str]:
    """Lines that `read_vocabulary` reads back."""
    return csv_lines(("id", "label", "aliases"), ((one.id, one.label, _cell(one.aliases)) for one in entries))


def _cell(aliases: list[str]) -> str:
    plain = " | ".join(aliases)
    return plain if split_list(plain) == aliases else json.dumps(aliases, ensure_ascii=False)


def _entry(row: Row) -> Entry:
    cells = {key: _GUARD.sub("", cell.strip()) for key, cell in row.cells.items()}

    def first_of(names: Iterable[str]) -> str | None:
        return next((cells[key] for key in map(column_key, names) if key in cells), None)

    given_id, label = first_of(_IDS), first_of(_LABELS) or ""
    aliases = [alias for key, cell in cells.items() if _ALIAS_COLUMN.fullmatch(key) for alias in split_list(cell)]
    return Entry(derived_id(label) if given_id is None else given_id, label, aliases)
