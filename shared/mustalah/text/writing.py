"""Writing characters and numbers as UTF-8, in kernels. Each function returns the new size of what is written."""

from typing import Any

import numpy as np

from mustalah.columns import Bytes
from mustalah.compiled import strict_subroutine

_ZERO = ord("0")


@strict_subroutine
def put_character(code: Any, written: Bytes, size: int) -> int:
    if code < 0x800:
        is_ascii = code < 0x80
        written[size], written[size + 1] = code if is_ascii else 0xC0 | code >> 6, 0x80 | code & 63
        return int(size + 2 - is_ascii)
    more = 2 + int(code > 0xFFFF)
    written[size] = (0xE0 if more == 2 else 0xF0) | code >> 6 * more
    for place in range(1, more + 1):
        written[size + place] = 0x80 | code >> 6 * (more - place) & 63
    return size + more + 1


@strict_subroutine
def put_number(number: Any, then: int, written: Bytes, size: int) -> int:
    """A whole number, and one byte after it."""
    rest, limit, end = np.uint64(number), 10, size + 1
    while number >= limit:
        limit, end = 10 * limit, end + 1
    for at in range(end - 1, size - 1, -1):
        written[at], rest = np.uint64(_ZERO) + rest % np.uint64(10), rest // np.uint64(10)
    written[end] = then
    return end + 1
