"""Deleting, a part at a time, the rows that no longer count.

DuckDB holds 256 kB of memory or more, until the next checkpoint, for each row group in which it deletes a row. One
document's words are spread over hundreds of them in the word index, and a thousand documents' counts over thousands.
So these rows stay where they are, unread, and their documents are listed in `unpurged`.
"""

import numpy as np

from mustalah.store.commits import COUNT_TABLES
from mustalah.store.database import Database, Transaction, among
from mustalah.store.hits import append_run

# So many documents' counts fill about one row group, and so many row groups of a table may change between checkpoints.
GROUP_DOCUMENTS, MOST_GROUPS = 256, 120
# A run of the word index is written again once no more than this share of its documents is left.
_LEAST_SHARE = 0.75

_IS_COUNTED = "doc IN (SELECT doc FROM documents WHERE NOT stale)"
# Of each table that may hold such rows, the condition on the others.
ROWS_THAT_COUNT = dict.fromkeys((*COUNT_TABLES, "postings"), _IS_COUNTED)


class Purger:
    """For one thread at a time."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._groups = 0  # Changed since the last checkpoint that it asked for.
        self._may_have_sparse_run = True

    def step(self) -> None:
        if self._groups >= MOST_GROUPS:
            if not self._database.try_checkpoint():
                return
            self._groups = 0
        self._purge_counts()
        if self._may_have_sparse_run:
            with self._database.read() as reader:
                run = _find_sparse_run(reader)
            if run:
                with self._database.write() as writer:
                    _rewrite_run(writer, *run)
                self._groups = MOST_GROUPS
            self._may_have_sparse_run = run is not None

    def _purge_counts(self) -> None:
        with self._database.read() as reader:
            docs = np.sort(reader.columns("SELECT doc FROM unpurged")["doc"])
        if not len(docs):
            return
        # Documents are numbered across corpora, so near numbers have near rows.
        groups = np.unique(docs // GROUP_DOCUMENTS)[: MOST_GROUPS - self._groups]
        docs = docs[docs // GROUP_DOCUMENTS <= groups[-1]]
        gone = f"doc BETWEEN {docs[0]} AND {docs[-1]} AND doc IN {among(docs)}"
        with self._database.write() as writer:
            for table in (*COUNT_TABLES, "unpurged"):
                writer.rows(f"DELETE FROM {table} WHERE {gone}")
        self._groups, self._may_have_sparse_run = self._groups + len(groups), True


def _find_sparse_run(reader: Transaction) -> tuple[int, int] | None:
    """The first and last `doc` of a run of the word index that has lost many of its documents."""
    runs = reader.columns("FROM runs")
    docs = np.sort(reader.columns("SELECT doc FROM documents WHERE NOT stale")["doc"])
    left = docs.searchsorted(runs["last"], "right") - docs.searchsorted(runs["first"])
    sparse = left <= _LEAST_SHARE * runs["documents"]
    return next(zip(runs["first"][sparse].tolist(), runs["last"][sparse].tolist(), strict=True), None)


def _rewrite_run(writer: Transaction, first: int, last: int) -> None:
    """Leave out the documents that have gone. Deleting all of a run's rows takes next to no memory."""
    own = f"doc BETWEEN {first} AND {last}"
    writer.rows(f"""CREATE TEMP TABLE kept AS FROM postings WHERE {own} AND {_IS_COUNTED};
        DELETE FROM postings WHERE {own}; DELETE FROM runs WHERE first = {first}""")
    append_run(writer, "kept")
    writer.rows("DROP TABLE kept")
