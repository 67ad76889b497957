"""Names as they are written, lifted out of their batch."""

from typing import NamedTuple

import numpy as np

from mustalah.columns import Bytes, Ints, Letters
from mustalah.compiled import strict_kernel
from mustalah.entities.matching import Runs
from mustalah.entities.words import FUSED, SWALLOWED, Words
from mustalah.tagging.protocol import CONJUNCTION
from mustalah.text.texts import Texts
from mustalah.text.tokens import GLUED, Tokens, field_of

_ALEF, _LAM, _SPACE, _SEPARATOR = map(ord, "ال \n")


class NameMentions(NamedTuple):
    """A row for each mention. Its text is a run of some `Letters`: clean, and with the article written in full."""

    fields: Ints
    starts: Ints
    ends: Ints
    firsts: Ints  # Tokens, or -1 in boilerplate.
    lasts: Ints
    types: Ints
    openers: Ints  # The first letter of the token before it.
    text_starts: Ints
    text_ends: Ints

    def texts(self, letters: Letters) -> Texts:
        return Texts(letters, self.text_starts, self.text_ends)


def lift_mentions(tokens: Tokens, words: Words, names: Runs) -> tuple[NameMentions, Letters]:
    """The mentions, and their texts with a line break after each."""
    firsts, lasts = words.tokens.take(names.firsts), words.tokens.take(names.lasts)
    letters, found = tokens.room_to_spell(firsts, lasts), np.empty((6, len(firsts)), np.int32)
    size = _lift(
        tokens.field_bounds, tokens.starts, tokens.ends, tokens.flags, tokens.letters, tokens.letter_bounds,
        tokens.letter_offsets, firsts, lasts, names.cuts, letters, found,
    )  # fmt: skip
    fields, starts, ends, openers, text_starts, text_ends = found
    types = names.values.astype(np.int32, copy=False)
    return NameMentions(fields, starts, ends, firsts, lasts, types, openers, text_starts, text_ends), letters[:size]


@strict_kernel
def _lift(
    field_bounds: Ints, starts: Ints, ends: Ints, flags: Bytes, letters: Letters, bounds: Ints, offsets: Bytes,
    firsts: Ints, lasts: Ints, cuts: Ints, spelled: Letters, found: Ints,
) -> int:  # fmt: skip
    size = 0
    for name, first in enumerate(firsts):
        field, particle, conjunction = field_of(field_bounds, first), cuts[name] & SWALLOWED, cuts[name] & CONJUNCTION
        # In للقاهرة the preposition has swallowed part of the article, so it stays in the span.
        found[0, name], found[1, name] = (
            field,
            starts[first] + offsets[bounds[first] + conjunction + (particle >> 1 & 1)],
        )
        found[2, name], found[4, name] = ends[lasts[name]], size
        found[3, name] = letters[bounds[first - 1]] if first > field_bounds[field] else 0
        spelled[size], spelled[size + 1] = _ALEF, _LAM
        size += (particle >= FUSED) + (particle == SWALLOWED)
        for token in range(first, lasts[name] + 1):
            spelled[size] = _SPACE
            size += token > first and not flags[token] & GLUED
            for at in range(bounds[token] + (conjunction + (particle > 0) if token == first else 0), bounds[token + 1]):
                spelled[size] = letters[at]
                size += 1
        spelled[size], found[5, name] = _SEPARATOR, size
        size += 1
    return size
