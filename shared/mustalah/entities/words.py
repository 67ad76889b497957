"""A batch's tokens as the recogniser reads them, and what it knows of each word."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mustalah.columns import Array, Bytes, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.key_index import KeyIndex
from mustalah.tagging.protocol import ARTICLE, CONJUNCTION, Tagged
from mustalah.text.hashing import EMPTY, extend
from mustalah.text.letters import ARABIC, DIGIT, FOLDED
from mustalah.text.tokens import AFTER_HASHTAG, GLUED, LINE_START, SENTENCE_START

# A cut takes the leading clitics off a word. It is CONJUNCTION or 0, plus one of these or 0.
PLAIN = 2  # بمصر
FUSED = 4  # للقاهرة, in which the article has lost its alef.
SWALLOWED = 6  # للجنة, in which nothing is left of the article.
CUTS = 8

# Empty places on each side of a field, so that looking at neighbours needs no checks.
MARGIN = 8

# Traits: the tag and the clitics, which come from the tagger, then the token's kind, then these.
TAGGER_BITS = 9
_KIND_BIT, _FLAG_BIT = TAGGER_BITS, TAGGER_BITS + 3
IS_GLUED, STARTS_SENTENCE, STARTS_LINE, IS_QUOTED, IN_TITLE, IS_MARGIN = (1 << _FLAG_BIT + bit for bit in range(6))
# It begins with و, whatever the tagger made of that, or follows a comma.
MAY_BE_LISTED = IS_MARGIN << 1
_LONGEST_QUOTE = 8

_ALEF, _LAM, _WAW, _FEH, _BEH, _KAF = map(ord, "الوفبك")
_QUOTE, _COMMA = map(ord, '"،')
_MARKS = np.zeros(len(FOLDED), np.int8)
_MARKS[[*map(ord, '«“([„"')]], _MARKS[[*map(ord, "»”)]")]] = 1, -1


class Words(NamedTuple):
    """A row for each place: a token, or the margin of a field."""

    tokens: Ints  # -1 in a margin.
    hashes: Hashes  # Of the folded word, with its article and any pronoun.
    cuts: Bytes  # As the tagger made them.
    traits: Ints
    document_bounds: Ints


@dataclass(frozen=True)
class WordTable:
    """What untagged text showed of each word. The last row is for words that it didn't have."""

    index: KeyIndex
    vectors: Array  # int8
    facts: Array  # uint16, in the columns below.


# Its class; its rank if it is common, or else a number for its class; its count, and its share in names, as steps.
CLASS, COMMON, COUNT, NAME_SHARE = range(4)


def read_words(tagged: Tagged) -> Words:
    tokens = tagged.tokens
    size, documents = len(tokens) + MARGIN * len(tokens.field_bounds), len(tokens.field_bounds) // 2
    columns = np.empty((2, size), np.int32)
    columns[0], columns[1] = -1, IS_MARGIN
    bounds = np.arange(0, 2 * MARGIN * documents + 1, 2 * MARGIN, dtype=np.int32)
    bounds += tokens.field_bounds[::2]
    words = Words(columns[0], np.zeros(size, np.uint64), np.zeros(size, np.uint8), columns[1], bounds)
    _read(
        FOLDED, _MARKS, tokens.letters, tokens.letter_bounds, tokens.field_bounds, tokens.kinds, tokens.flags,
        tagged.tags, tagged.clitics, tagged.word_starts, tagged.stem_starts, *words[:4],
    )  # fmt: skip
    return words


@strict_subroutine
def can_cut(letters: Letters, start: int, end: int, cut: int) -> bool:
    """Whether a word's letters allow a cut."""
    at, particle = start + (cut & CONJUNCTION), cut & SWALLOWED
    if cut == 0 or end - at - (particle > 0) < 2:
        return cut == 0
    if cut & CONJUNCTION and letters[start] != _WAW and letters[start] != _FEH:
        return False
    if particle >= FUSED:
        return bool(letters[at] == _LAM and letters[at + 1] == _LAM)
    return bool(particle == 0 or letters[at] == _BEH or letters[at] == _LAM or letters[at] == _KAF)


@strict_subroutine
def hash_word(folded: Letters, letters: Letters, start: int, end: int, cut: int) -> Any:
    """`hash_words` of what a cut leaves, with the article written in full."""
    word, particle = EMPTY, cut & SWALLOWED
    if particle >= FUSED:
        word = extend(word, _ALEF)
    if particle == SWALLOWED:
        word = extend(word, _LAM)
    for at in range(start + (cut & CONJUNCTION) + (particle > 0), end):
        word = extend(word, folded[letters[at]])
    return word


@strict_kernel
def _read(
    folded: Letters,
    marks: Array,
    letters: Letters,
    letter_bounds: Ints,
    field_bounds: Ints,
    kinds: Bytes,
    flags: Bytes,
    tags: Bytes,
    clitics: Bytes,
    word_starts: Bytes,
    stem_starts: Bytes,
    tokens: Ints,
    hashes: Hashes,
    cuts: Bytes,
    traits: Ints,
) -> None:
    for field in range(len(field_bounds) - 1):
        opened = -1
        for token in range(field_bounds[field], field_bounds[field + 1]):
            place, start, flag = token + MARGIN * (field + 1), letter_bounds[token], flags[token]
            cut = clitics[token] & CONJUNCTION
            if word_starts[token] > cut:
                article = stem_starts[token] - word_starts[token] if clitics[token] & ARTICLE else 2
                cut += SWALLOWED if article == 0 else FUSED if article == 1 else PLAIN
            tokens[place], cuts[place] = token, cut
            hashes[place] = hash_word(folded, letters, start, letter_bounds[token + 1], cut)
            trait = tags[token] | clitics[token] << 5 | max(kinds[token] - ARABIC + 1, 0) << _KIND_BIT
            trait |= IS_GLUED * (flag & GLUED > 0) | IN_TITLE * (field & 1 == 0)
            if letters[start] == _WAW or (not flag & SENTENCE_START and letters[start - 1] == _COMMA):
                trait |= MAY_BE_LISTED
            if flag & SENTENCE_START:
                # A name may run on after a full stop, as إن.بي.سي does, but not after a line or a gap.
                is_cut_off = flag & LINE_START > 0 or ARABIC <= kinds[token - 1] <= DIGIT
                trait |= STARTS_SENTENCE | STARTS_LINE * is_cut_off
            traits[place] = trait | STARTS_LINE * (flag & AFTER_HASHTAG > 0)
            if kinds[token] > DIGIT and marks[letters[start]]:
                is_near = opened >= 0 and place - opened <= _LONGEST_QUOTE
                if marks[letters[start]] < 0 or (letters[start] == _QUOTE and opened >= 0 and flag & GLUED):
                    for inside in range(opened + 1 if is_near else place, place):
                        traits[inside] |= IS_QUOTED
                    opened = -1
                else:
                    opened = place
