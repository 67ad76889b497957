"""Terms as TBX, for translation tools."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from mustalah.answers import Term
from mustalah.xml_files import LANGUAGE, write_tbx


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
