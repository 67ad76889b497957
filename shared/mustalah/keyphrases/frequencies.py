"""A corpus's own document frequencies, which tell its boilerplate from its subjects."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from mustalah.columns import Floats, Hashes, Ints
from mustalah.key_index import KeyTable
from mustalah.keyphrases.knowledge import LOG_STEPS

# In a smaller corpus, one big story looks like boilerplate.
MIN_DOCUMENTS = 500
# Keys in fewer documents are left out of a snapshot.
MIN_COUNT = 10

# A phrase is suspect once it is in this share of a corpus, and this many times commoner there than elsewhere.
_SUSPECT_SHARE, _SUSPECT_LIFT = 0.05, 3
_PENALTY = 1.5


class Frequencies(Struct, dict=True):
    snapshot: int
    documents: int
    keys: Hashes  # Sorted.
    counts: Ints

    def penalties(self, keys: Hashes, features: dict[str, Floats], background_documents: int) -> Floats:
        """Log-odds to take off an outlet's name, byline or footer: all over the corpus, and only in passing here."""
        share = self._table.look_up(keys) / self.documents
        usual_share = np.expm1(features["usual_log_documents"] / LOG_STEPS) / background_documents
        excess = np.log(np.maximum(share / np.maximum(_SUSPECT_SHARE, _SUSPECT_LIFT * usual_share), 1))
        in_passing = ~features["in_title"].astype(np.bool_) & (features["term_frequency"] < np.log(2.5))
        often_chosen = features["chosen_rate"] > np.log(0.1)
        return np.asarray(_PENALTY * excess * (in_passing & ~often_chosen), np.float32)

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys, self.counts)
