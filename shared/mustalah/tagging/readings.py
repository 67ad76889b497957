"""The few best readings of a word out of context: a split, a part of speech and a lemma each."""

from typing import Any

import numpy as np

from mustalah.columns import Array, Floats, Letters
from mustalah.compiled import strict_subroutine
from mustalah.compiled.lanes import store, sum_rows
from mustalah.tagging.affixes import DEFINITE, OPEN_TAGS
from mustalah.tagging.context import CLUSTER_BIT, MOST_READINGS, WEIGHT_UNIT, WORD_BIT, traits_of
from mustalah.tagging.lexicon import (
    CLUSTER,
    SCORES,
    SPELLING,
    TAG,
    TAG_COLUMNS,
    WORD,
    Lexicon,
    fetch_stems,
    find_entry,
    find_stem,
    find_verb,
    is_vocative,
    key_of,
)
from mustalah.tagging.protocol import ADJ, INTJ, NOUN, NUM, PUNCT, SYM, VERB, X
from mustalah.tagging.splits import ENDINGS, FEATURES, list_features, list_splits
from mustalah.text.hashing import EMPTY, extend
from mustalah.text.letters import DIGIT, LATIN, PUNCTUATION

# A reading that scores this far below the best is dropped: in training, and when tagging, where time counts more.
BEAM, _KEPT_BEAM = 5.0, 4.5
SCORE_UNIT = 1 / 8

READING = np.dtype(
    [
        ("stem", np.uint64),
        ("lemma", np.uint64),
        ("traits", np.uint32),
        ("score", np.float32),
        ("entry", np.int32),  # Its row in the lexicon, or for an unknown stem `~rule`, an index into LEMMA_RULES.
        ("prefix", np.uint8),
        ("suffix", np.uint8),
    ],
    align=True,
)

# For stems outside the lexicon: the letters to drop from the end, and what to add.
LEMMA_RULES = ((0, ""), (1, ""), (2, ""), (2, "ة"))
RULE_TABLE = np.array([(drop, ord(add or "\0")) for drop, add in LEMMA_RULES])
_NOUN_RULES = np.array([{"ات": 2, "يات": 3, "يين": 2}.get(ending, 0) for ending in ENDINGS])
_ADJECTIVE_RULES = np.array(
    [1 if ending in ("ة", "ية", "ا", "يا") else 2 * ending.endswith(("ات", "ون", "ين")) for ending in ENDINGS]
)

# A long stem is seldom found in a word by chance, so it casts doubt on the splits that cut less and find nothing:
# لسبارتاك is no new name. A treebank has too few such words to teach this.
_LONG_STEM, _DOUBT = 5, 4.0
# What an unknown stem gains from being another form of a known word.
_RELATED = 6.0

_PERCENT, _ARABIC_PERCENT, _ALEF = map(ord, "%٪ا")
# Marks that play the same part share a number.
_MARK_GROUPS = (".!?؟…", "،,؛;", ":", "\"'“”‘’", "«", "»", "([{", ")]}", "-–—", "/")
_MARKS = np.array([(ord(mark), number) for number, group in enumerate(_MARK_GROUPS, 1) for mark in group])
FULL_STOP = PUNCT | 1 << CLUSTER_BIT | 1 << WORD_BIT


@strict_subroutine
def read_word(
    letters: Letters,
    first: int,
    last: int,
    detached: bool,
    folded: Letters,
    lexicon: Lexicon,
    splits: Array,
    features: Array,
    sums: Floats,
    readings: Array,
    row: int,
) -> int:
    """Write an Arabic word's readings from `readings[row]` on, best first, and return their number."""
    keys, entries, weights = lexicon.keys, lexicon.entries, lexicon.weights
    count = 0
    doubt = 0.0
    listed = list_splits(letters, first, last, detached, folded, splits)
    fetch_stems(lexicon, splits, listed)
    for index in range(listed - 1, -1, -1):
        split = splits[index]
        entry = find_stem(lexicon, split)
        known = entry >= 0
        if not known and not may_be_unknown(split, index):
            continue
        word = entries[entry, WORD] if known else 0
        cluster = entries[entry, CLUSTER] if known else 0
        list_features(split, known, word, features)
        store(sums, 0, 0, sum_rows(weights, features, 0, FEATURES, TAG_COLUMNS))
        options = VERB + 1
        if known:
            options = 1
            while keys[entry + options] == split.key and entries[entry + options, SPELLING] == entries[entry, SPELLING]:
                options += 1
        for option in range(options):
            tag = entries[entry + option, TAG] if known else option
            if not (split.tags if known else split.tags & OPEN_TAGS) >> tag & 1:
                continue
            score = np.float32(entries[entry + option, SCORES + split.frame] * SCORE_UNIT if known else -doubt)
            score += sums[tag] * WEIGHT_UNIT
            own = entry + option if known else find_verb(letters, folded, lexicon, split) if tag == VERB else -1
            if not known and own >= 0:
                score += _RELATED
            elif not known and split.frame != DEFINITE and is_vocative(letters, folded, lexicon, split):
                score, tag = score + _RELATED, INTJ
            place = count
            while place > 0 and readings[row + place - 1].score < score:
                readings[row + place] = readings[row + place - 1]
                place -= 1
            count = min(count + 1, MOST_READINGS)
            reading = readings[row + place]
            reading.score, reading.traits, reading.stem = score, traits_of(split, tag, cluster, word), split.key
            reading.prefix, reading.suffix = split.prefix, split.suffix
            if own >= 0:
                reading.entry, reading.lemma = own, lexicon.lemmas[own]
                if not split.suffix and split.length + split.frame >= _LONG_STEM:
                    doubt = _DOUBT
            else:
                _guess_lemma(letters, folded, lexicon, split, tag, reading)
    while readings[row + count - 1].score < readings[row].score - _KEPT_BEAM:
        count -= 1
    return count


@strict_subroutine
def may_be_unknown(split: Any, index: int) -> bool:
    """Short stems are all in the lexicon. The first split, which cuts the least, is always possible."""
    return bool(index == 0 or split.length > 2)


@strict_subroutine
def read_other(letters: Letters, first: int, last: int, kind: int, folded: Letters, reading: Any) -> None:
    """The one reading of a token that is no Arabic word."""
    key = key_of(letters, folded, first, last, EMPTY)
    reading.stem, reading.lemma, reading.traits = key, key, other_traits(kind, letters[first])
    reading.score, reading.entry, reading.prefix, reading.suffix = 0, ~0, 0, 0


@strict_subroutine
def other_traits(kind: int, letter: int) -> int:
    if kind != PUNCTUATION or letter == _PERCENT or letter == _ARABIC_PERCENT:
        return NUM if kind == DIGIT else X if kind == LATIN else SYM
    number = 0
    for mark in range(len(_MARKS)):
        if _MARKS[mark, 0] == letter:
            number = _MARKS[mark, 1]
    return PUNCT | number << CLUSTER_BIT | number << WORD_BIT


@strict_subroutine
def _guess_lemma(letters: Letters, folded: Letters, lexicon: Lexicon, split: Any, tag: int, reading: Any) -> None:
    rule = _NOUN_RULES[split.ending] if tag == NOUN else _ADJECTIVE_RULES[split.ending] if tag == ADJ else 0
    reading.entry, reading.lemma = ~0, split.key
    if rule and split.length > 3:
        end = split.start + split.length
        lemma = key_of(letters, folded, split.start, end - RULE_TABLE[rule, 0], EMPTY)
        # Many names end in an alef, so it is an ending only on a known word.
        if letters[end - 1] != _ALEF or find_entry(lexicon, lemma, ADJ) >= 0:
            reading.entry = ~rule
            reading.lemma = extend(lemma, folded[RULE_TABLE[rule, 1]]) if RULE_TABLE[rule, 1] else lemma
