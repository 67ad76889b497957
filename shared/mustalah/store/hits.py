"""Which stored documents have the terms, topics and sources of a query."""

from collections.abc import Mapping, Sequence, Set
from functools import lru_cache

import numpy as np

from mustalah.columns import Array
from mustalah.store.bodies import identity, storable
from mustalah.store.database import among, objects
from mustalah.store.listing import LabelField
from mustalah.store.occurrences import IS_FIRST
from mustalah.store.renames import keys_by_kind
from mustalah.store.view import View
from mustalah.text.letters import fold


@lru_cache(maxsize=4096)
def label_key(field: str, value: str) -> int:
    """The hash that stands for a topic or a source among a document's keys, whatever its letter case and hamzas."""
    return identity(f"{field}:{fold(' '.join(storable(value).split()))}")


def searchable_documents(view: View, events: range | None = None) -> tuple[Array, Array]:
    """The numbers, in order, and the events of the documents that can be searched: all, or those of some events."""
    wanted = "true" if events is None else f"event >= {events.start} AND event < {events.stop}"
    found = view.columns(f"SELECT doc, event FROM {view.documents} WHERE NOT stale AND {wanted} ORDER BY doc")
    return found["doc"], found["event"]


def find_hits(
    view: View, docs: Array, keys: Sequence[str], labels: Mapping[LabelField, Set[int]]
) -> tuple[Array, Array]:
    """A place in `docs`, which are in order, and a hash, for each of the keys and label keys that a document has."""
    span = f"doc BETWEEN {docs[0]} AND {docs[-1]}"
    hits = [
        view.columns(f"SELECT doc, key FROM {view.occurrences(kind, f'{span} AND {IS_FIRST} AND key IN {among(own)}')}")
        for kind, own in keys_by_kind(keys).items()
    ]
    documents = f"(FROM {view.documents} WHERE {span})"
    for field, wanted in labels.items():
        stored = (value for (value,) in view.rows(f"SELECT DISTINCT {field} FROM {documents}"))
        if named := {value: key for value in stored if (key := label_key(field, value)) in wanted}:
            table = {field: objects(list(named)), "key": np.array(list(named.values()), np.int64)}
            hits.append(view.columns(f"SELECT doc, key FROM {documents} JOIN labels USING ({field})", labels=table))
    having, hashes = (np.concatenate([docs[:0], *(part[name] for part in hits)]) for name in ("doc", "key"))
    inside = np.isin(having, docs)
    return docs.searchsorted(having[inside]), hashes[inside]
