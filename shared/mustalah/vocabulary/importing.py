"""Vocabularies from tables and from SKOS, and back to CSV."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from mustalah.readers import Row, column_key, open_file, read_table, split_list
from mustalah.readers.limits import MEBIBYTE
from mustalah.readers.streams import Content, naming
from mustalah.spreadsheet import csv_lines
from mustalah.vocabulary.entries import MAX_ENTRIES, Entry
from mustalah.vocabulary.names import EntryIndex, checked, derived_id, spelling

MAX_VOCABULARY_BYTES = 64 * MEBIBYTE
# A published thesaurus in all its languages, read from a path.
MAX_THESAURUS_BYTES = 2048 * MEBIBYTE

_IDS = ("id", "uri", "code", "tag id", "term id", "identifier", "المعرف", "الرمز", "الرقم")
_LABELS = ("label", "preferred label", "prefLabel", "name", "tag", "term", "الوسم", "الاسم", "التسمية", "المصطلح")
_ALIASES = (
    "aliases", "alias", "altLabel", "alt labels", "synonyms", "synonym", "variants",
    "المرادفات", "مرادفات", "مرادف", "البدائل", "الأسماء البديلة", "أسماء أخرى",
)  # fmt: skip
_BROADER = ("broader", "broader term", "broader id", "BT", "parent", "parent id", "الأعم", "المصطلح الأعم", "الأب")
_ALIAS_COLUMN = re.compile(rf"(?:{'|'.join(map(column_key, _ALIASES))})\d*")
_COLUMN_KEYS = [list(map(column_key, names)) for names in (_IDS, _LABELS, _BROADER)]
_JSON = re.compile(r'\s*\{\s*"')
_XML = re.compile(r"\s*<(\?xml|!|[\w.:-]+\s+[\w.:-]+\s*=)")
_TURTLE = re.compile(r"^\s*(@prefix\s|@base\s|(?i:prefix)\s+[\w-]*:|<[^\s<>]+>\s+(a\s|<))", re.MULTILINE)
# What keeps a spreadsheet from reading a cell as a formula.
_GUARD = re.compile(r"^'(?=[-=+@])")


def read_vocabulary(path: Path | str) -> list[Entry]:
    """The entries of a CSV, TSV or xlsx table, or of a SKOS file in RDF/XML, Turtle or IPTC's JSON."""
    with open_file(path) as file:
        return parse_vocabulary(file, str(path), MAX_THESAURUS_BYTES)


def parse_vocabulary(file: IO[bytes], name: str, max_bytes: int = MAX_VOCABULARY_BYTES) -> list[Entry]:
    """The content tells the format, so `name` only goes into errors."""
    with naming(name):
        content = Content(file, name, max_bytes)
        if (concepts := _concepts(content)) is not None:
            return checked(concepts, [f"concept <{entry.id}>" for entry in concepts])
        table = io.BytesIO(content.read(MAX_VOCABULARY_BYTES))
    entries: list[Entry] = []
    faults: list[str] = []
    places = []
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    for row in read_table(table, name, _LABELS, _IDS + _ALIASES + _BROADER):
        if len(entries) + len(faults) > MAX_ENTRIES:
            break
        place = f"row {row.number}" + (f" of {row.sheet}" if row.sheet else "")
        if row.error:
            faults.append(f"{place} {row.error}")
        else:
            entry, has_id = _entry(row)
            # Of labels that differ only in marks, the first has the id that any of them has alone.
            alike = {} if has_id else spellings[entry.id]
            if (earlier := alike.setdefault(spelling(entry.label), place)) != place:
                faults.append(f"{earlier} and {place} have the same label, «{entry.label}», and no ids to tell them by")
                continue
            entry.id = derived_id(f"={entry.label}", spelling) if len(alike) > 1 else entry.id
            entries.append(entry)
            places.append(place)
    with naming(name):
        return checked(_with_parents_ids(entries), places, faults)


def vocabulary_csv(entries: Sequence[Entry]) -> Iterator[str]:
    """Lines that `read_vocabulary` reads back. A flat vocabulary has no `broader` column."""
    width = 4 if any(entry.broader for entry in entries) else 3
    rows = ((one.id, one.label, _cell(one.aliases), _cell(one.broader))[:width] for one in entries)
    return csv_lines(("id", "label", "aliases", "broader")[:width], rows)


def _concepts(content: Content) -> list[Entry] | None:
    """The entries of a SKOS file, or None if it is something else."""
    is_xml, is_json = bool(_XML.match(content.opening)), bool(_JSON.match(content.opening))
    if not (is_xml or is_json or _TURTLE.search(content.opening)):
        return None
    from mustalah.vocabulary import skos

    if is_json:
        return skos.read_newscodes(content.text(MAX_VOCABULARY_BYTES))
    return skos.read_skos(content.lines(), is_xml)


def _cell(names: list[str]) -> str:
    plain = " | ".join(names)
    return plain if split_list(plain) == names else json.dumps(names, ensure_ascii=False)


def _entry(row: Row) -> tuple[Entry, bool]:
    """A row's entry, and whether the table gives ids."""
    cells = {key: _GUARD.sub("", cell.strip()) for key, cell in row.cells.items()}

    def first_of(keys: list[str]) -> str | None:
        return next((cells[key] for key in keys if key in cells), None)

    given_id, label, broader = map(first_of, _COLUMN_KEYS)
    label = label or ""
    aliases = [alias for key, cell in cells.items() if _ALIAS_COLUMN.fullmatch(key) for alias in split_list(cell)]
    entry = Entry(derived_id(label) if given_id is None else given_id, label, aliases, split_list(broader or ""))
    return entry, given_id is not None


def _with_parents_ids(entries: list[Entry]) -> list[Entry]:
    """A table may name a parent by its label. A parent that it lacks stays as written."""
    ids = {entry.id for entry in entries}
    if any(parent not in ids for entry in entries for parent in entry.broader):
        directory = EntryIndex(entries)
        for entry in entries:
            # A label may have a comma in it, which has been taken for a separator.
            whole = directory.named(" ".join(entry.broader)) if ids.isdisjoint(entry.broader) else None
            found = [whole] if whole is not None else list(map(directory.find, entry.broader))
            entry.broader = [entry.broader[at] if one is None else entries[one].id for at, one in enumerate(found)]
    return entries
