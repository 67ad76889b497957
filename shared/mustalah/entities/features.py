"""What the recogniser sees of each word that may be part of a name."""

from typing import Any, NamedTuple

import numpy as np

from mustalah.candidates.grouping import number_within
from mustalah.columns import Array, Bools, Bytes, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.compiled.lanes import prefetch
from mustalah.entities.logistic import slot
from mustalah.entities.matching import Runs
from mustalah.entities.words import (
    CLASS,
    COMMON,
    COUNT,
    IN_TITLE,
    IS_MARGIN,
    IS_QUOTED,
    MAY_BE_LISTED,
    NAME_SHARE,
    STARTS_LINE,
    TAGGER_BITS,
    Words,
)
from mustalah.key_index import AHEAD
from mustalah.tagging.protocol import ARTICLE, Tagged
from mustalah.text.letters import FOLDED

# The network's inputs are sums of word vectors. These are how many words each has: five words in a row, the
# neighbours of the word's first other use in the document, the word before its list, and those further to each side.
INPUT_SIZES = (1, 1, 1, 1, 1, 1, 1, 1, 6, 3)
INPUTS, VECTORS = len(INPUT_SIZES), sum(INPUT_SIZES)
# Features with few values feed the hidden layer. Those of particular words go straight to the scores.
DEEP, DEEP_BITS = 28, 13
WIDE, WIDE_BITS = 24, 18
# The first features of each kind depend on the tagger.
TAGGER_DEEP, TAGGER_WIDE = 5, 1
# The wide features that are about the word itself, or the word before it.
WORD_COLUMNS = (2, 3, 6, 7, 8, 9, 10, 11)

# The bits that each of `screening_values` needs.
SCREENING_BITS = (16, 16, 16, 16, 16, 19, 12, 12, 15)
SCREENING = len(SCREENING_BITS)

# A known name has a code from each source, or 0: labels, names found in untagged text, and the list of places.
SOURCES = 3
LABELLED, HARVESTED, LISTED_PLACE = range(SOURCES)

_TAGGER = (1 << TAGGER_BITS) - 1
_SHAPE = ~(_TAGGER | IN_TITLE | IS_QUOTED)
_LETTER_BITS = 16
_LONGEST_LIST = 24  # Words.


class Features(NamedTuple):
    """A row for each word that is looked at."""

    vectors: Ints  # Rows of the word table.
    deep: Ints
    wide: Ints
    follows: Bools  # Whether a name may run on into it from the row before.


@strict_subroutine
def screening_values(traits: Ints, facts: Array, at: int) -> tuple[Any, ...]:
    """The signs that a place is part of a name, as the columns of a logistic model."""
    shares = facts[at - 1, NAME_SHARE] << 8 | facts[at, NAME_SHARE] << 4 | facts[at + 1, NAME_SHARE]
    earlier = facts[at - 3, NAME_SHARE] << 8 | facts[at - 2, NAME_SHARE] << 4 | facts[at - 1, NAME_SHARE]
    tags = (traits[at - 1] & 31) << 10 | (traits[at] & 31) << 5 | traits[at + 1] & 31
    return (
        np.uint64(facts[at - 2, COMMON]), np.uint64(facts[at - 1, COMMON]), np.uint64(facts[at, COMMON]),
        np.uint64(facts[at + 1, COMMON]), np.uint64(facts[at, CLASS]), np.uint64(traits[at]),
        np.uint64(shares), np.uint64(earlier), np.uint64(tags),
    )  # fmt: skip


def list_features(tagged: Tagged, words: Words, rows: Ints, facts: Array, places: Ints, marks: Bytes) -> Features:
    """`rows` and `facts` are the word table's for every place, and `marks` are from `mark_known`."""
    numbers, _, leaders = number_within(words.hashes.take(places), places.searchsorted(words.document_bounds))
    size, tokens = len(places), tagged.tokens
    vectors, deep, wide = (np.empty((size, width), np.int32) for width in (VECTORS, DEEP, WIDE))
    features = Features(vectors, deep, wide, np.empty(size, np.bool_))
    _list_features(
        FOLDED, tokens.letters, tokens.letter_bounds, tokens.forms, tagged.stem_starts, words.tokens, words.hashes,
        words.traits, rows, facts, marks, places, numbers, np.zeros((len(leaders), 2), np.int32), *features,
    )  # fmt: skip
    return features


def mark_known(words: Words, known: Runs, codes: Bytes, looked_at: Bools) -> Bytes:
    """For each place, the codes of the longest known name there, and of a name of that word alone, with its position.

    `known` has matches among the rows of `codes`. The later words of any name are added to `looked_at`.
    """
    marks = np.zeros((len(words.cuts), 2, SOURCES + 1), np.uint8)
    _mark_known(*known, words.cuts, codes, looked_at, marks)
    return marks


@strict_kernel
def _mark_known(
    firsts: Ints, lasts: Ints, cuts: Ints, rows: Ints, tagger_cuts: Bytes, codes: Bytes, looked_at: Bools, marks: Bytes
) -> None:
    best_first = best_last = -1
    for run in range(len(firsts)):
        prefetch(codes, rows[min(run + AHEAD, len(rows) - 1)])
        first, last, row = firsts[run], lasts[run], rows[run]
        # Rows without a code are only beginnings of names.
        if codes[row, LABELLED] | codes[row, HARVESTED] | codes[row, LISTED_PLACE]:
            is_longest = first > best_last or (first == best_first and last > best_last)
            if is_longest:
                best_first, best_last = first, last
            for place in range(first, last + 1):
                looked_at[place] |= place > first
                for layer in range(1 - is_longest, 1 + (first == last and not marks[place, 1, SOURCES])):
                    for source in range(SOURCES):
                        marks[place, layer, source] = codes[row, source]
                    position = 1 + (place == first) + 2 * (place == last)
                    marks[place, layer, SOURCES] = position + 8 * (first == last and cuts[run] != tagger_cuts[first])


@strict_kernel
def _list_features(
    folded: Letters,
    letters: Letters,
    bounds: Ints,
    forms: Hashes,
    stem_starts: Bytes,
    tokens: Ints,
    hashes: Hashes,
    traits: Ints,
    rows: Ints,
    facts: Array,
    marks: Bytes,
    places: Ints,
    numbers: Ints,
    uses: Ints,
    vectors: Ints,
    deep: Ints,
    wide: Ints,
    follows: Bools,
) -> None:
    for row in range(len(places)):
        number = numbers[row]
        if not traits[places[row]] & IN_TITLE and not uses[number, 1]:
            uses[number, np.int64(uses[number, 0] > 0)] = places[row]
    for row in range(len(places)):
        at = places[row]
        token, trait, word = tokens[at], traits[at], hashes[at]
        follows[row] = row > 0 and places[row - 1] == at - 1 and not trait & STARTS_LINE
        other = max(uses[numbers[row], np.int64(uses[numbers[row], 0] == at)], 1)
        vectors[row, 5], vectors[row, 6] = rows[other - 1], rows[other + 1]
        item = at
        for _ in range(_LONGEST_LIST if trait & MAY_BE_LISTED or traits[at - 1] & MAY_BE_LISTED else 0):
            # Items have up to two words and a comma, so the first is where no later one begins so near.
            if traits[item] & IS_MARGIN or not (traits[item] | traits[item - 1] | traits[item - 2]) & MAY_BE_LISTED:
                break
            item -= 1
        vectors[row, 7] = rows[item - 1 if item < at else 0]
        for step in range(6):
            vectors[row, 8 + step] = rows[at - 3 - step]
        for step in range(3):
            vectors[row, 14 + step] = rows[at + 3 + step]
        listed = unknown = 0
        for offset in range(5):
            listed = 2 * listed + (traits[at + offset - 2] & MAY_BE_LISTED > 0)
            unknown = 2 * unknown + (facts[at + offset - 2, COUNT] < 4)
        deep[row, 24] = slot(24, listed, unknown >> 2 & 1, DEEP_BITS)
        deep[row, 25] = slot(25, listed >> 1 & 7, unknown >> 1 & 7, DEEP_BITS)
        deep[row, 26] = slot(26, facts[item, CLASS] * (item < at), 0, DEEP_BITS)
        deep[row, 27] = slot(27, marks[at - 2, 0, HARVESTED], trait & MAY_BE_LISTED, DEEP_BITS)
        for offset in range(5):
            near = at + offset - 2
            vectors[row, offset] = rows[near]
            deep[row, offset] = slot(offset, traits[near] & _TAGGER, 0, DEEP_BITS)
            wide[row, 1 + offset] = slot(1 + offset, hashes[near], 0, WIDE_BITS)
        for source in range(SOURCES):
            deep[row, 5 + source] = slot(5 + source, marks[at, 0, source], marks[at, 0, SOURCES], DEEP_BITS)
            deep[row, 8 + source] = slot(8 + source, marks[at, 1, source], marks[at, 1, SOURCES], DEEP_BITS)
        deep[row, 11] = slot(11, marks[at - 1, 0, HARVESTED], marks[at - 1, 0, SOURCES], DEEP_BITS)
        deep[row, 12] = slot(12, marks[at + 1, 0, HARVESTED], marks[at + 1, 0, SOURCES], DEEP_BITS)
        deep[row, 13] = slot(13, trait & ~_TAGGER, traits[at + 1] & _SHAPE, DEEP_BITS)
        deep[row, 14] = slot(14, traits[at - 1] & _SHAPE, trait & IS_QUOTED, DEEP_BITS)
        repeats = (other > 1) + 2 * (hashes[other - 1] == hashes[at - 1]) + 4 * (hashes[other + 1] == hashes[at + 1])
        deep[row, 15] = slot(15, repeats * (other > 1), other > at, DEEP_BITS)
        deep[row, 16] = slot(16, facts[at - 3, CLASS], 0, DEEP_BITS)
        deep[row, 17] = slot(16, facts[at - 4, CLASS], 0, DEEP_BITS)
        start, end = bounds[token] + stem_starts[token], bounds[token + 1]
        head, tail, has_article = np.int64(0), np.int64(0), trait >> 5 & ARTICLE
        for step in range(min(4, end - start)):
            head |= np.int64(folded[letters[start + step]]) << _LETTER_BITS * step
            tail |= np.int64(folded[letters[end - 1 - step]]) << _LETTER_BITS * step
        is_rare = facts[at, COUNT] < 6
        deep[row, 18] = slot(18, min(end - start, 9) + 16 * has_article, facts[at, COUNT] // 2, DEEP_BITS)
        deep[row, 19] = slot(19, letters[end - 1], has_article, DEEP_BITS)
        deep[row, 20] = slot(20, (tail & 0xFFFFFFFF) * is_rare, 0, DEEP_BITS)
        deep[row, 21] = slot(21, (head & 0xFFFF) * is_rare, 0, DEEP_BITS)
        deep[row, 22] = slot(22, facts[at, CLASS], 0, DEEP_BITS)
        deep[row, 23] = slot(23, facts[at - 1, CLASS], 0, DEEP_BITS)

        before, own, after = facts[at - 1, CLASS], facts[at, CLASS], facts[at + 1, CLASS]
        wide[row, 0] = slot(0, traits[at - 1] & 31 | (traits[at + 1] & 31) << 5, trait & _TAGGER, WIDE_BITS)
        wide[row, 6] = slot(6, forms[token], 0, WIDE_BITS)
        wide[row, 7] = slot(7, hashes[at - 1], forms[token], WIDE_BITS)
        wide[row, 8] = slot(8, word, hashes[at + 1], WIDE_BITS)
        wide[row, 9] = slot(9, before, word, WIDE_BITS)
        wide[row, 10] = slot(10, word, after, WIDE_BITS)
        wide[row, 11] = slot(11, hashes[at - 1], own, WIDE_BITS)
        wide[row, 12] = slot(12, own, hashes[at + 1], WIDE_BITS)
        wide[row, 13] = slot(13, hashes[at - 2], hashes[at - 1], WIDE_BITS)
        wide[row, 14] = slot(14, hashes[at - 3], 0, WIDE_BITS)
        for size in range(3):
            mask = -1 if size == 2 else (1 << _LETTER_BITS * (size + 2)) - 1
            wide[row, 15 + size] = slot(15 + size, head & mask, has_article, WIDE_BITS)
            wide[row, 18 + size] = slot(18 + size, tail & mask, has_article, WIDE_BITS)
            middle = start + 1 + size
            inner = letters[middle] << _LETTER_BITS | letters[middle + 1] if is_rare and middle + 2 < end else 0
            wide[row, 21 + size] = slot(21, inner, 0, WIDE_BITS)
