"""A view's stored documents, and the topics and sources that they have."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Literal

from msgspec import Raw

from mustalah.store.bodies import unpack_document
from mustalah.store.commits import StoredDocument
from mustalah.store.database import among
from mustalah.store.jobs import read_bodies, read_results
from mustalah.store.occurrences import term_occurrences
from mustalah.store.times import from_micros
from mustalah.store.view import View

LabelField = Literal["topic", "source"]

_WORDS_PER_READ = 500_000


def latest_documents(view: View, spellings: Sequence[str] | None, start: int, limit: int) -> Iterator[StoredDocument]:
    """A page of the documents, or of those that have a term in one of its keys, the latest first."""
    having = "true" if spellings is None else f"doc IN (SELECT doc FROM {term_occurrences(view, spellings)})"
    page = f"ORDER BY time DESC, version DESC LIMIT {limit:d} OFFSET {start:d}"
    return stored_documents(view, f"{view.documents} WHERE {having} {page}")


def event_documents(view: View, events: Sequence[int]) -> Iterator[StoredDocument]:
    """The documents of some events. Those since replaced or deleted are left out."""
    return stored_documents(view, f"{view.documents} WHERE event IN {among(events)}")


def event_results(view: View, events: Sequence[int]) -> list[tuple[int, bytes]]:
    """Some events in order, with their results as JSON."""
    docs = dict(view.rows(f"SELECT event, doc FROM {view.documents} WHERE event IN {among(events)} ORDER BY event"))
    results = read_results(view.transaction, list(docs.values()))
    return [(event, results[doc]) for event, doc in docs.items()]


def latest_event(view: View) -> int:
    return int(view.rows(f"SELECT coalesce(max(event), 0) FROM {view.documents}")[0][0])


def count_labels(view: View, field: LabelField, limit: int = 2**31) -> dict[str, int]:
    """The number of documents of each topic or source, the commonest first."""
    sql = f"SELECT {field}, count(*) FROM {view.documents} WHERE {field} != '' GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(view.rows(f"{sql} LIMIT {limit:d}"))


def has_stale_documents(view: View) -> bool:
    """Whether any document of the whole corpus has no counts, until it is reindexed."""
    return bool(view.rows(f"SELECT 1 FROM documents WHERE corpus = {view.corpus} AND stale LIMIT 1"))


def filed_topics(view: View) -> dict[str, bool]:
    """Each topic that documents are filed under, and whether all of them were given it."""
    return dict(view.rows(f"SELECT topic, bool_and(labelled) FROM {view.documents} GROUP BY topic"))


def stored_documents(view: View, sql: str) -> Iterator[StoredDocument]:
    """The documents that some SQL picks from the documents table, in its order. Texts are read as they are needed."""
    found = view.rows(f"SELECT doc, words, topic, time, version, event, arrived FROM {sql}")
    reads = (words // _WORDS_PER_READ for words in accumulate(row[1] for row in found))
    for _, group in groupby(zip(reads, found, strict=True), lambda pair: pair[0]):
        rows = {doc: rest for _, (doc, _, *rest) in group}
        bodies, results = read_bodies(view.transaction, list(rows)), read_results(view.transaction, rows)
        for doc, (topic, time, version, event, arrived) in rows.items():
            document, result = unpack_document(bodies[doc]), Raw(results[doc])
            yield StoredDocument(document, result, topic, from_micros(time), version, event, from_micros(arrived))
