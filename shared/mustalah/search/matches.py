"""Queries over stored documents."""

from collections.abc import Iterator, Sequence

import numpy as np

from mustalah.columns import Array
from mustalah.glossary.editing import read_glossary
from mustalah.search.matcher import CompiledQuery, Matcher, Spans, compile_query
from mustalah.store.hits import read_postings, searchable_documents
from mustalah.store.store import Store
from mustalah.store.view import View

_FIRST_STRETCH, _GROWTH = 4_096, 4


class StoredMatches:
    """What some queries find in a view's documents, or in those of some events. A row is a place in `docs`."""

    def __init__(
        self, view: View, queries: Sequence[CompiledQuery], events: range | Sequence[int] | None = None
    ) -> None:
        found = searchable_documents(view, events)
        self.view, self.matcher, self.queries = view, Matcher(queries), queries
        self.docs, self.events, self.words = found["doc"], found["event"], found["words"]
        self._whole: Spans | None = None

    def rows(self) -> Array:
        """The rows that match, query by query."""
        return self.pairs()[1]

    def pairs(self) -> tuple[Array, Array]:
        """Each match's query and row."""
        queries, rows = [self.docs[:0]], [self.docs[:0]]
        for part, spans in self._parts():
            found = self.matcher.decide(part.stop - part.start, spans)
            queries.append(found[0])
            rows.append(part.start + found[1])
        return np.concatenate(queries), np.concatenate(rows)

    def count(self, groups: Sequence[int]) -> Array:
        """How many spans of some of the matcher's groups each row has. Those that start together count once."""
        counts = np.zeros(len(self.docs), np.int64)
        for part, spans in self._parts():
            counts[part] = np.bincount(spans.distinct_rows(groups), minlength=part.stop - part.start)
        return counts

    def spans(self, query: int, docs: Sequence[int]) -> list[list[tuple[int, int, int]]]:
        """For each of some documents: the position, length and group of each span that counts for a query."""
        found: dict[int, list[tuple[int, int, int]]] = {doc: [] for doc in docs}
        is_wanted = np.isin(self.docs, docs, kind="table" if len(docs) else None)
        for part, spans in self._parts():
            for group in self.matcher.shown[query]:
                rows, positions, lengths = spans.within(group, is_wanted[part])
                for doc, *span in zip(
                    self.docs[part][rows].tolist(), positions.tolist(), lengths.tolist(), strict=True
                ):
                    found[doc].append((span[0], span[1], group))
        return [sorted(found[doc]) for doc in docs]

    def _parts(self) -> Iterator[tuple[slice, Spans]]:
        """The spans are kept, unless they are so many that they come in parts."""
        if self._whole is not None:
            yield slice(0, len(self.docs)), self._whole
            return
        for part, postings in read_postings(self.view, self.docs, self.matcher.wanted):
            spans = self.matcher.find_spans(postings)
            self._whole = spans if part.stop - part.start == len(self.docs) else None
            yield part, spans


def compile_for(store: Store, corpus: str, query: str, boilerplate: bool = False) -> CompiledQuery:
    """A query, with the corpus's merged spellings as they are now."""
    return compile_query(query, read_glossary(store, corpus).aliases, boilerplate)


def matching_events(view: View, query: CompiledQuery, after: int, through: int, limit: int, latest: bool) -> list[int]:
    """The first, or the latest, matching events in a range. It reads on only until it has enough."""
    found: list[int] = []
    stretch = _FIRST_STRETCH
    while after < through and len(found) < limit:
        low, high = (max(after, through - stretch), through) if latest else (after, min(through, after + stretch))
        matches = StoredMatches(view, [query], range(low + 1, high + 1))
        found += sorted(matches.events[matches.rows()].tolist(), reverse=latest)[: limit - len(found)]
        after, through = (after, low) if latest else (high, through)
        stretch *= _GROWTH
    return found


def find_unseen(view: View, query: CompiledQuery) -> list[str]:
    """The conditions that no document meets: a typing error, or something yet to come."""
    matches = StoredMatches(view, [CompiledQuery(condition, query.patterns) for condition in query.patterns])
    groups = matches.matcher.roots
    return [
        str(condition)
        for condition, group in zip(query.patterns, groups, strict=True)
        if not matches.count([group]).any()
    ]
