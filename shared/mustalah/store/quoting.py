"""The occurrences and the texts that a termbase quotes from."""

from collections.abc import Iterator

from mustalah.columns import Array
from mustalah.store.database import Columns
from mustalah.store.listing import stored_documents
from mustalah.store.occurrences import wanted_occurrences
from mustalah.store.rows import OPEN_END, OPEN_START
from mustalah.store.view import View
from mustalah.text.documents import Document


def first_places(view: View, keys: Array, size: int) -> Columns:
    """The `key`, `doc` and `spot` of up to `size` occurrences of each key. `whole` phrases come first."""
    return view.columns(
        f"""SELECT key, doc, spot, marks & {OPEN_START | OPEN_END} = 0 AS whole
        FROM {wanted_occurrences(view)} JOIN {view.documents} USING (doc)
        QUALIFY row_number() OVER (PARTITION BY key ORDER BY whole DESC, version, spot) <= {size:d}
        ORDER BY version, spot""",
        wanted={"key": keys},
    )


def latest_texts(view: View, words: int) -> Iterator[Document]:
    """The documents that came last and have about so many words in all, in the order in which they came."""
    later = "sum(words) OVER (ORDER BY version DESC) - words"
    picked = f"{view.documents} QUALIFY {later} < {words:d} ORDER BY version"
    return (stored.document for stored in stored_documents(view, picked))
