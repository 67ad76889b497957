"""Entries from review sheets, tables and TBX files."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from mustalah.errors import InputError
from mustalah.glossary.readings import listed_keys
from mustalah.glossary.shapes import DETAILS, MAX_TERMS, GlossaryEntry
from mustalah.glossary.sheets import SheetRowsError, read_sheet
from mustalah.glossary.tbx import read_tbx
from mustalah.readers import open_file
from mustalah.readers.limits import MEBIBYTE
from mustalah.readers.streams import Content, naming

MAX_GLOSSARY_BYTES = 128 * MEBIBYTE

_TEXTS = [name for name in DETAILS if name != "equivalents"]


def read_entries(
    paths: Iterable[Path | str] | Path | str, warn: Callable[[str], None] = warnings.warn
) -> list[GlossaryEntry]:
    """The entries of xlsx, CSV or TBX files. Where two files say something of one term, the later one counts."""
    entries: dict[str, GlossaryEntry] = {}
    for path in [paths] if isinstance(paths, Path | str) else paths:
        for entry in _distinct(_read(path, warn), str(path)):
            if earlier := entries.get(entry.text):
                entry.status = earlier.status if entry.status == "undecided" else entry.status
                entry.aliases = list(dict.fromkeys(earlier.aliases + entry.aliases))
                entry.equivalents = earlier.equivalents | entry.equivalents
                for name in _TEXTS:
                    setattr(entry, name, getattr(entry, name) or getattr(earlier, name))
            entries[entry.text] = entry
    return list(entries.values())


def with_extracted_terms(entries: Sequence[GlossaryEntry]) -> list[GlossaryEntry]:
    """The entries, and the decision of each reworded one for the term that it was extracted as, which its key tells."""
    reworded = [
        one for one in entries if one.key and one.status != "undecided" and one.key not in listed_keys(one.text)
    ]
    return [*(GlossaryEntry(one.key, status=one.status) for one in reworded), *entries]


def check_unreviewed(path: Path | None) -> None:
    """Refuse to write a new list of terms over someone's decisions."""
    try:
        entries = read_entries(path, lambda _: None) if path and path.is_file() else []
        is_reviewed = any(entry.status != "undecided" or entry.subject or entry.aliases for entry in entries)
        is_reviewed |= any(entry.note and entry.key for entry in entries)  # Extracted TBX has notes, and no keys.
    except InputError as error:
        is_reviewed = isinstance(error, SheetRowsError)
    if is_reviewed:
        raise InputError(f"{path} has decisions, which would be lost: give --out another name")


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


def _distinct(found: Iterable[tuple[str, GlossaryEntry]], name: str) -> list[GlossaryEntry]:
    """One entry for each term of a file, with all that its rows say: lists often repeat a term for each meaning."""
    entries: dict[str, GlossaryEntry] = {}
    decided_at: dict[str, str] = {}
    for place, entry in found:
        first = entries.setdefault(entry.text, entry)
        if len(entries) > MAX_TERMS:
            raise InputError(f"{name} has more than {MAX_TERMS:,} terms, which is the limit of a glossary")
        if entry.status != "undecided":
            if first.status not in ("undecided", entry.status):
                places = f"{first.status} in {decided_at[entry.text]} and {entry.status} in {place}"
                raise SheetRowsError(f"{name}: «{entry.text}» is {places}")
            first.status, decided_at[entry.text] = entry.status, place
        first.aliases = [alias for alias in dict.fromkeys(first.aliases + entry.aliases) if alias != entry.text]
        for tag, terms in entry.equivalents.items():
            first.equivalents[tag] = list(dict.fromkeys(first.equivalents.get(tag, []) + terms))
        for field in _TEXTS:
            if (text := getattr(entry, field)) not in (earlier := getattr(first, field)):
                setattr(first, field, f"{earlier}\n{text}".strip())
    return list(entries.values())
