"""Reading the word index, and keeping it quick to read.

A commit appends to `new_postings`, which a search scans. Once there are many, they move to `postings` as one run sorted
by key, in which zone maps lead to a key's rows. A run keeps those of removed documents for a while: see `purging.py`.
"""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Ints
from mustalah.compiled import kernel
from mustalah.store.commits import Postings
from mustalah.store.database import Transaction, among
from mustalah.store.view import View

# A search pays for each run and for each new posting. This many cost about the same at half a million articles.
RUN_POSTINGS = 10_000_000


class WantedKeys(NamedTuple):
    """`ranges` have a first and a last key. `beside` are needed only in the documents that have one of `anchors`."""

    exact: Set[int]
    ranges: Sequence[tuple[int, int]]
    beside: Set[int]
    anchors: Set[int]


_POSTINGS_AT_ONCE = 12_000_000
# More keys than this are quicker to find in one scan than in one look-up each.
_MOST_LOOK_UPS = 150
_FEW_DOCUMENTS, _FEW_RANGES = 1_000, 4
_DOCUMENT = 1 << 31  # Above any spot.


def searchable_documents(view: View, events: range | Sequence[int] | None = None) -> dict[str, Array]:
    """The `doc`, in order, `event` and `words` of the indexed documents, or of those of a range of events.

    Those of a list of events have matched already, so they may be waiting for a reindex.
    """
    if isinstance(events, range):
        wanted = f"NOT stale AND event >= {events.start} AND event < {events.stop}"
    else:
        wanted = "NOT stale" if events is None else f"event IN {among(events)}"
    found = view.columns(f"SELECT doc, event, words FROM {view.documents} WHERE {wanted}")
    if (np.diff(found["doc"]) > 0).all():
        return found
    order = found["doc"].argsort()
    return {name: column[order] for name, column in found.items()}


def read_postings(view: View, docs: Array, keys: WantedKeys, start: int = 0) -> Iterator[tuple[slice, Postings]]:
    """The postings of some keys in `docs`, which are in order. Where they are very many, they come in parts.

    Each part has the places in `docs` that it covers, and counts its rows from the first of those.
    """
    if not len(docs):
        return
    where = f"corpus = {view.corpus} AND doc BETWEEN {docs[0]} AND {docs[-1]}"
    if len(docs) <= _FEW_DOCUMENTS:
        where += f" AND doc IN {among(docs)}"
    sql = _scans(where, keys.exact, keys.ranges)
    may_be_many = len(docs) > 1 and (len(keys.ranges) > _FEW_RANGES or len(keys.exact) > _MOST_LOOK_UPS)
    if may_be_many and view.rows(f"SELECT count(*) FROM ({sql})")[0][0] > _POSTINGS_AT_ONCE:
        half = len(docs) // 2
        yield from read_postings(view, docs[:half], keys, start)
        yield from read_postings(view, docs[half:], keys, start + half)
        return
    if keys.beside:
        sql = f"""WITH found AS MATERIALIZED ({sql}) FROM found UNION ALL FROM ({_scans(where, keys.beside, ())})
            WHERE doc IN (SELECT doc FROM found WHERE key IN {among(keys.anchors)})"""
    current = "doc NOT IN (SELECT doc FROM documents WHERE stale)"
    found = view.columns(f"SELECT key, doc * {_DOCUMENT} + spot AS place FROM ({sql}) WHERE {current}")
    order = found["place"].argsort(kind="stable")
    rows, spots = np.empty((2, len(order)), np.int32)
    ordered = np.empty(len(order), np.int64)
    count = _in_order(docs, found["key"], found["place"], order, rows, ordered, spots)
    yield slice(start, start + len(docs)), Postings(rows[:count], ordered[:count], spots[:count])


def _scans(where: str, exact: Set[int], ranges: Sequence[tuple[int, int]]) -> str:
    together, wide = [f"key IN {among(exact)}"], [f"key BETWEEN {first} AND {last}" for first, last in ranges]
    apart = [f"key = {key}" for key in exact] if len(exact) <= _MOST_LOOK_UPS else together
    scans = [*(("postings", one) for one in apart + wide), *(("new_postings", one) for one in together + wide)]
    return " UNION ALL ".join(f"SELECT key, doc, spot FROM {table} WHERE {where} AND {one}" for table, one in scans)


@kernel
def _in_order(docs: Array, keys: Array, places: Array, order: Array, rows: Ints, ordered: Array, spots: Ints) -> int:
    """Write out the postings that are in `docs`. Returns how many."""
    count = row = 0
    for posting in order:
        doc = places[posting] // _DOCUMENT
        while docs[row] < doc:
            row += 1
        rows[count], ordered[count], spots[count] = row, keys[posting], places[posting] % _DOCUMENT
        count += docs[row] == doc
    return count


def count_new_postings(reader: Transaction) -> int:
    return int(reader.value("SELECT count(*) FROM new_postings"))


def sort_new_postings(writer: Transaction) -> None:
    append_run(writer, "new_postings")
    writer.rows("DELETE FROM new_postings")


def append_run(writer: Transaction, table: str) -> None:
    """Add the rows of a table, which holds all the postings of a range of documents."""
    writer.rows(f"INSERT INTO postings FROM {table} ORDER BY corpus, key, doc, spot")
    first, last = writer.rows(f"SELECT min(doc), max(doc) FROM {table}")[0]
    if first is not None:
        own = f"doc BETWEEN {first} AND {last} AND NOT stale"
        writer.rows(f"INSERT INTO runs SELECT {first}, {last}, count(*) FROM documents WHERE {own}")
