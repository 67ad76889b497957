"""Queries over stored documents."""

from mustalah.columns import Array
from mustalah.glossary.editing import read_glossary
from mustalah.search.matcher import CompiledQuery, Matcher, compile_query
from mustalah.store.counts import count_keys
from mustalah.store.hits import find_hits, label_key, searchable_documents
from mustalah.store.listing import count_labels
from mustalah.store.renames import signed_keys
from mustalah.store.store import Store
from mustalah.store.view import View

_FIRST_STRETCH, _GROWTH = 4_096, 4


def compile_for(store: Store, corpus: str, query: str) -> CompiledQuery:
    """A query, with the corpus's merged spellings as they are now."""
    return compile_query(query, read_glossary(store, corpus).aliases)


def find_matches(view: View, query: CompiledQuery) -> Array:
    """The numbers of the documents that match."""
    docs, _ = searchable_documents(view)
    matching: Array = docs[_matching_rows(view, query, docs)]
    return matching


def matching_events(view: View, query: CompiledQuery, after: int, through: int, limit: int, latest: bool) -> list[int]:
    """The first, or the latest, matching events in a range. It reads on only until it has enough."""
    found: list[int] = []
    stretch = _FIRST_STRETCH
    while after < through and len(found) < limit:
        low, high = (max(after, through - stretch), through) if latest else (after, min(through, after + stretch))
        docs, events = searchable_documents(view, range(low + 1, high + 1))
        found += sorted(events[_matching_rows(view, query, docs)].tolist(), reverse=latest)[: limit - len(found)]
        after, through = (after, low) if latest else (high, through)
        stretch *= _GROWTH
    return found


def find_unseen(view: View, query: CompiledQuery) -> list[str]:
    """The conditions that no document meets: a typing error, a verb, or something yet to come."""
    seen = set(signed_keys(query.keys)[count_keys(view, query.keys) > 0].tolist())
    seen |= {label_key(field, value) for field in query.labels for value in count_labels(view, field)}
    return [str(condition) for condition, hashes in query.hashes.items() if seen.isdisjoint(hashes.tolist())]


def _matching_rows(view: View, query: CompiledQuery, docs: Array) -> Array:
    """The places in `docs` of those that match."""
    return Matcher([query]).match(len(docs), *find_hits(view, docs, query.keys, query.labels))[1] if len(docs) else docs
