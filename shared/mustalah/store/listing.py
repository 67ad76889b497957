"""A view's stored documents, and the topics and sources that they have."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Literal

import numpy as np
from msgspec import Raw

from mustalah.columns import Array
from mustalah.store.bodies import unpack_document
from mustalah.store.commits import StoredDocument
from mustalah.store.database import Columns, among
from mustalah.store.jobs import read_bodies, read_results
from mustalah.store.occurrences import term_occurrences
from mustalah.store.selection import Selection
from mustalah.store.stories import story_id
from mustalah.store.times import from_micros
from mustalah.store.view import View

LabelField = Literal["topic", "source"]

_WORDS_PER_READ, _EXPORTED_AT_ONCE = 500_000, 5_000


def having_term(view: View, spellings: Sequence[str]) -> View:
    """The documents that have a term in one of its keys."""
    return view.of(view.selection, view.columns(f"SELECT DISTINCT doc FROM {term_occurrences(view, spellings)}")["doc"])


def latest_words(view: View, words: int) -> View:
    """The view, or if it has more words than that, its latest documents that have about so many."""
    documents, total = view.size
    if total <= words:
        return view
    return view.of(view.selection, latest_documents(view, 0, documents * words // total + 1))


def count_documents(view: View) -> int:
    if view.chosen is None and (matching := view.selection.matching) and view.selection == Selection(matching=matching):
        return len(matching.docs)
    return int(view.rows(f"SELECT count(*) FROM {view.documents}")[0][0])


def latest_documents(view: View, start: int, limit: int, by_arrival: bool = False) -> Array:
    """The numbers of a page of the documents, the latest first. One dated ahead takes the place of its arrival."""
    order = "arrived" if by_arrival else "least(time, arrived)"
    page = f"ORDER BY {order} DESC, time DESC, version DESC LIMIT {limit:d} OFFSET {start:d}"
    return view.columns(f"SELECT doc FROM {view.documents} {page}")["doc"]


def best_documents(view: View, docs: Array, scores: Array, start: int, limit: int) -> Columns:
    """The `doc` and `score` of a page of the documents, the highest score first, and then the latest."""
    page = f"ORDER BY score DESC, time DESC, version DESC LIMIT {limit:d} OFFSET {start:d}"
    sql = f"SELECT doc, score FROM {view.documents} JOIN scores USING (doc) {page}"
    return view.columns(sql, scores={"doc": docs, "score": scores})


def numbered_documents(view: View, docs: Array) -> Iterator[StoredDocument]:
    """Some documents, in the order given."""
    sql = (
        f"(FROM documents WHERE corpus = {view.corpus} AND doc IN {among(docs)}) JOIN places USING (doc) ORDER BY place"
    )
    return stored_documents(view, sql, places={"doc": docs, "place": np.arange(len(docs))})


def exported_documents(view: View) -> Iterator[bytes]:
    """Every document as a line of JSON, in the order in which they were stored."""
    docs = view.columns(f"SELECT doc FROM {view.documents} ORDER BY doc")["doc"]
    for start in range(0, len(docs), _EXPORTED_AT_ONCE):
        for stored in numbered_documents(view, docs[start : start + _EXPORTED_AT_ONCE]):
            yield bytes(stored.to_export()) + b"\n"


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


def stored_documents(view: View, sql: str, **tables: Columns) -> Iterator[StoredDocument]:
    """The documents that some SQL picks from the documents table, in its order. Texts are read as they are needed."""
    found = view.rows(f"SELECT doc, words, topic, time, version, event, arrived, story FROM {sql}", **tables)
    reads = (words // _WORDS_PER_READ for words in accumulate(row[1] for row in found))
    for _, group in groupby(zip(reads, found, strict=True), lambda pair: pair[0]):
        rows = {doc: rest for _, (doc, _, *rest) in group}
        bodies, results = read_bodies(view.transaction, list(rows)), read_results(view.transaction, rows)
        for doc, (topic, time, version, event, arrived, story) in rows.items():
            document, result = unpack_document(bodies[doc]), Raw(results[doc])
            history = from_micros(time), version, event, from_micros(arrived)
            yield StoredDocument(document, result, topic, *history, story_id(story))


def document_results(view: View, docs: Iterable[int]) -> dict[int, bytes]:
    """Some documents' results, as JSON."""
    return read_results(view.transaction, docs)
