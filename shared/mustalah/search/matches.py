"""Queries over stored documents."""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from mustalah.columns import Array
from mustalah.results import Result
from mustalah.search.matcher import Compiled, Matcher, label_key
from mustalah.store.bodies import unpack_document
from mustalah.store.counts import count
from mustalah.store.database import Columns, among, objects
from mustalah.store.jobs import read_results
from mustalah.store.renames import signed_keys
from mustalah.store.rollups import ROLLED_KINDS
from mustalah.store.rows import FIRST
from mustalah.store.times import from_micros
from mustalah.store.view import View
from mustalah.watchlists.shapes import Match

_FIRST_STRETCH, _GROWTH = 4_096, 4
_TITLE_CHARACTERS, _EXCERPT_CHARACTERS, _LISTED_KEYPHRASES = 300, 240, 5


def find_matches(view: View, query: Compiled, condition: str = "true", column: str = "doc") -> Array:
    """A column of the documents that match, among those that meet an SQL condition."""
    chosen = f"{view.documents} WHERE NOT stale AND {condition}"
    documents = view.columns(f"SELECT doc, event FROM {chosen} ORDER BY doc")
    docs = documents["doc"]
    if not len(docs):
        return docs
    where = f"doc BETWEEN {docs[0]} AND {docs[-1]} AND marks & {FIRST} > 0"
    hits = [
        view.columns(f"SELECT doc, key FROM {view.occurrences(kind, f'{where} AND key IN {among(keys)}')}")
        for kind, keys in zip(ROLLED_KINDS, _keys_by_kind(query), strict=True)
        if len(keys)
    ]
    for field, labels in _labels(view, query, chosen):
        hits.append(view.columns(f"SELECT doc, key FROM (FROM {chosen}) JOIN labels USING ({field})", labels=labels))
    having, keys = (np.concatenate([docs[:0], *(part[name] for part in hits)]) for name in ("doc", "key"))
    inside = np.isin(having, docs)
    _, rows = Matcher([query]).match(len(docs), docs.searchsorted(having[inside]), keys[inside])
    matching: Array = documents[column][rows]
    return matching


def matching_events(view: View, query: Compiled, after: int, through: int, limit: int, latest: bool) -> list[int]:
    """The first, or the latest, matching events in a range. It reads on only until it has enough."""
    found: list[int] = []
    stretch = _FIRST_STRETCH
    while after < through and len(found) < limit:
        low, high = (max(after, through - stretch), through) if latest else (after, min(through, after + stretch))
        matches = find_matches(view, query, f"event > {low:d} AND event <= {high:d}", "event")
        found += sorted(matches.tolist(), reverse=latest)[: limit - len(found)]
        after, through = (after, low) if latest else (high, through)
        stretch *= _GROWTH
    return found


def find_unseen(view: View, query: Compiled) -> list[str]:
    """The conditions that no document meets: a slip of the keyboard, a verb, or something yet to come."""
    counted = (count(view, kind, keys).keys for kind, keys in zip(ROLLED_KINDS, _keys_by_kind(query), strict=True))
    labelled = (labels["key"] for _, labels in _labels(view, query, view.documents))
    seen = set(np.concatenate([*counted, *labelled]).tolist())
    return [str(condition) for condition, hashes in query.hashes.items() if seen.isdisjoint(hashes.tolist())]


def event_results(view: View, events: Sequence[int]) -> list[tuple[int, bytes]]:
    """Some events in order, with their results as JSON."""
    docs = dict(view.rows(f"SELECT event, doc FROM {view.documents} WHERE event IN {among(events)} ORDER BY event"))
    results = read_results(view.transaction, list(docs.values()))
    return [(event, results[doc]) for event, doc in docs.items()]


def describe_events(view: View, events: Sequence[int]) -> dict[int, Match]:
    """The documents of some events, in short. Those since replaced or deleted are left out."""
    rows = view.rows(f"SELECT event, doc, topic, time, arrived FROM {view.documents} WHERE event IN {among(events)}")
    docs = [row[1] for row in rows]
    span = f"doc BETWEEN {min(docs, default=0)} AND {max(docs, default=0)}"
    bodies = dict(view.rows(f"SELECT doc, body FROM bodies WHERE {span} AND doc IN {among(docs)}"))
    results = read_results(view.transaction, docs)
    described = {}
    for event, doc, topic, time, arrived in rows:
        document, result = unpack_document(bodies[doc]), msgspec.json.decode(results[doc], type=Result)
        described[event] = Match(
            document.id, _shorten(document.title, _TITLE_CHARACTERS), _shorten(document.text, _EXCERPT_CHARACTERS),
            document.url, document.source, topic, from_micros(time), from_micros(arrived),
            [keyphrase.text for keyphrase in result.keyphrases[:_LISTED_KEYPHRASES]],
        )  # fmt: skip
    return described


def _keys_by_kind(query: Compiled) -> tuple[Array, Array]:
    """Its phrases and its words."""
    keys = {key for keys in query.terms.values() for key in keys}
    return signed_keys([key for key in keys if " " in key]), signed_keys([key for key in keys if " " not in key])


def _labels(view: View, query: Compiled, documents: str) -> Iterator[tuple[str, Columns]]:
    """For topics and for sources, the stored values that the query names, with their keys."""
    for field in ("topic", "source"):
        if wanted := {int(hashes[0]) for condition, hashes in query.hashes.items() if condition.field == field}:
            stored = (value for (value,) in view.rows(f"SELECT DISTINCT {field} FROM {documents}"))
            if keys := {value: key for value in stored if (key := label_key(field, value)) in wanted}:
                yield field, {field: objects(list(keys)), "key": np.array(list(keys.values()), np.int64)}


def _shorten(text: str, characters: int) -> str:
    head = " ".join(text[: 4 * characters].split())
    if len(head) <= characters and len(text) <= 4 * characters:
        return head
    return f"{head[:characters].rpartition(' ')[0] or head[:characters]}…"
