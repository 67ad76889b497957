"""Dropping, all at once, the many cues that can be seen to explain nothing. Weighing one's terms takes far longer."""

import numpy as np

from mustalah.columns import Array, Bools, Floats
from mustalah.lexicon.word_classes import DEFINITION_HEADINGS
from mustalah.tagging.protocol import Tagged
from mustalah.termbase.words import are_among
from mustalah.text.letters import LATIN, PUNCTUATION
from mustalah.text.tokens import GLUED, LINE_START, SENTENCE_START

SLOT_BITS = 16

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STEPS = np.arange(-3, 5)
_HEADING_REACH = 3_000


def are_hopeful(tagged: Tagged, places: Array, weights: Floats) -> Bools:
    return np.asarray(weights[screening_features(tagged, places)].sum(axis=1) >= 0)


def screening_features(tagged: Tagged, places: Array) -> Array:
    """For each place, the slots of the words and tags around it, and of where it stands in its sentence."""
    tokens = tagged.tokens
    fields = tokens.field_bounds.searchsorted(places, "right")
    near = np.clip(
        places[:, None] + _STEPS, tokens.field_bounds[fields - 1, None], tokens.field_bounds[fields, None] - 1
    )
    initials, kinds = tokens.letters[tokens.letter_bounds[near]], tokens.kinds[near]
    shapes = np.where(kinds == PUNCTUATION, initials, tagged.tags[near] + 32 * tagged.clitics[near].astype(np.int64))
    shapes = np.where(kinds == LATIN, -1 - (initials < ord("a")), shapes) * (near == places[:, None] + _STEPS)
    sentences = np.append(np.flatnonzero(tokens.flags & SENTENCE_START), len(tokens))
    later = sentences.searchsorted(places, "right")
    before, after = (np.frexp(size**2)[1] for size in (places - sentences[later - 1], sentences[later] - places))
    is_foreign, opens_line = tokens.kinds[places] == LATIN, tokens.flags[sentences[later - 1]] & LINE_START
    heading, sizes = are_under_heading(tagged, places), tokens.letter_bounds[places + 1] - tokens.letter_bounds[places]
    whole = [0 * places, before, after, before + 32 * opens_line, before + 32 * heading, sizes, tagged.stems[places]]
    parts = [
        tagged.stems[near],
        shapes,
        shapes[:, 1:] << 20 ^ shapes[:, :-1],
        tokens.flags[near] & (GLUED | LINE_START),
    ]
    values = np.column_stack([part.astype(np.uint64) for part in (*whole, *parts)])
    sorts = np.where(is_foreign, 1, np.where(tokens.kinds[places] == PUNCTUATION, 2, 3))
    names = (4 * np.arange(values.shape[1]) + sorts[:, None]).astype(np.uint64)
    return np.asarray((values * _MIXER ^ names * _MIXER) * _MIXER >> np.uint64(64 - SLOT_BITS))


def are_under_heading(tagged: Tagged, places: Array) -> Bools:
    """Whether a word such as التعريفات comes not long before each place."""
    tokens = tagged.tokens
    headings = np.append(-1, np.flatnonzero(are_among(tokens, DEFINITION_HEADINGS)))
    lows = tokens.field_bounds[tokens.field_bounds.searchsorted(places, "right") - 1]
    return np.asarray(headings[headings.searchsorted(places) - 1] >= np.maximum(lows, places - _HEADING_REACH))
