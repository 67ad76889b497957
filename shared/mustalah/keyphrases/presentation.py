"""Chosen phrases as results: each in its commonest form, with its spans."""

from itertools import pairwise

import numpy as np

from mustalah.candidates.batch import OPEN_END, Candidates
from mustalah.columns import Array, Bytes, Hashes, Ints, ranges
from mustalah.compiled import kernel
from mustalah.results import Keyphrase

# A phrase's first occurrences are enough to tell its usual form.
_VOTERS = 32


def present(candidates: Candidates, phrases: Ints, scores: Array) -> list[Keyphrase]:
    starts, ends = candidates.occurrence_bounds.take(phrases), candidates.occurrence_bounds.take(phrases + 1)
    shown = np.empty(len(phrases), np.int32)
    _choose_forms(starts, ends, candidates.forms, candidates.flags, shown)
    rows, sources = ranges(starts, ends)
    fields, span_starts, span_ends = candidates.spans(rows)
    spans = list(zip(span_starts.tolist(), span_ends.tolist(), strict=True))
    # A phrase's occurrences in the title come before those in the text.
    cuts = (2 * sources + (fields & 1)).searchsorted(np.arange(2 * len(phrases) + 1)).tolist()
    groups = [spans[start:end] for start, end in pairwise(cuts)]
    texts, keys = candidates.display_forms(shown), candidates.key_texts(shown)
    return list(map(Keyphrase, texts, keys, scores.tolist(), groups[1::2], groups[::2]))


@kernel
def _choose_forms(starts: Ints, ends: Ints, forms: Hashes, flags: Bytes, shown: Ints) -> None:
    """A form counts most where it stands complete: القطاع, not the قطاع of قطاع غزة."""
    for phrase in range(len(starts)):
        start, end, best = starts[phrase], min(ends[phrase], starts[phrase] + _VOTERS), 0
        for row in range(start, end):
            votes = 0
            for other in range(row, end):
                if forms[other] == forms[row]:
                    votes += 1 if flags[other] & OPEN_END else 4
            if votes > best:
                best, shown[phrase] = votes, row
