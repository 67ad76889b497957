"""Which documents meet which queries, and where. Searches, event streams and arrivals all decide it here."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, ranges
from mustalah.glossary.aliases import Aliases
from mustalah.search import loops
from mustalah.search.patterns import Pattern, WordPattern, find_pattern
from mustalah.search.queries import LABEL_FIELDS, And, Condition, Near, Not, Query, conditions, parse
from mustalah.store.commits import Postings
from mustalah.store.hits import WantedKeys
from mustalah.store.word_keys import ALA_KEY, word_keys

_COMMONEST_WORDS = "في من إلى أن عن مع ما لا لم التي الذي هذا هذه بين بعد قد كان"


class CompiledQuery(NamedTuple):
    """A query, with what meets each of its conditions."""

    query: Query
    patterns: Mapping[Condition, Pattern]


class Spans(NamedTuple):
    """Runs of words. Those of group `g` are from `bounds[g]` on. A start is a document's row, over a position."""

    bounds: Array
    starts: Array
    lengths: Array

    def distinct_rows(self, groups: Sequence[int]) -> Array:
        """The row of each place where a span of some groups starts."""
        starts = np.sort(
            np.concatenate([self.starts[:0], *(self.starts[self._of(group)] for group in groups)]), kind="stable"
        )
        return np.asarray(starts[np.diff(starts, prepend=-1) > 0] // loops.ROW)

    def within(self, group: int, is_wanted: Array) -> tuple[Array, Array, Array]:
        """The row, position and length of a group's spans in some rows."""
        starts, lengths = self.starts[self._of(group)], self.lengths[self._of(group)]
        (wanted,) = np.nonzero(is_wanted[starts // loops.ROW])
        return *np.divmod(starts[wanted], loops.ROW), lengths[wanted]

    def _of(self, group: int) -> slice:
        return slice(self.bounds[group], self.bounds[group + 1])


@cache
def _commonest_keys() -> frozenset[int]:
    return frozenset([ALA_KEY, *word_keys(_COMMONEST_WORDS.split())])


def compile_query(text: str, aliases: Aliases, boilerplate: bool = False) -> CompiledQuery:
    query = parse(text)
    return CompiledQuery(query, {one: find_pattern(one, aliases, boilerplate) for one, _ in conditions(query)})


def compile_term(text: str, aliases: Aliases) -> CompiledQuery:
    """A query for some words as they are given, with no operators."""
    condition = Condition("term", text)
    return CompiledQuery(condition, {condition: find_pattern(condition, aliases, boilerplate=False)})


class Matcher:
    """Matches many queries at once. What they have in common is found once.

    The spans of each pattern are a group, and so are those of each NEAR. `shown[q]` lists the groups of words that
    count for query `q`, not against it.
    """

    def __init__(self, queries: Sequence[CompiledQuery]) -> None:
        self._groups: dict[Pattern | tuple[int, int, int], int] = {}
        self._program: list[int] = []
        self.shown: list[list[int]] = []
        for compiled in queries:
            self.shown.append([])
            self._add(compiled.query, compiled.patterns, negated=False)
            self._program.append(loops.END)
        self._steps = np.array(self._program, np.int64)
        # The group of each query, where that is one condition.
        self.roots: list[int] = self._steps[np.flatnonzero(self._steps == loops.END) - 1].tolist()

        words: dict[WordPattern, int] = {}
        patterns = [() if isinstance(group, tuple) else group for group in self._groups]
        runs = [[words.setdefault(word, len(words)) for word in run] for pattern in patterns for run in pattern]
        self._run_words = np.array([word for run in runs for word in run], np.int64)
        self._run_bounds, self._group_runs = (np.cumsum([0, *map(len, lists)]) for lists in (runs, patterns))
        nears = [group if isinstance(group, tuple) else (-1, -1, -1) for group in self._groups]
        self._nears = np.array(nears, np.int64).reshape(-1, 3)
        self._sides = np.unique(self._nears[self._nears[:, 0] >= 0, :2])

        # The keys are cut into stretches, within which the same rows of `_keys` apply.
        keys = np.array([(*one, number) for word, number in words.items() for one in word], np.int64).reshape(-1, 5)
        self._edges = np.unique(np.append(keys[:, 0], keys[:, 1] + 1))
        stretches, rows = ranges(*(self._edges.searchsorted(edge, "right") for edge in (keys[:, 0], keys[:, 1] + 1)))
        order = stretches.argsort()
        self._key_bounds = stretches[order].searchsorted(np.arange(len(self._edges) + 2))
        self._keys, self._words = np.ascontiguousarray(keys[rows[order], 2:]), len(words)

    @cached_property
    def wanted(self) -> WantedKeys:
        """The keys whose postings it needs. A function word in a phrase is needed only beside its other words."""
        exact: set[int] = set()
        beside, anchors, wide = set[int](), set[int](), set[tuple[int, int]]()
        for run in (run for group in self._groups if not isinstance(group, tuple) for run in group):
            words = [{one.first for one in word if one.first == one.last} for word in run]
            wide.update(one[:2] for word in run for one in word if one.first < one.last)
            whole = (keys for keys, word in zip(words, run, strict=True) if all(one.first == one.last for one in word))
            anchor = next((keys for keys in whole if keys.isdisjoint(_commonest_keys())), set())
            common = set().union(*words) & _commonest_keys() if anchor else set()
            exact.update(set().union(*words) - common)
            beside, anchors = beside | common, anchors | anchor if common else anchors
        # The ranges of two prefixes are apart, or one holds the other.
        ranges = [one for one in wide if not any(a <= one[0] and one[1] <= b and (a, b) != one for a, b in wide)]
        return WantedKeys(exact, ranges, beside - exact, anchors)

    def match(self, size: int, postings: Postings) -> tuple[Array, Array]:
        """Each match's query and document, of `size` documents."""
        return self.decide(size, self.find_spans(postings))

    def find_spans(self, postings: Postings) -> Spans:
        given = postings.rows, postings.keys, postings.spots, self._edges, self._key_bounds, self._keys
        bounds = np.zeros(self._words + 1, np.int64)
        stretches = np.empty(len(postings.keys), np.int32)
        loops.place_words(*given, stretches, np.full(self._words, -1), bounds[1:], bounds[:0], False)
        places = np.empty(np.cumsum(bounds, out=bounds)[-1], np.int64)
        loops.place_words(*given, stretches, np.full(self._words, -1), bounds[:-1].copy(), places, True)

        room = np.minimum.reduceat(np.diff(bounds)[self._run_words], self._run_bounds[:-1]).sum() if len(places) else 0
        ends, starts, lengths = np.zeros(len(self._run_bounds), np.int64), *np.empty((2, room), np.int64)
        cursors = np.empty(np.diff(self._run_bounds).max(initial=0), np.int64)
        loops.find_runs(bounds, places, self._run_bounds, self._run_words, cursors, ends, starts, lengths)
        spans = Spans(ends[self._group_runs], starts[: ends[-1]], lengths[: ends[-1]])
        return self._with_nears(spans) if len(self._sides) else spans

    def decide(self, size: int, spans: Spans) -> tuple[Array, Array]:
        width = (size + 63) // 64
        bits, stack, answers = (
            np.zeros((rows, width), np.uint64) for rows in (len(self._groups), loops.DEPTH, len(self.shown))
        )
        loops.evaluate(spans.bounds, spans.starts, self._steps, bits, stack, answers)
        (some,) = np.nonzero(answers.any(axis=1))
        found = np.unpackbits(answers[some].view(np.uint8), axis=1, count=size, bitorder="little").view(np.bool_)
        queries, documents = np.divmod(np.flatnonzero(found), max(size, 1))
        return some[queries], documents

    def _with_nears(self, spans: Spans) -> Spans:
        order, sizes = np.arange(len(spans.starts)), np.diff(spans.bounds)
        sides, owners = ranges(*(spans.bounds[self._sides + step] for step in (0, 1)))
        order[sides] = sides[np.lexsort((spans.starts[sides], owners))]
        room = len(order) + sizes[self._nears[self._nears[:, 0] >= 0, :2]].sum()
        bounds, (starts, lengths) = np.zeros_like(spans.bounds), np.empty((2, room), np.int64)
        given = spans.bounds, spans.starts[order], spans.lengths[order], int(spans.lengths.max(initial=1))
        loops.add_nears(*given, self._nears, bounds, starts, lengths)
        return Spans(bounds, starts[: bounds[-1]], lengths[: bounds[-1]])

    def _add(self, query: Query, patterns: Mapping[Condition, Pattern], negated: bool) -> None:
        """Append a query's steps, each operator after its operands."""
        if isinstance(query, Condition | Near):
            self._program.append(self._group(query, patterns))
            if not negated and not (isinstance(query, Condition) and query.field in LABEL_FIELDS):
                self.shown[-1].append(self._program[-1])
        elif isinstance(query, Not):
            self._add(query.part, patterns, not negated)
            self._program.append(loops.NOT)
        else:
            for number, part in enumerate(query.parts):
                self._add(part, patterns, negated)
                self._program += [loops.AND if isinstance(query, And) else loops.OR] * bool(number)

    def _group(self, query: Condition | Near, patterns: Mapping[Condition, Pattern]) -> int:
        def number(group: Pattern | tuple[int, int, int]) -> int:
            return self._groups.setdefault(group, len(self._groups))

        if isinstance(query, Condition):
            return number(patterns[query])
        left, right = (
            number(frozenset().union(*map(patterns.__getitem__, side))) for side in (query.left, query.right)
        )
        return number((left, right, query.distance))
