"""Entries as TBX (ISO 30042), which translation tools exchange."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from mustalah.errors import InputError
from mustalah.glossary.shapes import GlossaryEntry, Status
from mustalah.readers.streams import Content
from mustalah.readers.xml_stream import attribute, file_elements, local_name
from mustalah.xml_files import LANGUAGE, write_xml

_DEPRECATED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def to_tbx(
    entries: Sequence[GlossaryEntry], origin: str = "A glossary kept with Mustalah", remarks: Sequence[str] = ()
) -> bytes:
    """The edition of 2008, which most tools read: a concept for each entry, with a `langSet` for each language.

    `remarks` has a note for each entry's preferred term.
    """
    root = Element("martif", {"type": "TBX", LANGUAGE: "ar"})
    description = SubElement(SubElement(root, "martifHeader"), "fileDesc")
    SubElement(SubElement(description, "sourceDesc"), "p").text = origin
    body = SubElement(SubElement(root, "text"), "body")
    for number, (entry, remark) in enumerate(zip_longest(entries, remarks), 1):
        _describe(SubElement(body, "termEntry", id=f"term-{number}"), entry, remark)
    return write_xml(root, '<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">\n')


def _describe(concept: Element, entry: GlossaryEntry, remark: str | None) -> None:
    """The order is the standard's: a concept's details before its languages, and a term's notes before its details."""
    _add(concept, "descrip", entry.subject, type="subjectField")
    _add(concept, "descrip", entry.definition, type="definition")
    _add(concept, "note", entry.note)
    preferred, *admitted = _add_language(concept, "ar", [entry.text, *entry.aliases])
    for group in (preferred, *admitted):
        if entry.status == "undecided":
            _add(group, "termNote", "unprocessed", type="processStatus")
        else:
            status = "deprecated" if entry.status == "rejected" else "preferred" if group is preferred else "admitted"
            _add(group, "termNote", f"{status}Term-admn-sts", type="administrativeStatus")
    cited = SubElement(preferred, "descripGrp") if entry.context else preferred
    _add(cited, "descrip", entry.context, type="context")
    _add(cited, "admin", entry.source, type="source")
    _add(preferred, "note", remark)
    for language, terms in entry.equivalents.items():
        _add_language(concept, language, terms)


def _add_language(concept: Element, language: str, terms: Sequence[str]) -> list[Element]:
    section = SubElement(concept, "langSet", {LANGUAGE: language})
    for term in terms:
        _add(SubElement(section, "tig"), "term", term)
    return list(section)


def _add(parent: Element, name: str, text: str | None, **attributes: str) -> None:
    if text:
        SubElement(parent, name, attributes).text = text


def read_tbx(content: Content, warn: Callable[[str], None]) -> Iterator[tuple[str, GlossaryEntry]]:
    """The place and entry of each concept that has an Arabic term, in the edition of 2008 or of 2019."""
    number = skipped = 0
    for number, concept in enumerate(file_elements(content, "termEntry", "conceptEntry"), 1):
        entries = _entries(concept)
        skipped += not entries
        yield from ((f"concept {number}", entry) for entry in entries)
    if skipped and skipped == number:
        raise InputError('no concept has an Arabic term, under xml:lang="ar"')
    if skipped:
        warn(f"{content.name}: {skipped:,} of {number:,} concepts have no Arabic term, and were left out")


def _entries(concept: Any) -> list[GlossaryEntry]:
    """A concept's entry, and a rejected one for each deprecated term that it has beside accepted ones."""
    arabic: list[tuple[str, str]] = []
    equivalents: dict[str, list[str]] = {}
    sections = list(concept.iter("{*}langSet", "{*}langSec"))
    for section in sections:
        terms = [(" ".join(_text(term).split()), _statuses(term)) for term in section.iter("{*}term") if _text(term)]
        terms.sort(key=lambda term: "preferred" not in term[1])
        if _is_arabic(section):
            arabic += terms
        elif usable := [text for text, statuses in terms if _status(statuses) != "rejected"]:
            equivalents.setdefault(attribute(section, "lang").replace("_", "-") or "en", []).extend(usable)
    if not arabic:
        return []
    kept = [term for term in arabic if _status(term[1]) != "rejected"] or arabic
    own = [node for child in concept if child not in sections for node in child.iter("{*}*")]
    own += [node for section in sections if _is_arabic(section) for node in section.iter("{*}*")]
    foreign = [node for section in sections if not _is_arabic(section) for node in section.iter("{*}*")]

    def detail(kind: str, nodes: Sequence[Any]) -> str:
        texts = (_text(node) for node in nodes if (node.get("type") or local_name(node)).lower() == kind)
        return "\n".join(dict.fromkeys(filter(None, texts)))

    entry = GlossaryEntry(
        kept[0][0], "", _status(kept[0][1]), [text for text, _ in kept[1:]],
        definition=detail("definition", own) or detail("definition", foreign), equivalents=equivalents,
        context=detail("context", own), source=detail("source", own), subject=detail("subjectfield", own),
        note=detail("note", own + foreign),
    )  # fmt: skip
    return [entry, *(GlossaryEntry(term[0], status="rejected") for term in arabic if term not in kept)]


def _is_arabic(section: Any) -> bool:
    return attribute(section, "lang").lower().replace("_", "-").split("-")[0] in ("ar", "ara", "arb")


def _statuses(term: Any) -> str:
    """Tools name the field differently: administrativeStatus, normativeAuthorization, Status."""
    notes = term.getparent().iter("{*}termNote", "{*}descrip", "{*}administrativeStatus")
    kinds = ((note, (note.get("type") or local_name(note)).lower()) for note in notes)
    return "".join("".join(_text(note).lower().split()) for note, kind in kinds if "status" in kind or "norm" in kind)


def _status(statuses: str) -> Status:
    if any(word in statuses for word in _DEPRECATED):
        return "rejected"
    return "undecided" if "unprocessed" in statuses else "approved"


def _text(element: Any) -> str:
    return "".join(element.itertext()).strip()
