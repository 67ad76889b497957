"""The order of a batch's phrases within their documents."""

import numpy as np

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import strict_kernel


def best_first(documents: Ints, log_odds: Floats) -> Array:
    """The order of phrases by document, then by falling score, then as given."""
    # One sort of packed integers is several times faster than a stable sort on two keys.
    row_bits, packed = len(log_odds).bit_length(), np.empty(len(log_odds), np.int64)
    _pack(documents, log_odds, row_bits, packed)
    packed.sort()
    packed &= (1 << row_bits) - 1
    return packed


@strict_kernel
def _pack(documents: Ints, log_odds: Floats, row_bits: int, packed: Array) -> None:
    for row in range(len(packed)):
        steps = np.int64((32 - min(max(np.float64(log_odds[row]), -31.0), 31.0)) * 2**14) & 2**20 - 1
        packed[row] = (np.int64(documents[row]) << 20 | steps) << row_bits | row
