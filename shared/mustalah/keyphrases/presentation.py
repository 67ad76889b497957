"""Chosen phrases as results: each in its commonest form, with its spans."""

from itertools import pairwise

import numpy as np

from mustalah.candidates.batch import OPEN_END, Candidates
from mustalah.columns import Array, Bytes, Hashes, Ints
from mustalah.compiled import strict_kernel
from mustalah.results import Keyphrase

# A phrase's first occurrences are enough to tell its usual form.
_VOTERS = 32


def present(candidates: Candidates, phrases: Ints, scores: Array) -> list[Keyphrase]:
    """`phrases` are in the order of their documents."""
    shown, cuts = np.empty((2, len(phrases)), np.int32), np.zeros(2 * len(phrases) + 1, np.int32)
    runs = np.empty((2, len(candidates.firsts)), np.int32)
    occurrences = candidates.occurrence_bounds, candidates.firsts, candidates.lasts, candidates.forms, candidates.flags
    _list_occurrences(phrases, *occurrences, candidates.tagged.tokens.field_bounds, shown, runs, cuts)
    _, starts, ends = candidates.locate(runs[0, : cuts[-1]], runs[1, : cuts[-1]])
    spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
    groups = [spans[start:end] for start, end in pairwise(cuts.tolist())]
    texts, keys = (candidates.spell(shown[0], shown[1], as_keys) for as_keys in (False, True))
    return list(map(Keyphrase, texts, keys, scores.tolist(), groups[1::2], groups[::2]))


@strict_kernel
def _list_occurrences(
    phrases: Ints, bounds: Ints, firsts: Ints, lasts: Ints, forms: Hashes, flags: Bytes, field_bounds: Ints,
    shown: Ints, runs: Ints, cuts: Ints,
) -> None:  # fmt: skip
    """Each phrase's occurrence to show, and all its runs of tokens, cut into those of the title and of the text."""
    count, text = 0, 1
    for place, phrase in enumerate(phrases):
        start, end, best = bounds[phrase], min(bounds[phrase + 1], bounds[phrase] + _VOTERS), 0
        # A form counts most where it stands complete: القطاع, not the قطاع of قطاع غزة.
        for row in range(start, end):
            votes = 0
            for other in range(row, end):
                votes += (forms[other] == forms[row]) * (1 if flags[other] & OPEN_END else 4)
            if votes > best:
                best, shown[0, place], shown[1, place] = votes, firsts[row], lasts[row]
        while firsts[start] >= field_bounds[text + 1]:
            text += 2
        in_title = count
        for row in range(start, bounds[phrase + 1]):
            runs[0, count], runs[1, count] = firsts[row], lasts[row]
            count, in_title = count + 1, in_title + (firsts[row] < field_bounds[text])
        cuts[2 * place + 1], cuts[2 * place + 2] = in_title, count
