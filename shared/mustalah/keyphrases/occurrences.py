"""What each phrase's occurrences have in common: counts of their surroundings, and how phrases nest."""

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import kernel

# The longest run of tokens, hyphens included, whose nesting is followed.
_WIDEST = 6


def count_bits(bounds: Ints, masks: Array, bits: int) -> Floats:
    """For each bit (a row) and each group of masks (a column), how many of the group have it."""
    counts = np.zeros((bits, len(bounds) - 1), np.float32)
    _count_bits(bounds.astype(np.int32, copy=False), masks.astype(np.int32, copy=False), counts)
    return counts


def nesting(candidates: Candidates, phrases: Ints, scores: Floats) -> Floats:
    """Rows, for each of `phrases`: how many longer phrases hold it, their total and highest frequency and their best
    score, then the highest frequency and best score of the shorter phrases that it holds. `scores` has every phrase."""
    found = np.zeros((6, len(phrases)), np.float32)
    found[[3, 5]] = scores.min(initial=0)
    phrase_at = np.full((len(candidates.words), _WIDEST), -1, np.int32)
    seen_by = np.full(len(candidates.keys), -1, np.int32)
    _nest(candidates.occurrence_bounds, candidates.firsts, candidates.lasts, phrases, scores, phrase_at, seen_by, found)
    return found


@kernel
def _count_bits(bounds: Ints, masks: Ints, counts: Floats) -> None:
    for group in range(len(bounds) - 1):
        for row in range(bounds[group], bounds[group + 1]):
            for bit in range(len(counts)):
                counts[bit, group] += (masks[row] >> bit) & 1


@kernel
def _nest(
    bounds: Ints,
    firsts: Ints,
    lasts: Ints,
    phrases: Ints,
    scores: Floats,
    phrase_at: Ints,
    seen_by: Ints,
    found: Floats,
) -> None:
    for phrase in range(len(bounds) - 1):
        for row in range(bounds[phrase], bounds[phrase + 1]):
            if lasts[row] - firsts[row] < _WIDEST:
                phrase_at[firsts[row], lasts[row] - firsts[row]] = phrase
    for column in range(len(phrases)):
        phrase = phrases[column]
        seen_by[phrase] = column
        for row in range(bounds[phrase], bounds[phrase + 1]):
            first, last = firsts[row], lasts[row]
            for start in range(max(last - _WIDEST + 1, 0), first + 1):
                for width in range(last - start, _WIDEST):
                    longer = phrase_at[start, width]
                    if longer >= 0 and seen_by[longer] != column:
                        seen_by[longer] = column
                        frequency = np.float32(bounds[longer + 1] - bounds[longer])
                        found[0, column] += 1
                        found[1, column] += frequency
                        found[2, column] = max(found[2, column], frequency)
                        found[3, column] = max(found[3, column], scores[longer])
        first, last = firsts[bounds[phrase]], lasts[bounds[phrase]]
        for start in range(first, last + 1):
            for width in range(min(last - start + 1, _WIDEST)):
                shorter = phrase_at[start, width]
                if shorter >= 0 and shorter != phrase:
                    found[4, column] = max(found[4, column], np.float32(bounds[shorter + 1] - bounds[shorter]))
                    found[5, column] = max(found[5, column], scores[shorter])
