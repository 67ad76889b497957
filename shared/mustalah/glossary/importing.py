"""Entries from review sheets, tables and TBX files."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from mustalah.errors import InputError
from mustalah.glossary.combining import TEXTS, addition, combined, unapplied
from mustalah.glossary.readings import listed_keys
from mustalah.glossary.shapes import MAX_TERMS, GlossaryEntry
from mustalah.glossary.sheets import SheetRowsError, read_sheet
from mustalah.glossary.tbx import read_tbx
from mustalah.readers import open_file
from mustalah.readers.limits import MEBIBYTE
from mustalah.readers.streams import Content, naming

MAX_GLOSSARY_BYTES = 128 * MEBIBYTE

_LISTED_TERMS = 10


def read_entries(
    paths: Iterable[Path | str] | Path | str, warn: Callable[[str], None] = warnings.warn
) -> list[GlossaryEntry]:
    """The entries of xlsx, CSV or TBX files. Of two that have one term, the later counts, unless it is undecided."""
    entries: dict[str, GlossaryEntry] = {}
    undecided: list[GlossaryEntry] = []
    for path in [paths] if isinstance(paths, Path | str) else paths:
        rows = list(_read(path, warn))
        undecided += [row for _, row in rows if row.status == "undecided"]
        for entry in _distinct(rows, str(path)):
            entries[entry.text] = combined(entries[entry.text], entry) if entry.text in entries else entry
    overruled = [row for row in undecided if entries[row.text].status != "undecided"]
    if terms := listed(unapplied(overruled, list(entries.values()))):
        warn(f"these terms are decided, so what their undecided rows say differently was not used: {terms}")
    return list(entries.values())


def listed(terms: Iterable[str]) -> str:
    """The first few terms, for a message."""
    every = [f"«{term}»" for term in dict.fromkeys(terms)]
    more = f", and {len(every) - _LISTED_TERMS:,} more" if len(every) > _LISTED_TERMS else ""
    return ", ".join(every[:_LISTED_TERMS]) + more


def with_extracted_terms(entries: Sequence[GlossaryEntry]) -> list[GlossaryEntry]:
    """The entries, and the decision of each reworded one for the term that it was extracted as, which its key tells."""
    reworded = [
        one for one in entries if one.key and one.status != "undecided" and one.key not in listed_keys(one.text)
    ]
    return [*(GlossaryEntry(one.key, status=one.status) for one in reworded), *entries]


def _read(path: Path | str, warn: Callable[[str], None]) -> Iterator[tuple[str, GlossaryEntry]]:
    name = str(path)
    with open_file(path) as file, naming(name):
        content = Content(file, name, MAX_GLOSSARY_BYTES)
        if content.root.lower() in ("martif", "tbx"):
            yield from read_tbx(content, warn)
            return
        if content.root:
            raise InputError(f"XML that starts with <{content.root[:50]}> is not TBX: give xlsx, CSV or TBX")
        table = io.BytesIO(content.read(MAX_GLOSSARY_BYTES))
    yield from read_sheet(table, name, warn)


def _distinct(rows: Sequence[tuple[str, GlossaryEntry]], name: str) -> list[GlossaryEntry]:
    """One entry for each term of a file, with all that its rows say: lists often repeat a term for each meaning."""
    entries = {row.text: GlossaryEntry(row.text) for _, row in rows}
    if len(entries) > MAX_TERMS:
        raise InputError(f"{name} has more than {MAX_TERMS:,} terms, which is the limit of a glossary")
    decided_at: dict[str, str] = {}
    for place, row in sorted(rows, key=lambda one: one[1].status == "undecided"):
        entry = entries[row.text]
        if row.status != "undecided":
            if entry.status not in ("undecided", row.status):
                places = f"{entry.status} in {decided_at[row.text]} and {row.status} in {place}"
                raise SheetRowsError(f"{name}: «{row.text}» is {places}")
            entry.status, decided_at[row.text] = row.status, place
        _extend(entry, addition(row, entry) if row.status != entry.status else row)
    return list(entries.values())


def _extend(entry: GlossaryEntry, row: GlossaryEntry) -> None:
    entry.key = entry.key or row.key
    entry.aliases = [alias for alias in dict.fromkeys(entry.aliases + row.aliases) if alias != entry.text]
    for tag, terms in row.equivalents.items():
        entry.equivalents[tag] = list(dict.fromkeys(entry.equivalents.get(tag, []) + terms))
    for field in TEXTS:
        if (text := getattr(row, field)) not in (earlier := getattr(entry, field)):
            setattr(entry, field, f"{earlier}\n{text}".strip())
