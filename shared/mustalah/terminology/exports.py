"""Terms as JSON Lines, as CSV for Excel, and as TBX for translation tools."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import msgspec

from mustalah.answers import Term
from mustalah.spreadsheet import csv_lines

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_jsonl(terms: Sequence[Term]) -> bytes:
    return msgspec.json.Encoder().encode_lines(terms)


def to_csv(terms: Sequence[Term]) -> bytes:
    rows = (
        (
            term.text,
            term.key,
            term.score,
            term.frequency,
            term.documents,
            "؛ ".join(term.variants),
            "؛ ".join(term.related),
        )
        for term in terms
    )
    return "".join(csv_lines(Term.__struct_fields__, rows)).encode()


def to_tbx(terms: Sequence[Term]) -> bytes:
    """An entry for each term."""
    entries = []
    for number, term in enumerate(terms, 1):
        entries.append(Element("termEntry", id=f"term-{number}"))
        languages = SubElement(entries[-1], "langSet", {LANGUAGE: "ar"})
        group = SubElement(languages, "tig")
        SubElement(group, "term").text = term.text
        notes = {"Frequency": term.frequency, "Documents": term.documents, "Score": term.score}
        forms = {"Written as": "، ".join(term.variants), "Related": "، ".join(term.related)}
        SubElement(group, "note").text = ". ".join(f"{k}: {v}" for k, v in (notes | forms).items() if v != "")
    return write_tbx(entries, "Terms extracted by Mustalah")


def write_tbx(entries: Sequence[Element], source: str) -> bytes:
    """TBX of 2008 (ISO 30042), the edition that most tools read."""
    root = Element("martif", {"type": "TBX", LANGUAGE: "ar"})
    description = SubElement(SubElement(root, "martifHeader"), "fileDesc")
    SubElement(SubElement(description, "sourceDesc"), "p").text = source
    SubElement(SubElement(root, "text"), "body").extend(entries)
    return write_xml(root, '<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">\n')


def write_xml(root: Element, doctype: str = "") -> bytes:
    """Without the characters that XML can't hold."""
    ElementTree.indent(root)
    text = _NOT_XML.sub("", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}{text}\n'.encode()


# Each format's writer and media type.
EXPORTS = {
    "jsonl": (to_jsonl, "application/x-ndjson"),
    "csv": (to_csv, "text/csv; charset=utf-8"),
    "tbx": (to_tbx, "application/x-tbx+xml"),
}
