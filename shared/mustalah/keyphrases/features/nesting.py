"""How a phrase nests in longer candidates and holds shorter ones, and so its C-value."""

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Floats, Ints
from mustalah.compiled import kernel
from mustalah.keyphrases.features.evidence import Features

# The longest run of tokens, hyphens included, whose nesting is followed.
_WIDEST = 6
_LONGER, _LONGER_TOTAL, _LONGER_MOST, _LONGER_SCORE, _SHORTER_MOST, _SHORTER_SCORE = range(6)
_FAR_BEHIND = 6


def nesting_features(candidates: Candidates, phrases: Ints, screening: Features, scores: Floats) -> Features:
    """`screening` and its `scores` cover every candidate."""
    bounds, own = candidates.occurrence_bounds, scores.take(phrases)
    found = np.zeros((6, len(phrases)), np.float32)
    found[_LONGER_SCORE] = found[_SHORTER_SCORE] = own - _FAR_BEHIND
    phrase_at = np.full((len(candidates.words), _WIDEST + 1), -1, np.int32)
    seen_by = np.full(len(candidates.keys), -1, np.int32)
    _nest(bounds, candidates.firsts, candidates.lasts, phrases, scores, phrase_at, seen_by, found)
    frequency = (bounds.take(phrases + 1) - bounds.take(phrases)).astype(np.float32)
    alone = frequency - found[_LONGER_TOTAL] / np.maximum(found[_LONGER], 1)
    c_value = np.log2(candidates.lengths.take(phrases) + np.float32(1)) * alone
    return {
        "c_value": np.log1p(np.maximum(c_value, 0)),
        "longer_phrases": np.log1p(found[_LONGER]),
        "share_in_longer": found[_LONGER_MOST] / frequency,
        "share_of_shorter": frequency / np.maximum(found[_SHORTER_MOST], frequency),
        "longer_score": np.minimum(found[_LONGER_SCORE] - own, _FAR_BEHIND),
        "shorter_score": np.minimum(found[_SHORTER_SCORE] - own, _FAR_BEHIND),
        **_against_neighbours(candidates, phrases, screening, phrase_at),
    }


def _against_neighbours(candidates: Candidates, phrases: Ints, screening: Features, phrase_at: Ints) -> Features:
    """Where it first occurs, a phrase against those with one token more or less at either end."""
    leaders = candidates.occurrence_bounds.take(phrases)
    first = candidates.firsts.take(leaders)
    width = candidates.lasts.take(leaders) - first
    # Both ends of a row are next to its last column, which has no phrase.
    cells = first * (_WIDEST + 1) + np.minimum(width, _WIDEST - 1)
    steps = {"longer_after": 1, "longer_before": -_WIDEST, "shorter_after": -1, "shorter_before": _WIDEST}
    usual, frequency, chosen = map(screening.__getitem__, ("usual_log_documents", "term_frequency", "chosen_before"))
    own_usual, own_frequency = usual.take(phrases), frequency.take(phrases)
    features: Features = {}
    for name, step in steps.items():
        other = phrase_at.take(cells + step, mode="wrap")
        exists = other >= 0
        features |= {
            f"{name}_exists": exists,
            f"{name}_elsewhere": (usual.take(other) - own_usual) * exists,
            f"{name}_here": (frequency.take(other) - own_frequency) * exists,
            f"{name}_taken": chosen.take(other) * exists,
        }
    return features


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
                        found[_LONGER, column] += 1
                        found[_LONGER_TOTAL, column] += frequency
                        found[_LONGER_MOST, column] = max(found[_LONGER_MOST, column], frequency)
                        found[_LONGER_SCORE, column] = max(found[_LONGER_SCORE, column], scores[longer])
        first, last = firsts[bounds[phrase]], lasts[bounds[phrase]]
        for start in range(first, last + 1):
            for width in range(min(last - start + 1, _WIDEST)):
                shorter = phrase_at[start, width]
                if shorter >= 0 and shorter != phrase:
                    found[_SHORTER_MOST, column] = max(
                        found[_SHORTER_MOST, column], np.float32(bounds[shorter + 1] - bounds[shorter])
                    )
                    found[_SHORTER_SCORE, column] = max(found[_SHORTER_SCORE, column], scores[shorter])
