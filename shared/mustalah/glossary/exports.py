"""A glossary as a sheet, as CSV, as TBX for translation tools, and as synonyms for search engines."""

import re
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import NamedTuple

from mustalah.glossary.shapes import GlossaryEntry, Status
from mustalah.glossary.sheets import entry_cells, languages_of, write_review_sheet
from mustalah.glossary.tbx import to_tbx
from mustalah.spreadsheet import XLSX_MEDIA_TYPE, csv_lines

_ORNAMENTS = re.compile("[\u0640\u064b-\u0652]")
_SYNONYM_SYNTAX = re.compile(r"[\\,=#]")


def to_csv(entries: Sequence[GlossaryEntry]) -> bytes:
    languages = languages_of(entries)
    header = list(entry_cells(GlossaryEntry(""), languages))
    return "".join(csv_lines(header, ([*entry_cells(entry, languages).values()] for entry in entries))).encode()


def to_xlsx(entries: Sequence[GlossaryEntry]) -> bytes:
    write_review_sheet(file := BytesIO(), entries)
    return file.getvalue()


def to_synonyms(entries: Sequence[GlossaryEntry]) -> bytes:
    """A line of equivalent spellings for each merged term. Their stop words stay, since غير and the like matter."""
    lines = ["# Equivalent spellings, the preferred first. Put no stop filter before the synonym filter."]
    for entry in entries:
        if entry.aliases:
            lines.append(", ".join(map(_synonym, (entry.text, *entry.aliases))))
    return "".join(f"{line}\n" for line in lines).encode()


def _synonym(text: str) -> str:
    """Lucene refuses the whole file for one word that it normalises to nothing."""
    return _SYNONYM_SYNTAX.sub(r"\\\g<0>", " ".join(_ORNAMENTS.sub("", text).split()))


class GlossaryExport(NamedTuple):
    """`status` is that of the entries which the file holds unless another is asked for, or None for all."""

    write: Callable[[Sequence[GlossaryEntry]], bytes]
    media_type: str
    file_name: str
    status: Status | None


GLOSSARY_EXPORTS = {
    "csv": GlossaryExport(to_csv, "text/csv; charset=utf-8", "glossary.csv", "approved"),
    "tbx": GlossaryExport(to_tbx, "application/x-tbx+xml", "glossary.tbx", "approved"),
    "xlsx": GlossaryExport(to_xlsx, XLSX_MEDIA_TYPE, "glossary.xlsx", None),
    "synonyms": GlossaryExport(to_synonyms, "text/plain; charset=utf-8", "synonyms.txt", None),
}
