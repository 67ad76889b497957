"""Names as they are written, lifted out of their batch."""

from typing import NamedTuple

import numpy as np

from mustalah.columns import Bytes, Ints, Letters
from mustalah.compiled import kernel
from mustalah.entities.matching import Runs
from mustalah.entities.words import FUSED, SWALLOWED, Words
from mustalah.tagging.protocol import CONJUNCTION
from mustalah.text.letters import to_text
from mustalah.text.tokens import GLUED, Tokens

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


def lift_mentions(tokens: Tokens, words: Words, names: Runs) -> tuple[NameMentions, Letters]:
    """The mentions, and their texts with a line break after each."""
    firsts, lasts, bounds = words.tokens[names.firsts], words.tokens[names.lasts], tokens.letter_bounds
    letters = np.empty((bounds[lasts + 1] - bounds[firsts] + lasts - firsts + 2).sum(), np.uint16)
    edges = np.zeros(len(firsts) + 1, np.int32)
    _spell(tokens.letters, bounds, tokens.flags, firsts, lasts, names.cuts, letters, edges)
    # In للقاهرة the preposition has swallowed part of the article, so it stays in the span.
    skipped = (names.cuts & CONJUNCTION) + (names.cuts >> 1 & 1)
    starts = tokens.starts[firsts] + tokens.letter_offsets[bounds[firsts] + skipped]
    fields = tokens.field_bounds.searchsorted(firsts, "right").astype(np.int32) - 1
    openers = np.where(words.tokens[names.firsts - 1] < 0, 0, tokens.letters[bounds[firsts - 1] * (firsts > 0)])
    columns = fields, starts, tokens.ends[lasts], firsts, lasts, names.values, openers, edges[:-1], edges[1:] - 1
    return NameMentions(*(column.astype(np.int32, copy=False) for column in columns)), letters[: edges[-1]]


def texts_of(letters: Letters, starts: Ints, ends: Ints) -> list[str]:
    text = to_text(letters)
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


@kernel
def _spell(
    letters: Letters, bounds: Ints, flags: Bytes, firsts: Ints, lasts: Ints, cuts: Ints, spelled: Letters, edges: Ints
) -> None:
    size = 0
    for name in range(len(firsts)):
        first, particle = firsts[name], cuts[name] & SWALLOWED
        spelled[size], spelled[size + 1] = _ALEF, _LAM
        size += (particle >= FUSED) + (particle == SWALLOWED)
        for token in range(first, lasts[name] + 1):
            spelled[size] = _SPACE
            size += token > first and not flags[token] & GLUED
            skipped = (cuts[name] & CONJUNCTION) + (particle > 0) if token == first else 0
            for at in range(bounds[token] + skipped, bounds[token + 1]):
                spelled[size] = letters[at]
                size += 1
        spelled[size] = _SEPARATOR
        size += 1
        edges[name + 1] = size
