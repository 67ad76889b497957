"""Measuring names against labels."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from mustalah.analysis.analyzer import Analyzer
from mustalah.entities.finder import list_entities
from mustalah.results import ENTITY_TYPES, Entity
from mustalah.text.documents import batches
from mustalah.text.letters import fold
from mustalah.training.entities.labels import OTHER, Example, kind_of

_ALL, _SAME = "all", "one thing"
_ARTICLE = re.compile("^(?:ال|لل)")
# A typed name, or a typed span.
Item = tuple[object, ...]


class NameScore(NamedTuple):
    measure: str
    precision: float
    recall: float
    f1: float
    labelled: int


def evaluate_entities(analyzer: Analyzer, examples: Sequence[Example]) -> list[NameScore]:
    """For each labelled type and for all of them; then for the pairs of found names that are one thing."""
    wanted, found, right = Counter[str](), Counter[str](), Counter[str]()
    documents = batches(example.document for example in examples)
    listed = (list_entities(analyzer.find_names(analyzer.tag(batch))) for batch in documents)
    results = (entities for lists in listed for entities in lists.decode())
    for example, entities in zip(examples, results, strict=True):
        given, ours = _spans(example, entities) if example.labels.names is None else _forms(example, entities)
        given_items, our_items = set[Item]().union(*given), set[Item]().union(*ours)
        for counts, items in ((wanted, given_items), (found, our_items), (right, given_items & our_items)):
            counts.update(str(item[0]) for item in items)
        given_pairs, our_pairs = (set(_pairs(groups, given_items & our_items)) for groups in (given, ours))
        for counts, pairs in ((wanted, given_pairs), (found, our_pairs), (right, given_pairs & our_pairs)):
            counts[_SAME] += len(pairs)
    types = [kind for kind in ENTITY_TYPES if wanted[kind]]
    for counts in (wanted, found, right):
        counts[_ALL] = sum(counts[kind] for kind in types)
    return [
        NameScore(
            name, right[name] / max(found[name], 1), right[name] / total, 2 * right[name] / (found[name] + total), total
        )
        for name in (*types, _ALL, _SAME)
        if (total := wanted[name])
    ]


def _forms(example: Example, entities: Sequence[Entity]) -> tuple[list[set[Item]], list[set[Item]]]:
    """Each thing's distinct names, whatever their marks, hamza seats and articles."""

    def item(kind: str, text: str) -> Item:
        return kind, *(
            _ARTICLE.sub("", word) for word in re.findall(r"\w+", fold(re.sub("[\u064b-\u0652ـ]", "", text)))
        )

    document, names = example.document, [name for name in example.labels.names or () if kind_of(name.type) != OTHER]
    given = [{item(ENTITY_TYPES[kind_of(name.type)], form) for form in name.forms} for name in names]
    return given, [
        {
            item(one.type, text[start:end])
            for text, spans in ((document.text, one.spans), (document.title, one.title_spans))
            for start, end in spans
        }
        for one in entities
    ]


def _spans(example: Example, entities: Sequence[Entity]) -> tuple[list[set[Item]], list[set[Item]]]:
    """Each span, widened to whole words at its start, since labels differ over clitics."""
    text = example.document.text

    def item(kind: str, start: int, end: int) -> set[Item]:
        while start and text[start - 1].isalpha():
            start -= 1
        return {(kind, start, end)}

    labelled = [span for span in example.labels.entities or () if kind_of(span.type) != OTHER]
    given = [item(ENTITY_TYPES[kind_of(span.type)], span.start, span.end) for span in labelled]
    return given, [item(entity.type, *span) for entity in entities for span in entity.spans]


def _pairs(groups: Sequence[set[Item]], among: set[Item]) -> Iterator[frozenset[Item]]:
    return (frozenset(pair) for group in groups for pair in combinations(group & among, 2))
