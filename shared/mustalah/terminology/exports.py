"""Terms as JSON Lines, as CSV for Excel, and as TBX for translation tools."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

import msgspec
from msgspec.structs import astuple

from mustalah.answers import Term
from mustalah.spreadsheet import csv_lines
from mustalah.xml_files import LANGUAGE, write_tbx


def to_jsonl(terms: Sequence[Term]) -> bytes:
    return msgspec.json.Encoder().encode_lines(terms)


def to_csv(terms: Sequence[Term]) -> bytes:
    rows = (["؛ ".join(cell) if isinstance(cell, list) else cell for cell in astuple(term)] for term in terms)
    return "".join(csv_lines(Term.__struct_fields__, rows)).encode()


def to_tbx(terms: Sequence[Term]) -> bytes:
    """An entry for each term."""
    entries = []
    for number, term in enumerate(terms, 1):
        entries.append(Element("termEntry", id=f"term-{number}"))
        languages = SubElement(entries[-1], "langSet", {LANGUAGE: "ar"})
        group = SubElement(languages, "tig")
        SubElement(group, "term").text = term.text
        notes = {"Frequency": term.frequency, "Documents": term.documents, "Score": term.score, "Kind": term.kind}
        forms = {"Written as": "، ".join(term.variants), "Related": "، ".join(term.related)}
        SubElement(group, "note").text = ". ".join(f"{k}: {v}" for k, v in (notes | forms).items() if v != "")
    return write_tbx(entries, "Terms extracted by Mustalah")


# Each format's writer and media type.
EXPORTS = {
    "jsonl": (to_jsonl, "application/x-ndjson"),
    "csv": (to_csv, "text/csv; charset=utf-8"),
    "tbx": (to_tbx, "application/x-tbx+xml"),
}
