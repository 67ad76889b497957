"""How a phrase nests in longer candidates and holds shorter ones, and so its C-value."""

import numpy as np

from mustalah.columns import Bytes, Floats, Ints
from mustalah.compiled import strict_kernel
from mustalah.keyphrases.features import column
from mustalah.keyphrases.features.evidence import Evidence, Shortlist, log_count

# The longest run of tokens, hyphens included, whose nesting is followed.
_WIDEST = 6
_FAR_BEHIND = np.float32(6)
# The steps from a run's cell to those of `column.NEIGHBOURS`, which have one token more or less at either end.
_STEPS = np.array([1, -_WIDEST, -1, _WIDEST])
_CHOSEN = column.chosen_before - column.seen_before


def add_nesting(evidence: Evidence, shortlist: Shortlist, scores: Floats) -> None:
    """The screen's `scores` cover every candidate."""
    candidates = evidence.candidates
    _nest(
        shortlist.phrases, candidates.occurrence_bounds, candidates.firsts, candidates.lasts, scores,
        evidence.usual_rows, evidence.background.phrases.padded_values, evidence.remembered_rows,
        evidence.memory.phrase_features, np.zeros((len(candidates.words) + _WIDEST + 1) * (_WIDEST + 1), np.int32),
        np.zeros(len(candidates.keys) + 1, np.int32), shortlist.rows,
    )  # fmt: skip


@strict_kernel
def _nest(
    phrases: Ints, bounds: Ints, firsts: Ints, lasts: Ints, scores: Floats, usual_rows: Ints, usual: Bytes,
    remembered_rows: Ints, remembered: Floats, cells: Ints, seen_by: Ints, rows: Floats,
) -> None:  # fmt: skip
    """`cells` numbers each run's phrase from 1, by its first token and its width. Margins and last columns have 0."""
    number, stride = 1, _WIDEST + 1
    for at in range(len(firsts)):
        width = lasts[at] - firsts[at]
        cells[(firsts[at] + _WIDEST) * stride + min(width, _WIDEST)] = number * (width < _WIDEST)
        number += at + 1 == bounds[number]
    for row, phrase in enumerate(phrases):
        start, end, own = bounds[phrase], bounds[phrase + 1], scores[phrase]
        seen_by[0] = seen_by[phrase + 1] = row + 1
        longer = longer_total = longer_most = shorter_most = 0
        longer_score = shorter_score = own - _FAR_BEHIND
        for at in range(start, end):
            for first in range(lasts[at] - _WIDEST + 1, firsts[at] + 1):
                for width in range(lasts[at] - first, _WIDEST):
                    number = cells[(first + _WIDEST) * stride + width]
                    if seen_by[number] <= row:
                        seen_by[number], count = row + 1, bounds[number] - bounds[number - 1]
                        longer, longer_total, longer_most = longer + 1, longer_total + count, max(longer_most, count)
                        longer_score = max(longer_score, scores[number - 1])
        for first in range(firsts[start], lasts[start] + 1):
            for width in range(min(lasts[start] - first + 1, _WIDEST)):
                number = cells[(first + _WIDEST) * stride + width]
                if number and number != phrase + 1:
                    shorter_most = max(shorter_most, bounds[number] - bounds[number - 1])
                    shorter_score = max(shorter_score, scores[number - 1])
        frequency = np.float32(end - start)
        alone = max(frequency - np.float32(longer_total) / np.float32(max(longer, 1)), np.float32(0))
        length = log_count(np.int64(rows[row, column.length]) + 1) / log_count(2)
        rows[row, column.c_value] = np.log(np.float32(1) + length * alone)
        rows[row, column.longer_phrases] = log_count(longer + 1)
        rows[row, column.share_in_longer] = np.float32(longer_most) / frequency
        rows[row, column.share_of_shorter] = frequency / np.float32(max(shorter_most, end - start))
        rows[row, column.longer_score] = min(longer_score - own, _FAR_BEHIND)
        rows[row, column.shorter_score] = min(shorter_score - own, _FAR_BEHIND)
        # Where it first occurs, against its neighbours.
        cell = (firsts[start] + _WIDEST) * stride + min(lasts[start] - firsts[start], _WIDEST - 1)
        for place, step in enumerate(_STEPS):
            exists, other = np.float32(cells[cell + step] > 0), max(cells[cell + step] - 1, 0)
            here, at = log_count(bounds[other + 1] - bounds[other]), column.longer_after_exists + 4 * place
            rows[row, at] = exists
            rows[row, at + 1] = (usual[usual_rows[other], 0] - rows[row, column.usual_log_documents]) * exists
            rows[row, at + 2] = (here - rows[row, column.term_frequency]) * exists
            rows[row, at + 3] = remembered[remembered_rows[other], _CHOSEN] * exists
