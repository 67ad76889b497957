"""Deleting, a part at a time, the rows that no longer count.

DuckDB holds 16 kB of memory, until the next checkpoint, for each 2,048 rows among which it deletes any. A few hundred
documents' words are spread over all of a large word index, and so are a corpus's counts over all of their tables. So
these rows stay where they are, unread: the postings of removed documents, and a corpus's counts up to its `dropped`.
"""

from mustalah.store.commits import COUNT_TABLES
from mustalah.store.database import Transaction
from mustalah.store.hits import append_run

# The documents that may be removed between checkpoints, and those whose dropped counts are deleted in one step.
DOCUMENTS_AT_ONCE, PURGED_AT_ONCE = 2_000, 10_000
# A run of the word index is written again once no more than this share of its documents is left.
_LEAST_SHARE = 0.75

_IS_COUNTED = "doc IN (SELECT doc FROM documents WHERE NOT stale)"
# Of each table that may hold such rows, the condition on the others.
ROWS_THAT_COUNT = dict.fromkeys((*COUNT_TABLES, "postings"), _IS_COUNTED)


def has_dropped_counts(reader: Transaction) -> bool:
    return bool(reader.rows("FROM corpora WHERE purged < dropped"))


def purge_dropped_counts(writer: Transaction) -> None:
    """One step, for one corpus. Documents are numbered across corpora, so a range of them is a range of rows."""
    step = f"corpus, purged, least(dropped, purged + {PURGED_AT_ONCE})"
    for corpus, start, end in writer.rows(f"SELECT {step} FROM corpora WHERE purged < dropped LIMIT 1"):
        for table in COUNT_TABLES:
            writer.rows(f"DELETE FROM {table} WHERE corpus = {corpus} AND doc > {start} AND doc <= {end}")
        writer.rows(f"UPDATE corpora SET purged = {end} WHERE corpus = {corpus}")


def find_sparse_run(reader: Transaction) -> tuple[int, int] | None:
    """The first and last `doc` of a run of the word index that has lost many of its documents."""
    runs = reader.columns("FROM runs")
    docs = reader.columns("SELECT doc FROM documents WHERE NOT stale")["doc"]
    docs.sort()
    left = docs.searchsorted(runs["last"], "right") - docs.searchsorted(runs["first"])
    sparse = left <= _LEAST_SHARE * runs["documents"]
    return next(zip(runs["first"][sparse].tolist(), runs["last"][sparse].tolist(), strict=True), None)


def rewrite_run(writer: Transaction, first: int, last: int) -> None:
    """Leave out the documents that have gone. Deleting all of a run's rows takes next to no memory."""
    own = f"doc BETWEEN {first} AND {last}"
    writer.rows(f"""CREATE TEMP TABLE kept AS FROM postings WHERE {own} AND {_IS_COUNTED};
        DELETE FROM postings WHERE {own}; DELETE FROM runs WHERE first = {first}""")
    append_run(writer, "kept")
    writer.rows("DROP TABLE kept")
