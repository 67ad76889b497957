"""What a phrase's own words and its neighbours say of it, by two linear models over hashed features.

One tells how likely an occurrence is to be a keyphrase. The other tells how likely it is to be cut at the right places,
given that a keyphrase stands there.
"""

import numpy as np

from mustalah.candidates.batch import KEPT, Candidates
from mustalah.columns import Array, Bytes, Floats, Hashes, Ints
from mustalah.compiled import kernel, subroutine
from mustalah.keyphrases.features.evidence import Features, rows_of
from mustalah.keyphrases.knowledge import WORDING_MODELS, WORDING_SLOTS
from mustalah.keyphrases.network import probability
from mustalah.tagging.protocol import ARTICLE
from mustalah.text.hashing import extend
from mustalah.text.tokens import SENTENCE_START

# A phrase's first occurrences stand for the rest.
_SAMPLED = 8
_TEMPLATES = 19


def sampled_occurrences(candidates: Candidates, phrases: Array) -> tuple[Array, Array, Floats]:
    """Some occurrences of each phrase, the bounds of each phrase's among those, and how many it has."""
    starts, ends = candidates.occurrence_bounds.take(phrases), candidates.occurrence_bounds.take(phrases + 1)
    return rows_of(starts, np.minimum(ends, starts + _SAMPLED))


def wording_slots(candidates: Candidates, occurrences: Array) -> Ints:
    """For each occurrence, the rows of the weights that apply to it."""
    tagged, slots = candidates.tagged, np.empty((len(occurrences), _TEMPLATES), np.int32)
    runs = candidates.firsts.take(occurrences), candidates.lasts.take(occurrences), candidates.flags.take(occurrences)
    _find_slots(tagged.tokens.flags, tagged.tags, tagged.clitics, tagged.lemmas, *runs, slots)
    return slots


def wording_features(candidates: Candidates, phrases: Ints, weights: Floats) -> Features:
    rows, bounds, sizes = sampled_occurrences(candidates, phrases)
    scores, starts = np.zeros((len(WORDING_MODELS), len(rows)), np.float32), bounds[:-1]
    _add_weights(wording_slots(candidates, rows), weights, scores)
    pooled: Features = {
        "first": scores.take(starts, axis=1),
        "mean": np.add.reduceat(scores, starts, axis=1) / sizes,
        "most": np.maximum.reduceat(scores, starts, axis=1),
        "total": np.log(np.add.reduceat(probability(scores), starts, axis=1) + 1e-4),
    }
    return {
        f"{model}_{how}": row for how, both in pooled.items() for model, row in zip(WORDING_MODELS, both, strict=True)
    }


@subroutine
def _slot(template: int, one: np.uint64, other: np.uint64) -> int:
    return int(extend(extend(template, one), other) & np.uint64(WORDING_SLOTS - 1))


@subroutine
def _form(tags: Bytes, clitics: Bytes, token: int) -> np.uint64:
    return np.uint64(1 + 16 * np.int64(tags[token]) + clitics[token])


@kernel
def _find_slots(
    token_flags: Bytes,
    tags: Bytes,
    clitics: Bytes,
    lemmas: Hashes,
    firsts: Ints,
    lasts: Ints,
    flags: Bytes,
    slots: Ints,
) -> None:
    none = np.uint64(0)
    for row in range(len(firsts)):
        first, last = firsts[row], lasts[row]
        before = before_form = after = after_form = none
        if not token_flags[first] & SENTENCE_START:
            before, before_form = lemmas[first - 1], _form(tags, clitics, first - 1)
        if last + 1 < len(tags) and not token_flags[last + 1] & SENTENCE_START:
            after, after_form = lemmas[last + 1], _form(tags, clitics, last + 1)
        head, head_form, tail = lemmas[first], _form(tags, clitics, first), lemmas[last]
        shape = np.uint64(16 * np.int64(tags[first]) + (clitics[first] & ARTICLE))
        for token in range(first + 1, last + 1):
            shape = extend(shape, _form(tags, clitics, token))
        size, is_long, second = np.uint64(min(last - first, 2)), np.uint64(last > first), min(first + 1, last)
        pairs = (
            (shape, none), (shape, before_form), (shape, after_form), (np.uint64(flags[row] & ~KEPT & 255), size),
            (head, is_long), (tail, is_long), (lemmas[second], size), (lemmas[max(last - 1, first)], size),
            (extend(head, size), _form(tags, clitics, second)),
            (before, before_form), (before_form, head_form), (before, head_form), (before_form, head), (before, head),
            (after, after_form), (_form(tags, clitics, last), after_form), (_form(tags, clitics, last), after),
            (tail, after_form), (tail, after),
        )  # fmt: skip
        for template in range(_TEMPLATES):
            slots[row, template] = _slot(template, pairs[template][0], pairs[template][1])


@kernel
def _add_weights(slots: Ints, weights: Floats, scores: Floats) -> None:
    for row in range(len(slots)):
        chosen = boundary = np.float32(0)
        for template in range(_TEMPLATES):
            slot = np.uint64(slots[row, template])
            chosen, boundary = chosen + weights[slot, 0], boundary + weights[slot, 1]
        scores[0, row], scores[1, row] = chosen, boundary
