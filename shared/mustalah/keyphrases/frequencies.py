"""A corpus's own document frequencies, as statistics publishes them."""

from functools import cached_property

from msgspec import Struct

from mustalah.columns import Hashes, Ints
from mustalah.key_index import KeyTable

# A smaller corpus says too little to help the ranking.
MIN_DOCUMENTS = 1_000
# Keys in fewer documents are left out of a snapshot.
MIN_COUNT = 3


class Frequencies(Struct, dict=True):
    snapshot: int
    documents: int
    keys: Hashes  # Sorted.
    counts: Ints

    @cached_property
    def table(self) -> KeyTable:
        return KeyTable(self.keys, self.counts)
