"""Choosing among each token's readings by how well neighbours fit.

All that a reading shows its neighbours is 32 bits of traits. A template masks some traits of two adjacent readings, and
what is left is hashed to a weight.
"""

from typing import Any

import numpy as np

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import strict_subroutine
from mustalah.tagging.protocol import AUX, VERB

MOST_READINGS = 4
PAIR_BITS = 19
WEIGHT_UNIT = np.float32(1 / 32)
# A longer sentence is tagged in pieces.
LONGEST_SENTENCE = 512

FRAME_BIT, CONJUNCTION_BIT, PARTICLE_BIT, INFLECTION_BIT, CLUSTER_BIT, WORD_BIT = 5, 7, 8, 10, 14, 20
TAG_MASK = (1 << FRAME_BIT) - 1
CLUSTERS = 1 << WORD_BIT - CLUSTER_BIT
WORDS = 1 << 32 - WORD_BIT

_KIND = (1 << CONJUNCTION_BIT) - 1  # The tag and the frame.
_PROCLITICS = 7 << CONJUNCTION_BIT
_INFLECTION = 15 << INFLECTION_BIT
_CLUSTER = CLUSTERS - 1 << CLUSTER_BIT
_WORD = WORDS - 1 << WORD_BIT
_TEMPLATES = (
    (0, 0),
    (_PROCLITICS, 0),
    (_INFLECTION, _INFLECTION),
    (_WORD, 0),
    (0, _WORD),
    (_CLUSTER, 0),
    (0, _CLUSTER),
    (_WORD, _WORD),
)
TEMPLATES = len(_TEMPLATES)
_MASKS = np.array([(_KIND | left) << 32 | _KIND | _PROCLITICS | right for left, right in _TEMPLATES], np.uint64)
_MIXERS = np.array([pow(0x9E3779B97F4A7C15, template + 1, 1 << 64) for template in range(TEMPLATES)], np.uint64)
_HALF, _PAIR_SHIFT = np.uint64(32), np.uint64(64 - PAIR_BITS)


@strict_subroutine
def traits_of(split: Any, tag: int, cluster: int, word: int) -> int:
    inflection = split.person if tag == VERB or tag == AUX else split.ending
    traits: int = split.traits | tag | inflection << INFLECTION_BIT | cluster << CLUSTER_BIT | word << WORD_BIT
    return traits


@strict_subroutine
def pair_feature(left: Any, right: Any, template: int) -> Any:
    """Where the weight of two adjacent readings' traits is."""
    return ((np.uint64(left) << _HALF | np.uint64(right)) & _MASKS[template]) * _MIXERS[template] >> _PAIR_SHIFT


@strict_subroutine
def pair_score(left: Any, right: Any, pairs: Array) -> Any:
    score = 0
    for template in range(TEMPLATES):
        score += pairs[pair_feature(left, right, template)]
    return score


@strict_subroutine
def choose(readings: Array, pairs: Array, length: int, rows: Ints, counts: Ints, totals: Floats, links: Ints) -> None:
    """Viterbi. Position `i` has `counts[i]` readings from `rows[i]` on, and `rows[i]` is moved to the best of them.

    The tokens are at positions 1 to `length`, between two full stops. `pairs` are in WEIGHT_UNIT.
    """
    totals[0, 0] = 0
    for at in range(1, length + 2):
        if counts[at] == 1 and counts[at - 1] == 1:
            totals[at, 0], links[at, 0] = 0, 0
            continue
        for option in range(counts[at]):
            reading = readings[rows[at] + option]
            best, link = np.float32(-np.inf), 0
            for earlier in range(counts[at - 1]):
                fit = pair_score(readings[rows[at - 1] + earlier].traits, reading.traits, pairs)
                score = np.float32(fit) * WEIGHT_UNIT + totals[at - 1, earlier]
                best, link = max(best, score), link + (earlier - link) * (score > best)
            totals[at, option], links[at, option] = best + reading.score, link
    option = links[length + 1, 0]
    for at in range(length, 0, -1):
        rows[at] += option
        option = links[at, option]
