"""The concepts of a SKOS file, with plain or SKOS-XL labels. Published thesauri are large, so files are streamed."""

import io
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree
from msgspec import MsgspecError, Struct, json
from pyoxigraph import BlankNode, Literal, Quad, RdfFormat, parse

from mustalah.errors import InputError
from mustalah.readers.streams import DamagedFileError
from mustalah.vocabulary.entries import MAX_NAME_CHARACTERS, Entry

log = logging.getLogger(__name__)

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_LABEL_KINDS = ("prefLabel", "altLabel", "hiddenLabel")
_LABEL_RANKS = {namespace + kind: rank for namespace in (_SKOS, _XL) for rank, kind in enumerate(_LABEL_KINDS)}
_NOT_CONCEPTS = {_SKOS + kind for kind in ("ConceptScheme", "Collection", "OrderedCollection")}
# Stands before relative IRIs while they are parsed, so that an id doesn't depend on where the file lies.
_BASE = "vocabulary:/"
_LANGUAGES = ("ar", "", "en")
_CHUNK_CHARACTERS = 1 << 20

# A label's language, without its region, and its text.
_Label = tuple[str, str]


def read_skos(lines: Iterable[str], is_xml: bool) -> list[Entry]:
    """An entry's id is its concept's IRI. Its names are those in Arabic, if it has any."""
    thesaurus = _Thesaurus()
    try:
        for quad in _xml_quads(lines) if is_xml else _quads(_Encoded(_chunks(lines)), RdfFormat.TURTLE):
            thesaurus.add(quad)
    except SyntaxError as error:
        raise DamagedFileError(f"not valid {'RDF/XML' if is_xml else 'Turtle'}: {error.msg}") from None
    return thesaurus.entries()


class _NewsCode(Struct, rename="camel"):
    uri: str
    pref_label: dict[str, str] = {}
    broader: list[str] = []
    retired: str | None = None


class _NewsCodes(Struct, rename="camel"):
    concept_set: list[_NewsCode]


def read_newscodes(text: str) -> list[Entry]:
    """IPTC's JSON, which is SKOS under the same names."""
    try:
        concepts = json.decode(text, type=_NewsCodes).concept_set
    except (MsgspecError, RecursionError) as error:
        raise DamagedFileError(f"a vocabulary in JSON must be as IPTC publishes its NewsCodes: {error}") from None
    thesaurus = _Thesaurus()
    for concept in concepts:
        thesaurus.add_concept(concept.uri)
        thesaurus.labels[concept.uri] += [(0, _label(*label)) for label in concept.pref_label.items()]
        thesaurus.broader[concept.uri] += concept.broader
    thesaurus.retired = {concept.uri for concept in concepts if concept.retired}
    return thesaurus.entries()


class _Thesaurus:
    """The statements that entries are made from. A resource is known by its IRI, or by `_:` and a number."""

    def __init__(self) -> None:
        # Each with its place in `_LABEL_KINDS`. A SKOS-XL label is a resource, whose text may come later.
        self.labels: dict[str, list[tuple[int, _Label | str]]] = defaultdict(list)
        self.broader: dict[str, list[str]] = defaultdict(list)
        self.retired: set[str] = set()
        self._forms: dict[str, _Label] = {}
        self._is_concept: dict[str, bool] = {}

    def add_concept(self, iri: str) -> None:
        self._is_concept[iri] = True
        self.labels.setdefault(iri, [])

    def add(self, quad: Quad) -> None:
        predicate, target = quad.predicate.value, quad.object
        if predicate in _LABEL_RANKS:
            label = _label(target.language, target.value) if isinstance(target, Literal) else _name(target)
            self.labels[_name(quad.subject)].append((_LABEL_RANKS[predicate], label))
        elif predicate == _XL + "literalForm" and isinstance(target, Literal):
            self._forms[_name(quad.subject)] = _label(target.language, target.value)
        elif predicate == _SKOS + "broader":
            self.broader[_name(quad.subject)].append(_name(target))
        elif predicate == _SKOS + "narrower":
            self.broader[_name(target)].append(_name(quad.subject))
        elif predicate == _RDF + "type":
            if _name(target) == _SKOS + "Concept":
                self.add_concept(_name(quad.subject))
            elif _name(target) in _NOT_CONCEPTS:
                self._is_concept.setdefault(_name(quad.subject), False)
        elif predicate.endswith(("deprecated", "retired", "status")) and _says_retired(predicate, _name(target)):
            self.retired.add(_name(quad.subject))

    def entries(self) -> list[Entry]:
        current = [iri for iri in self.labels if self._is_concept.get(iri, True) and iri not in self.retired]
        names = {iri: found for iri in current if (found := self._names(iri))}
        if not names:
            raise InputError("the file has no SKOS concept with a label")
        if unnamed := [iri for iri in current if iri in self._is_concept and iri not in names]:
            log.warning("%d concepts have no preferred label and are left out, such as <%s>", len(unnamed), unnamed[0])
        if blank := next((iri for iri in names if iri.startswith("_:")), None):
            raise InputError(f"the concept «{names[blank][0]}» has no IRI to serve as its id")
        return [Entry(iri, label, aliases, self._parents(iri, names)) for iri, (label, *aliases) in names.items()]

    def _names(self, iri: str) -> list[str]:
        """The label, then the aliases in its language, in Arabic or in none."""
        linked = ((rank, self._forms.get(one) if isinstance(one, str) else one) for rank, one in self.labels[iri])
        labels = sorted(((rank, *label) for rank, label in linked if label and label[1]), key=lambda label: label[0])
        spoken = [language for rank, language, _ in labels if rank == 0]
        chosen = next((language for language in (*_LANGUAGES, *sorted(spoken)) if language in spoken), None)
        label = [text for rank, language, text in labels if rank == 0 and language == chosen][:1]
        others = [text for _, language, text in labels if language in (chosen, "ar", "")]
        return label and label + [text for text in others if len(text) <= MAX_NAME_CHARACTERS]

    def _parents(self, iri: str, kept: dict[str, list[str]]) -> list[str]:
        """The nearest broader concepts that are entries."""
        found, seen, waiting = [], {iri}, list(self.broader.get(iri, ()))
        while waiting:
            if (parent := waiting.pop()) not in seen:
                seen.add(parent)
                found += [parent] * (parent in kept)
                waiting += () if parent in kept else self.broader.get(parent, ())
        return sorted(found)


def _says_retired(predicate: str, value: str) -> bool:
    """OWL has a flag for it, IPTC a date, and the European Union's vocabularies a status."""
    if predicate.endswith("status"):
        return value.lower().endswith(("deprecated", "retired"))
    return value not in ("", "false", "0")


def _name(term: Any) -> str:
    return str(term) if isinstance(term, BlankNode) else str(getattr(term, "value", term)).removeprefix(_BASE)


def _label(language: str | None, text: str) -> _Label:
    plain = (language or "").lower().partition("-")[0]
    return "ar" if plain in ("ara", "arb") else plain, " ".join(text.split())


def _quads(source: Any, syntax: RdfFormat) -> Iterator[Quad]:
    # Published files have the odd IRI with a space in it, or an invented language tag.
    return parse(source, syntax, base_iri=_BASE, lenient=True)


def _xml_quads(lines: Iterable[str]) -> Iterator[Quad]:
    """Unlike the RDF parser, libxml2 limits how far entities expand, and says on which line a fault is."""
    options = {"encoding": "utf-8", "resolve_entities": "internal", "no_network": True}
    parser, root = etree.XMLPullParser(("start",), tag=f"{{{_RDF}}}RDF", **options), None
    for number, chunk in enumerate(_chunks(lines)):
        parser.feed(chunk if number else chunk.lstrip())
        root = next((element for _, element in parser.read_events()), root)
        if root is not None and len(root) > 1:
            finished = etree.Element(root.tag, root.attrib, root.nsmap)
            finished.extend(root[:-1])
            yield from _quads(etree.tostring(finished, encoding="utf-8"), RdfFormat.RDF_XML)
    yield from _quads(etree.tostring(parser.close(), encoding="utf-8"), RdfFormat.RDF_XML)


def _chunks(lines: Iterable[str]) -> Iterator[bytes]:
    held, size = [], 0
    for line in lines:
        held.append(line)
        size += len(line)
        if size >= _CHUNK_CHARACTERS:
            yield _utf8(held)
            held, size = [], 0
    yield _utf8(held)


def _utf8(lines: list[str]) -> bytes:
    """Bytes that were not text go back as they came, for the parser to point at."""
    return "".join(lines).encode(errors="surrogateescape")


class _Encoded:
    """Chunks as a file."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._current = chunks, io.BytesIO()

    def read(self, size: int) -> bytes:
        if not (data := self._current.read(size)):
            self._current = io.BytesIO(next(self._chunks, b""))
            data = self._current.read(size)
        return data
