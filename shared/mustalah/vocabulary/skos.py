"""The concepts of a SKOS file, with plain or SKOS-XL labels."""

from collections import defaultdict

from lxml import etree
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from mustalah.errors import InputError
from mustalah.vocabulary.entries import Entry

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
_NOT_CONCEPTS = {NamedNode(_SKOS + kind) for kind in ("ConceptScheme", "Collection", "OrderedCollection")}
# Stands before relative IRIs while they are parsed, so that an id doesn't depend on where the file lies.
_BASE = "vocabulary:/"
_LANGUAGES = ("ar", "", "en")

# The objects of each subject and predicate.
_Graph = dict[object, dict[str, list[object]]]


def read_skos(text: str, is_xml: bool) -> list[Entry]:
    """An entry's id is its concept's IRI. Its names are those in Arabic, if it has any."""
    graph = _parse(text, is_xml)
    entries = []
    for subject, facts in graph.items():
        kinds, preferred = facts.get(_TYPE, []), _labels(graph, facts, "prefLabel")
        is_concept = NamedNode(_SKOS + "Concept") in kinds or (preferred and _NOT_CONCEPTS.isdisjoint(kinds))
        is_retired = any(
            isinstance(flag, Literal) and flag.value in ("true", "1") for flag in facts.get(_DEPRECATED, [])
        )
        if not is_concept or is_retired:
            continue
        labels = preferred + _labels(graph, facts, "altLabel") + _labels(graph, facts, "hiddenLabel")
        spoken = [language for language, _ in preferred]
        chosen = next((language for language in (*_LANGUAGES, *sorted(spoken)) if language in spoken), None)
        label = next((name for language, name in preferred if language == chosen), "")
        if not isinstance(subject, NamedNode):
            raise InputError(f"the concept «{label}» has no IRI to serve as its id")
        aliases = [name for language, name in labels if language in (chosen, "ar", "")]
        entries.append(Entry(subject.value.removeprefix(_BASE), label, aliases))
    if not entries:
        raise InputError("the file has no SKOS concept")
    return entries


def _parse(text: str, is_xml: bool) -> _Graph:
    graph: _Graph = defaultdict(lambda: defaultdict(list))
    try:
        if is_xml:
            # Unlike the RDF parser, libxml2 limits how far entities expand, and says on which line a fault is.
            parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", no_network=True)
            text = etree.tostring(etree.fromstring(text.lstrip().encode(), parser), encoding="unicode")
        for quad in parse(text, RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE, base_iri=_BASE):
            graph[quad.subject][quad.predicate.value].append(quad.object)
    except SyntaxError as error:
        raise InputError(f"not valid {'RDF/XML' if is_xml else 'Turtle'}: {error.msg}") from None
    return dict(graph)


def _labels(graph: _Graph, facts: dict[str, list[object]], kind: str) -> list[tuple[str, str]]:
    """Each label's language, without its region, and its text."""
    nodes = [node for node in facts.get(_XL + kind, []) if isinstance(node, NamedNode | BlankNode)]
    extended = [form for node in nodes for form in graph.get(node, {}).get(_XL + "literalForm", [])]
    return [
        ((label.language or "").partition("-")[0], " ".join(label.value.split()))
        for label in facts.get(_SKOS + kind, []) + extended
        if isinstance(label, Literal)
    ]
