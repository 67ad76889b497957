"""How a phrase nests in longer candidates and holds shorter ones, and so its C-value."""

import numpy as np

from mustalah.columns import Bytes, Floats, Ints
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.compiled.lanes import prefetch
from mustalah.keyphrases.features import column
from mustalah.keyphrases.features.evidence import Evidence, Shortlist, log_count

# The longest run of tokens, hyphens included, whose nesting is followed.
_WIDEST = 6
_STRIDE = _WIDEST + 1
_FAR_BEHIND = np.float32(6)
# The steps from a run's cell to those of `column.NEIGHBOURS`, which have one token more or less at either end.
_STEPS = np.array([1, -_WIDEST, -1, _WIDEST])
_CHOSEN = column.chosen_before - column.seen_before


def add_nesting(evidence: Evidence, shortlist: Shortlist, scores: Floats) -> None:
    """The screen's `scores` cover every candidate."""
    candidates = evidence.candidates
    _nest(
        shortlist.phrases, shortlist.bounds, evidence.token_bounds, candidates.phrase_bounds,
        candidates.occurrence_bounds, candidates.firsts, candidates.lasts, scores, evidence.usual_rows,
        evidence.background.phrases.padded_values, evidence.remembered_rows, evidence.memory.phrase_features,
        np.empty((len(candidates.words) + _STRIDE) * _STRIDE, np.int32), np.zeros(len(candidates.keys) + 1, np.int32),
        shortlist.rows,
    )  # fmt: skip


@strict_subroutine
def _cell_of(first: int, last: int, origin: int) -> int:
    return (first - origin) * _STRIDE + min(last - first, _WIDEST - 1)


@strict_kernel
def _nest(
    phrases: Ints, row_bounds: Ints, token_bounds: Ints, phrase_bounds: Ints, bounds: Ints, firsts: Ints, lasts: Ints,
    scores: Floats, usual_rows: Ints, usual: Bytes, remembered_rows: Ints, remembered: Floats, cells: Ints,
    seen_by: Ints, rows: Floats,
) -> None:  # fmt: skip
    """`cells` numbers each run's phrase from 1, by its first token and its width. Margins and last columns have 0.

    It holds one document at a time, and so stays in the processor's cache.
    """
    for document in range(len(row_bounds) - 1):
        origin, number = token_bounds[document] - _WIDEST, phrase_bounds[document] + 1
        for cell in range((token_bounds[document + 1] - origin + 1) * _STRIDE):
            cells[cell] = 0
        for at in range(bounds[number - 1], bounds[phrase_bounds[document + 1]]):
            width = lasts[at] - firsts[at]
            cells[(firsts[at] - origin) * _STRIDE + min(width, _WIDEST)] = number * (width < _WIDEST)
            number += at + 1 == bounds[number]
        for row in range(row_bounds[document], row_bounds[document + 1]):
            cell = _cell_of(firsts[bounds[phrases[row]]], lasts[bounds[phrases[row]]], origin)
            for step in _STEPS:
                other = max(cells[cell + step] - 1, 0)
                prefetch(usual, usual_rows[other])
                prefetch(remembered, remembered_rows[other])
        for row in range(row_bounds[document], row_bounds[document + 1]):
            _describe(
                row, phrases[row], origin, bounds, firsts, lasts, scores, usual_rows, usual, remembered_rows,
                remembered, cells, seen_by, rows,
            )  # fmt: skip


@strict_subroutine
def _describe(
    row: int, phrase: int, origin: int, bounds: Ints, firsts: Ints, lasts: Ints, scores: Floats, usual_rows: Ints,
    usual: Bytes, remembered_rows: Ints, remembered: Floats, cells: Ints, seen_by: Ints, rows: Floats,
) -> None:  # fmt: skip
    start, end, own = bounds[phrase], bounds[phrase + 1], scores[phrase]
    seen_by[0] = seen_by[phrase + 1] = row + 1
    longer = longer_total = longer_most = shorter_most = 0
    longer_score = shorter_score = own - _FAR_BEHIND
    for at in range(start, end):
        for first in range(lasts[at] - _WIDEST + 1, firsts[at] + 1):
            for width in range(lasts[at] - first, _WIDEST):
                number = cells[(first - origin) * _STRIDE + width]
                if seen_by[number] <= row:
                    seen_by[number], count = row + 1, bounds[number] - bounds[number - 1]
                    longer, longer_total, longer_most = longer + 1, longer_total + count, max(longer_most, count)
                    longer_score = max(longer_score, scores[number - 1])
    for first in range(firsts[start], lasts[start] + 1):
        for width in range(min(lasts[start] - first + 1, _WIDEST)):
            number = cells[(first - origin) * _STRIDE + width]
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
    cell = _cell_of(firsts[start], lasts[start], origin)
    for place, step in enumerate(_STEPS):
        exists, other = np.float32(cells[cell + step] > 0), max(cells[cell + step] - 1, 0)
        here, at = log_count(bounds[other + 1] - bounds[other]), column.longer_after_exists + 4 * place
        rows[row, at] = exists
        rows[row, at + 1] = (usual[usual_rows[other], 0] - rows[row, column.usual_log_documents]) * exists
        rows[row, at + 2] = (here - rows[row, column.term_frequency]) * exists
        rows[row, at + 3] = remembered[remembered_rows[other], _CHOSEN] * exists
