"""The occurrences and the texts that a termbase quotes from."""

from collections.abc import Iterator

import numpy as np

from mustalah.columns import Array
from mustalah.store.bodies import unpack_document
from mustalah.store.database import Columns
from mustalah.store.jobs import read_bodies
from mustalah.store.occurrences import wanted_occurrences
from mustalah.store.rows import OPEN_END, OPEN_START
from mustalah.store.view import View
from mustalah.text.documents import Document

_WORDS_PER_READ = 500_000


def first_places(view: View, keys: Array, size: int) -> Columns:
    """The `key`, `doc` and `spot` of up to `size` occurrences of each key. `whole` phrases come first."""
    return view.columns(
        f"""SELECT key, doc, spot, marks & {OPEN_START | OPEN_END} = 0 AS whole
        FROM {wanted_occurrences(view)} JOIN {view.documents} USING (doc)
        QUALIFY row_number() OVER (PARTITION BY key ORDER BY whole DESC, version, spot) <= {size:d}
        ORDER BY version, spot""",
        wanted={"key": keys},
    )


def latest(view: View, documents: int, words: int = 2**62) -> View:
    """The documents that came last: at most so many, with about so many words at most."""
    if view.size[0] <= documents and view.size[1] <= words:
        return view
    found = view.columns(f"SELECT doc, words FROM {view.documents} ORDER BY version DESC LIMIT {documents:d}")
    return view.of(view.selection, np.sort(found["doc"][found["words"].cumsum() - found["words"] < words]))


def texts(view: View) -> Iterator[Document]:
    """The documents in the order in which they came."""
    found = view.columns(f"SELECT doc, words FROM {view.documents} ORDER BY version")
    for docs in np.split(found["doc"], np.flatnonzero(np.diff(found["words"].cumsum() // _WORDS_PER_READ)) + 1):
        bodies = read_bodies(view.transaction, docs.tolist())
        yield from (unpack_document(bodies[doc]) for doc in docs.tolist())
