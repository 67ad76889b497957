"""Reading the word index, and keeping it quick to read.

A commit appends to `new_postings`, which a search scans. Once there are many, they move to `postings` as one run sorted
by key, in which zone maps lead to a key's rows.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mustalah.columns import Array
from mustalah.store.commits import Postings
from mustalah.store.database import Transaction, among
from mustalah.store.view import View

# A search pays for each run and for each new posting. This many cost about the same at half a million articles.
RUN_POSTINGS = 10_000_000

# The first and last of some keys.
KeyRange = tuple[int, int]

_POSTINGS_AT_ONCE = 12_000_000
# More keys than this are quicker to find in one scan than in one look-up each.
_MOST_LOOK_UPS = 150
_FEW_DOCUMENTS = 1_000


def searchable_documents(view: View, events: range | Sequence[int] | None = None) -> dict[str, Array]:
    """The `doc`, in order, `event` and `words` of the indexed documents, or of those of a range of events.

    Those of a list of events have matched already, so they may be waiting for a reindex.
    """
    if isinstance(events, range):
        wanted = f"NOT stale AND event >= {events.start} AND event < {events.stop}"
    else:
        wanted = "NOT stale" if events is None else f"event IN {among(events)}"
    found = view.columns(f"SELECT doc, event, words FROM {view.documents} WHERE {wanted}")
    order = found["doc"].argsort(kind="stable")
    return {name: column[order] for name, column in found.items()}


def read_postings(
    view: View, docs: Array, keys: Sequence[KeyRange], start: int = 0
) -> Iterator[tuple[slice, Postings]]:
    """The postings of some keys in `docs`, which are in order. Where they are very many, they come in parts.

    Each part has the places in `docs` that it covers, and counts its rows from the first of those.
    """
    if not len(docs):
        return
    where = f"corpus = {view.corpus} AND doc BETWEEN {docs[0]} AND {docs[-1]}"
    if len(docs) <= _FEW_DOCUMENTS:
        where += f" AND doc IN {among(docs)}"
    single = [f"key IN {among(low for low, high in keys if low == high)}"]
    wide = [f"key BETWEEN {low} AND {high}" for low, high in keys if low < high]
    each = [f"key = {low}" for low, high in keys if low == high] if len(keys) <= _MOST_LOOK_UPS else single
    scans = [*(("postings", one) for one in each + wide), *(("new_postings", one) for one in single + wide)]
    sql = " UNION ALL ".join(f"SELECT key, doc, spot FROM {table} WHERE {where} AND {one}" for table, one in scans)
    if (
        len(docs) > 1
        and (len(wide) > 2 or len(keys) > _MOST_LOOK_UPS)
        and view.rows(f"SELECT count(*) FROM ({sql})")[0][0] > _POSTINGS_AT_ONCE
    ):
        half = len(docs) // 2
        yield from read_postings(view, docs[:half], keys, start)
        yield from read_postings(view, docs[half:], keys, start + half)
        return
    found = view.columns(sql)
    places = found["doc"] << 32 | found["spot"]
    order = places.argsort(kind="stable")
    places = places[order]
    rows = docs.searchsorted(places >> 32).astype(np.int32)
    kept = docs[rows] == places >> 32
    yield (
        slice(start, start + len(docs)),
        Postings(rows[kept], found["key"][order[kept]], places[kept].astype(np.int32)),
    )


def count_new_postings(reader: Transaction) -> int:
    return int(reader.value("SELECT count(*) FROM new_postings"))


def sort_new_postings(writer: Transaction) -> None:
    writer.rows("INSERT INTO postings FROM new_postings ORDER BY corpus, key, doc, spot; DELETE FROM new_postings")
