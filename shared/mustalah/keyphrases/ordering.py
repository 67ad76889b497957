"""The order of a batch's phrases within their documents."""

import numpy as np

from mustalah.columns import Array, Floats, Ints


def best_first(documents: Ints, log_odds: Floats) -> Array:
    """The order of phrases by document, then by falling score, then as given."""
    # One sort of packed integers is several times faster than a stable sort on two keys.
    steps = ((32 - log_odds.clip(-31, 31)) * np.float32(2**14)).astype(np.int64)
    row_bits = len(log_odds).bit_length()
    packed = (documents.astype(np.int64) << 20 | steps) << row_bits | np.arange(len(log_odds))
    packed.sort()
    return np.asarray(packed & (1 << row_bits) - 1)


def ranks_within(documents: Ints) -> Array:
    """Each row's place among those of its document."""
    starts = np.flatnonzero(np.diff(documents, prepend=-1))
    return np.asarray(np.arange(len(documents)) - starts.repeat(np.diff(starts, append=len(documents))))
