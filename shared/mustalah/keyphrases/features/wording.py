"""What a phrase's own words and its neighbours say of it, by two linear models over hashed features.

One tells how likely an occurrence is to be a keyphrase. The other tells how likely it is to be cut at the right places,
given that a keyphrase stands there.
"""

import numpy as np

from mustalah.candidates.batch import KEPT, Candidates
from mustalah.columns import Array, Bytes, Floats, Hashes, Ints
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.compiled.lanes import prefetch
from mustalah.keyphrases.features import column
from mustalah.keyphrases.features.evidence import Shortlist
from mustalah.keyphrases.knowledge import WORDING_MODELS, WORDING_SLOTS
from mustalah.keyphrases.network import chance
from mustalah.tagging.protocol import ARTICLE
from mustalah.text.hashing import extend
from mustalah.text.tokens import SENTENCE_START

_TEMPLATES, _MODELS = 19, len(WORDING_MODELS)


def wording_slots(candidates: Candidates, occurrences: Array) -> Ints:
    """For each occurrence, the rows of the weights that apply to it."""
    tagged, slots = candidates.tagged, np.empty((len(occurrences), _TEMPLATES), np.int32)
    runs = candidates.firsts, candidates.lasts, candidates.flags, occurrences.astype(np.int32, copy=False)
    _find_slots(tagged.tokens.flags, tagged.tags, tagged.clitics, tagged.lemmas, *runs, slots)
    return slots


def add_wording(candidates: Candidates, shortlist: Shortlist, weights: Floats) -> None:
    _pool(wording_slots(candidates, shortlist.sampled), shortlist.sampled_bounds, weights, shortlist.rows)


@strict_subroutine
def _form(tags: Bytes, clitics: Bytes, token: int) -> np.uint64:
    return np.uint64(1 + 16 * np.int64(tags[token]) + clitics[token])


@strict_kernel
def _find_slots(
    token_flags: Bytes,
    tags: Bytes,
    clitics: Bytes,
    lemmas: Hashes,
    firsts: Ints,
    lasts: Ints,
    flags: Bytes,
    occurrences: Ints,
    slots: Ints,
) -> None:
    none = np.uint64(0)
    for place, row in enumerate(occurrences):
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
            one, other = pairs[template]
            slots[place, template] = extend(extend(template, one), other) & np.uint64(WORDING_SLOTS - 1)


@strict_kernel
def _pool(slots: Ints, bounds: Ints, weights: Floats, rows: Floats) -> None:
    for place in range(len(slots)):
        for template in range(_TEMPLATES):
            prefetch(weights, slots[place, template])
    for row in range(len(rows)):
        for model in range(_MODELS):
            total, most, chances = np.float32(0), np.float32(-np.inf), np.float32(0)
            for place in range(bounds[row], bounds[row + 1]):
                score = np.float32(0)
                for template in range(_TEMPLATES):
                    score += weights[slots[place, template], model]
                if place == bounds[row]:
                    rows[row, column.wording_first + model] = score
                total, most, chances = total + score, max(most, score), chances + chance(score)
            rows[row, column.wording_mean + model] = total / (bounds[row + 1] - bounds[row])
            rows[row, column.wording_most + model] = most
            rows[row, column.wording_total + model] = np.log(chances + np.float32(1e-4))
