"""Where each occurrence of a phrase stands and what is next to it, as bits."""

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array, Ints, owners
from mustalah.tagging.protocol import ADP, ARTICLE, CONJUNCTION, PARTICLE, VERB
from mustalah.text.letters import LATIN
from mustalah.text.tokens import SENTENCE_START

# What a phrase's first token says about it, then what its last token says.
BEFORE = (
    "title",
    "lead",
    "early",
    "sentence_start",
    "after_preposition",
    "after_verb",
    "coordinated",
    "definite",
    "after_quote",
)
AFTER = ("sentence_end", "before_colon", "before_gloss", "before_verb", "before_quote")

_LEAD_TOKENS, _EARLY_TOKENS = 35, 120
_QUOTE, _COLON, _BRACKET = 1, 2, 3
_MARKS = np.zeros(0x10000, np.uint8)
_MARKS[[*map(ord, "\"«»“”„'‘’")]] = _QUOTE
_MARKS[ord(":")], _MARKS[ord("(")] = _COLON, _BRACKET


class Surroundings:
    """Per token: its sentence, its place in its field, and the `BEFORE` and `AFTER` bits."""

    def __init__(self, candidates: Candidates) -> None:
        tagged, tokens = candidates.tagged, candidates.tagged.tokens
        fields = owners(tokens.field_bounds)
        in_text = fields & 1 > 0
        self.places: Ints = np.arange(len(tokens), dtype=np.int32) - tokens.field_bounds.take(fields)
        starts_sentence = tokens.flags & SENTENCE_START > 0
        self.sentences: Ints = starts_sentence.cumsum(dtype=np.int32)
        marks = _MARKS.take(tokens.letters.take(tokens.letter_bounds[:-1]))
        is_quote, is_verb, goes_on = marks == _QUOTE, tagged.tags == VERB, ~starts_sentence
        self.before = _as_bits(
            ~in_text,
            in_text & (self.places < _LEAD_TOKENS),
            in_text & (self.places < _EARLY_TOKENS),
            starts_sentence,
            _previous(tagged.tags == ADP) & goes_on | (tagged.clitics & PARTICLE > 0),
            _previous(is_verb) & goes_on,
            tagged.clitics & CONJUNCTION > 0,
            tagged.clitics & ARTICLE > 0,
            _previous(is_quote) & goes_on,
        )
        is_foreign = (tokens.kinds == LATIN) & goes_on
        self.after = _as_bits(
            ~_next(goes_on),
            _next((marks == _COLON) & goes_on),
            _next(is_foreign | (marks == _BRACKET) & goes_on),
            _next(is_verb & goes_on),
            _next(is_quote & goes_on),
        )


def _previous(column: Array) -> Array:
    shifted = np.zeros_like(column)
    shifted[1:] = column[:-1]
    return shifted


def _next(column: Array) -> Array:
    return _previous(column[::-1])[::-1]


def _as_bits(*columns: Array) -> Array:
    bits = np.zeros(len(columns[0]), np.uint16)
    for bit, column in enumerate(columns):
        bits |= column * np.uint16(1 << bit)
    return bits
