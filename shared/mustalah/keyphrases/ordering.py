"""The order of a batch's phrases within their documents."""

import numpy as np

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import strict_kernel, strict_subroutine

STEP_BITS = 20


def best_first(documents: Ints, log_odds: Floats) -> Array:
    """The order of phrases by document, then by falling score, then as given."""
    # One sort of packed integers is several times faster than a stable sort on two keys.
    row_bits, packed = len(log_odds).bit_length(), np.empty(len(log_odds), np.int64)
    _pack(documents, log_odds, row_bits, packed)
    packed.sort()
    packed &= (1 << row_bits) - 1
    return packed


@strict_subroutine
def score_steps(log_odds: np.float32) -> int:
    """What phrases are sorted by: a number of `STEP_BITS` bits, which is least for the best."""
    return int((32 - min(max(float(np.float64(log_odds)), -31.0), 31.0)) * 2**14) & (1 << STEP_BITS) - 1


@strict_kernel
def _pack(documents: Ints, log_odds: Floats, row_bits: int, packed: Array) -> None:
    for row in range(len(packed)):
        packed[row] = (np.int64(documents[row]) << STEP_BITS | score_steps(log_odds[row])) << row_bits | row
