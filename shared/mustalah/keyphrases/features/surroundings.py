"""Where each token stands and what is next to it, as bits that a phrase takes from its first and last tokens."""

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array, Bools, Bytes, Ints
from mustalah.compiled import strict_kernel
from mustalah.tagging.protocol import ADJ, ADP, ARTICLE, CONJUNCTION, PARTICLE, PRON, PUNCT, VERB
from mustalah.text.letters import ARABIC, LATIN, PLANE_SIZE, to_letters
from mustalah.text.tokens import SENTENCE_START

# A phrase takes these from its first token, up to sentence_end, and the rest from its last.
SURROUNDINGS = (
    "title", "opening", "lead", "early", "sentence_start", "short_line", "after_preposition", "after_verb",
    "after_pronoun", "after_quote", "coordinated", "definite",
    "sentence_end", "before_colon", "before_gloss", "before_verb", "before_pronoun", "before_quote", "before_mark",
)  # fmt: skip
(
    TITLE, OPENING, LEAD, EARLY, OPENS_SENTENCE, SHORT_LINE, AFTER_PREPOSITION, AFTER_VERB,
    AFTER_PRONOUN, AFTER_QUOTE, COORDINATED, DEFINITE,
    ENDS_SENTENCE, BEFORE_COLON, BEFORE_GLOSS, BEFORE_VERB, BEFORE_PRONOUN, BEFORE_QUOTE, BEFORE_MARK,
) = (1 << bit for bit in range(len(SURROUNDINGS)))  # fmt: skip
OF_FIRST, QUOTED = ENDS_SENTENCE - 1, AFTER_QUOTE | BEFORE_QUOTE

_LEAD_TOKENS, _EARLY_TOKENS, _HEADING_WORDS = 35, 120, 6
_QUOTE, _COLON, _BRACKET, _STOP = range(1, 5)
_MARKS = np.zeros(PLANE_SIZE, np.uint8)
for _mark, _characters in ((_QUOTE, "\"«»“”„'‘’"), (_COLON, ":"), (_BRACKET, "([{"), (_STOP, ".!،")):
    _MARKS[to_letters(_characters)] = _mark


class TokenSurroundings:
    def __init__(self, candidates: Candidates) -> None:
        tagged, tokens = candidates.tagged, candidates.tagged.tokens
        # Per token: its place in its title or text, and its sentence.
        self.places, self.sentences, self.bits = np.empty((3, len(tokens)), np.int32)
        marks = _MARKS.take(tokens.initials())
        columns = (tokens.field_bounds, tokens.flags, tokens.kinds, marks, tagged.tags, tagged.clitics)
        _find_surroundings(*columns, self.places, self.sentences, self.bits)

    def of(self, firsts: Array, lasts: Array) -> Array:
        """The `SURROUNDINGS` of runs of tokens, a bit each."""
        return np.asarray(self.bits.take(firsts) & OF_FIRST | self.bits.take(lasts) & ~OF_FIRST)


def has_all(bits: Array, *names: str) -> Bools:
    wanted = sum(1 << SURROUNDINGS.index(name) for name in names)
    return np.asarray(bits & wanted == wanted)


def is_quoted(bits: Array) -> Bools:
    return has_all(bits, "after_quote", "before_quote")


@strict_kernel
def _find_surroundings(
    field_bounds: Ints,
    flags: Bytes,
    kinds: Bytes,
    marks: Bytes,
    tags: Bytes,
    clitics: Bytes,
    places: Ints,
    sentences: Ints,
    bits: Ints,
) -> None:
    start = 0
    for field in range(len(field_bounds) - 1):
        origin, opened = field_bounds[field], False
        while start < field_bounds[field + 1]:
            end, words, first_word, last_word = start, 0, -1, -1
            while end == start or (end < len(flags) and not flags[end] & SENTENCE_START):
                if kinds[end] == ARABIC or kinds[end] == LATIN:
                    first_word, last_word, words = end if words == 0 else first_word, end, words + 1
                end += 1
            is_heading = words <= _HEADING_WORDS and marks[end - 1] != _STOP
            for token in range(start, end):
                place = token - origin
                found = OPENS_SENTENCE * (token == first_word) | ENDS_SENTENCE * (token >= last_word)
                if field & 1:
                    found |= LEAD * (place < _LEAD_TOKENS) | EARLY * (place < _EARLY_TOKENS) | SHORT_LINE * is_heading
                    if not opened and tags[token] <= ADJ:
                        found, opened = found | OPENING, True
                else:
                    found |= TITLE
                found |= AFTER_PREPOSITION * (clitics[token] & PARTICLE != 0)
                found |= COORDINATED * (clitics[token] & CONJUNCTION != 0) | DEFINITE * (clitics[token] & ARTICLE != 0)
                if token > start:
                    tag = tags[token - 1]
                    found |= (
                        AFTER_PREPOSITION * (tag == ADP) | AFTER_VERB * (tag == VERB) | AFTER_PRONOUN * (tag == PRON)
                    )
                    found |= AFTER_QUOTE * (marks[token - 1] == _QUOTE)
                if token + 1 < end:
                    tag, mark = tags[token + 1], marks[token + 1]
                    found |= BEFORE_COLON * (mark == _COLON) | BEFORE_QUOTE * (mark == _QUOTE)
                    found |= BEFORE_GLOSS * (mark == _BRACKET or kinds[token + 1] == LATIN)
                    found |= BEFORE_VERB * (tag == VERB) | BEFORE_PRONOUN * (tag == PRON) | BEFORE_MARK * (tag == PUNCT)
                places[token], sentences[token], bits[token] = place, start, found
            start = end
