"""Many short texts as a column, since a string for each would cost more than most of what is done with them."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from msgspec import Struct

from mustalah.columns import Array, Ints, Letters
from mustalah.compiled import strict_kernel
from mustalah.text.letters import to_letters, to_text


class Texts(Struct, gc=False):
    """Text `n` is `letters[starts[n] : ends[n]]`."""

    letters: Letters
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        letters = to_letters(joined := "".join(texts))
        sizes = map(len, texts if len(letters) == len(joined) else map(to_letters, texts))
        edges = np.fromiter(accumulate(sizes, initial=0), np.int32, len(texts) + 1)
        return cls(letters, edges[:-1], edges[1:])

    def take(self, rows: Array) -> "Texts":
        return Texts(self.letters, self.starts.take(rows), self.ends.take(rows))

    def strings(self) -> list[str]:
        text, runs = to_text(self.letters), zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        if len(text) < len(self.letters):
            return [to_text(self.letters[start:end]) for start, end in runs]
        return [text[start:end] for start, end in runs]


def side_by_side(columns: Sequence[Texts]) -> tuple[Letters, Array, Ints, int]:
    """For a kernel: all the letters, where each column's begin, each column's starts and ends, and the texts' size."""
    runs = np.concatenate([edges for one in columns for edges in (one.starts, one.ends)]).reshape(len(columns), 2, -1)
    origins = np.array([0, *accumulate(len(one.letters) for one in columns)])
    return np.concatenate([one.letters for one in columns]), origins, runs, _count_letters(runs)


def join_texts(*columns: Texts) -> Texts:
    """Each row's texts run together. The rows lie end to end, with no other letters."""
    letters, origins, runs, size = side_by_side(columns)
    joined, edges = np.empty(size, np.uint16), np.zeros(runs.shape[2] + 1, np.int32)
    _join(letters, origins, runs, joined, edges)
    return Texts(joined, edges[:-1], edges[1:])


@strict_kernel
def _count_letters(runs: Ints) -> int:
    total = 0
    for column in range(len(runs)):
        for row in range(runs.shape[2]):
            total += runs[column, 1, row] - runs[column, 0, row]
    return total


@strict_kernel
def _join(letters: Letters, origins: Array, runs: Ints, joined: Letters, edges: Ints) -> None:
    size = 0
    for row in range(runs.shape[2]):
        for column in range(len(runs)):
            for at in range(origins[column] + runs[column, 0, row], origins[column] + runs[column, 1, row]):
                joined[size], size = letters[at], size + 1
        edges[row + 1] = size
