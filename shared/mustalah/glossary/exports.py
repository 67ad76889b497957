"""A glossary as TBX for translation tools, as CSV for Excel, and as synonyms for Solr and Elasticsearch."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from mustalah.glossary.shapes import GlossaryEntry
from mustalah.spreadsheet import csv_lines
from mustalah.xml_files import LANGUAGE, write_tbx

_TBX_STATUSES = {"approved": "preferredTerm-admn-sts", "rejected": "deprecatedTerm-admn-sts"}
_SYNONYM_SYNTAX = re.compile(r"[\\,=#]")


def to_csv(entries: Sequence[GlossaryEntry]) -> bytes:
    rows = ((entry.text, entry.key, entry.status, "؛ ".join(entry.aliases), entry.definition) for entry in entries)
    return "".join(csv_lines(GlossaryEntry.__struct_fields__[:5], rows)).encode()


def to_tbx(entries: Sequence[GlossaryEntry]) -> bytes:
    """One concept for each entry. The aliases of an approved term are its admitted terms."""
    concepts = []
    for number, entry in enumerate(entries, 1):
        concepts.append(concept := Element("termEntry", id=f"term-{number}"))
        if entry.definition:
            SubElement(concept, "descrip", type="definition").text = entry.definition
        languages = SubElement(concept, "langSet", {LANGUAGE: "ar"})
        for text in (entry.text, *entry.aliases):
            group = SubElement(languages, "tig")
            SubElement(group, "term").text = text
            is_admitted = entry.status == "approved" and text != entry.text
            if status := "admittedTerm-admn-sts" if is_admitted else _TBX_STATUSES.get(entry.status):
                SubElement(group, "termNote", type="administrativeStatus").text = status
    return write_tbx(concepts, "A glossary kept with Mustalah")


def to_synonyms(entries: Sequence[GlossaryEntry]) -> bytes:
    """A line of equivalent spellings for each merged term."""
    lines = ["# Equivalent spellings, the preferred first."]
    for entry in entries:
        if entry.aliases:
            lines.append(", ".join(_SYNONYM_SYNTAX.sub(r"\\\g<0>", text) for text in (entry.text, *entry.aliases)))
    return "".join(f"{line}\n" for line in lines).encode()


# Each format's writer, media type and file name.
GLOSSARY_EXPORTS = {
    "csv": (to_csv, "text/csv; charset=utf-8", "glossary.csv"),
    "tbx": (to_tbx, "application/x-tbx+xml", "glossary.tbx"),
    "synonyms": (to_synonyms, "text/plain; charset=utf-8", "synonyms.txt"),
}
