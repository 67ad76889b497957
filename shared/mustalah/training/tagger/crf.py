"""One step of learning for the conditional random field.

Two losses are summed: the likelihood of the right readings in context, and that of each word's alone. The second keeps
a word's own scores meaningful, so that the tagger can drop poor readings before it looks at any neighbour.
"""

from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import kernel
from mustalah.tagging.context import TEMPLATES, pair_feature, pair_score
from mustalah.tagging.readings import BEAM, FULL_STOP
from mustalah.tagging.splits import FEATURES
from mustalah.training.tagger.evidence import TAGS
from mustalah.training.tagger.lattice import SplitOptions

_WIDTH = 6
_ALONE = 0.5
_WORD_RATE, _PAIR_RATE = 0.1, 0.1
_NEGLIGIBLE = 1e-3


class CrfWeights(NamedTuple):
    """The linear part of the model, with AdaGrad's sums of squares."""

    words: Floats
    word_squares: Floats
    pairs: Floats
    pair_squares: Floats


@kernel
def learn_sentence(
    options: SplitOptions, start: int, stop: int, weights: CrfWeights, scores: Floats, errors: Floats
) -> None:
    """Learn from tokens `start` to `stop`. `scores` has the network's for their options, and `errors` the gradient."""
    offset, length = options.bounds[start], stop - start
    # The readings kept at each position, between two full stops.
    counts = np.ones(length + 2, np.int64)
    rows, tags = np.zeros((length + 2, _WIDTH), np.int64), np.zeros((length + 2, _WIDTH), np.int64)
    traits = np.full((length + 2, _WIDTH), FULL_STOP, np.int64)
    odds = np.ones((2, length + 2, _WIDTH))
    for at in range(1, length + 1):
        first, last = options.bounds[start + at - 1], options.bounds[start + at]
        own, own_errors = scores[first - offset : last - offset], errors[first - offset : last - offset]
        _score_alone(options, first, weights.words, own, own_errors)
        counts[at] = _keep_best(options, first, own, rows[at], tags[at], odds[:, at])
        for reading in range(counts[at]):
            traits[at, reading] = options.traits[rows[at, reading], tags[at, reading]]
    fits = np.zeros((length + 2, _WIDTH, _WIDTH))
    for at in range(1, length + 2):
        for earlier in range(counts[at - 1]):
            for reading in range(counts[at]):
                score = pair_score(traits[at - 1, earlier], traits[at, reading], weights.pairs)
                fits[at, earlier, reading] = np.exp(score)
    expected, wanted = _marginals(counts, odds[0], fits), _marginals(counts, odds[1], fits)
    for at in range(1, length + 2):
        for earlier in range(counts[at - 1]):
            for reading in range(counts[at]):
                error = expected[at, earlier, reading] - wanted[at, earlier, reading]
                if abs(error) > _NEGLIGIBLE:
                    if at <= length:
                        errors[rows[at, reading] - offset, tags[at, reading]] += error
                    for template in range(TEMPLATES):
                        place = pair_feature(traits[at - 1, earlier], traits[at, reading], template)
                        weights.pair_squares[place] += error * error
                        weights.pairs[place] -= _PAIR_RATE * error / np.sqrt(weights.pair_squares[place])
    _update_words(options.features[offset:], errors, weights)


@kernel
def _update_words(features: Ints, errors: Floats, weights: CrfWeights) -> None:
    for row in range(len(errors)):
        for tag in range(TAGS):
            error = errors[row, tag]
            if abs(error) > _NEGLIGIBLE:
                for feature in features[row]:
                    weights.word_squares[feature, tag] += error * error
                    weights.words[feature, tag] -= _WORD_RATE * error / np.sqrt(weights.word_squares[feature, tag])


@kernel
def _score_alone(options: SplitOptions, first: int, weights: Floats, scores: Floats, errors: Floats) -> None:
    """Turn a token's `scores` into odds against its best reading, and set the errors of the loss out of context."""
    best = -np.inf
    for row in range(len(scores)):
        for tag in range(TAGS):
            if options.possible[first + row] >> tag & 1:
                for feature in range(FEATURES):
                    scores[row, tag] += weights[options.features[first + row, feature], tag]
                best = max(best, scores[row, tag])
    total = right = 0.0
    for row in range(len(scores)):
        for tag in range(TAGS):
            possible = options.possible[first + row] >> tag & 1
            scores[row, tag] = np.exp(max(scores[row, tag] - best, -30)) if possible else 0
            total += scores[row, tag]
            right += scores[row, tag] * (options.right[first + row] >> tag & 1)
    for row in range(len(scores) if right else 0):
        for tag in range(TAGS):
            errors[row, tag] = _ALONE * scores[row, tag] * (1 / total - (options.right[first + row] >> tag & 1) / right)


@kernel
def _keep_best(options: SplitOptions, first: int, own: Floats, rows: Ints, tags: Ints, odds: Array) -> int:
    """Keep the best readings, and a right one. `odds` gets theirs, then the same with the wrong ones at zero."""
    missing = bool(options.right[first : first + len(own)].any())
    labelled, count = missing, 0
    while count < _WIDTH:
        best, best_row, best_tag = 0.0, 0, 0
        for row in range(len(own)):
            for tag in range(TAGS):
                right = options.right[first + row] >> tag & 1
                eligible = count < _WIDTH - 1 and own[row, tag] > np.exp(-BEAM - 2)
                if own[row, tag] > best and (eligible or (missing and right)):
                    best, best_row, best_tag = own[row, tag], row, tag
        if not best:
            break
        right = options.right[first + best_row] >> best_tag & 1
        rows[count], tags[count], own[best_row, best_tag] = first + best_row, best_tag, 0
        odds[0, count], odds[1, count] = best, best if right or not labelled else 0
        count, missing = count + 1, missing and not right
    return count


@kernel
def _marginals(counts: Array, odds: Array, fits: Array) -> Array:
    """Forward-backward: the probability of each pair of adjacent readings."""
    forward, backward, pairs = np.zeros_like(odds), np.zeros_like(odds), np.zeros_like(fits)
    forward[0, 0] = backward[-1, 0] = 1
    scales = np.zeros(len(counts))
    for at in range(1, len(counts)):
        for reading in range(counts[at]):
            for earlier in range(counts[at - 1]):
                forward[at, reading] += forward[at - 1, earlier] * fits[at, earlier, reading] * odds[at, reading]
            scales[at] += forward[at, reading]
        for reading in range(counts[at]):
            forward[at, reading] /= scales[at]
    for at in range(len(counts) - 1, 0, -1):
        for earlier in range(counts[at - 1]):
            for reading in range(counts[at]):
                onward = fits[at, earlier, reading] * odds[at, reading] * backward[at, reading] / scales[at]
                backward[at - 1, earlier] += onward
                pairs[at, earlier, reading] = forward[at - 1, earlier] * onward
    return pairs
