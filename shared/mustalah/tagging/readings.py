"""The few best readings of a word out of context: a split, a part of speech and a lemma each."""

from typing import Any, NamedTuple

import numpy as np

from mustalah.columns import Array, Floats, Hashes, Ints, Letters
from mustalah.compiled import subroutine
from mustalah.tagging.affixes import OPEN_TAGS
from mustalah.tagging.context import CLUSTER_BIT, MOST_READINGS, WORD_BIT, traits_of
from mustalah.tagging.protocol import ADJ, NOUN, NUM, PUNCT, SYM, VERB, X
from mustalah.tagging.splits import ENDINGS, FEATURES, list_features, list_splits
from mustalah.text.hashing import EMPTY, extend
from mustalah.text.letters import DIGIT, LATIN, PUNCTUATION

# A reading that scores this far below the best is dropped.
BEAM = 5.0
SCORE_UNIT = 1 / 8
WEIGHT_UNIT = np.float32(1 / 32)
BUCKET_BITS = 18

# The columns of the lexicon's entries. There is a score for each frame.
SPELLING, TAG, CLUSTER, WORD, SCORES = range(5)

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
_RULE_TABLE = np.array([(drop, ord(add or "\0")) for drop, add in LEMMA_RULES])
_NOUN_RULES = np.array([{"ات": 2, "يات": 3, "يين": 2}.get(ending, 0) for ending in ENDINGS])
_ADJECTIVE_RULES = np.array(
    [1 if ending in ("ة", "ية", "ا", "يا") else 2 * ending.endswith(("ات", "ون", "ين")) for ending in ENDINGS]
)

# A long stem is seldom found in a word by chance, so it casts doubt on the splits that cut less and find nothing:
# لسبارتاك is no new name. A treebank has too few such words to teach this.
_LONG_STEM, _DOUBT = 5, 4.0

_BUCKET_SHIFT = np.uint64(64 - BUCKET_BITS)
_PERCENT, _ARABIC_PERCENT = map(ord, "%٪")
# Marks that play the same part share a number.
_MARK_GROUPS = (".!?؟…", "،,؛;", ":", "\"'“”‘’", "«", "»", "([{", ")]}", "-–—", "/")
_MARKS = np.array([(ord(mark), number) for number, group in enumerate(_MARK_GROUPS, 1) for mark in group])
FULL_STOP = PUNCT | 1 << CLUSTER_BIT | 1 << WORD_BIT


class Lexicon(NamedTuple):
    """An entry for each stem and part of speech, sorted by key. A key's commonest spelling comes first."""

    buckets: Ints  # Where the keys with each value of the top bits start.
    keys: Hashes
    entries: Array
    lemmas: Hashes
    weights: Floats  # A row for each feature of a split, a column for each part of speech.


@subroutine
def read_word(
    letters: Letters,
    first: int,
    last: int,
    detached: bool,
    folded: Letters,
    lexicon: Lexicon,
    splits: Array,
    features: Array,
    readings: Array,
    row: int,
) -> int:
    """Write an Arabic word's readings from `readings[row]` on, best first, and return their number."""
    keys, entries, weights = lexicon.keys, lexicon.entries, lexicon.weights
    count = 0
    doubt = 0.0
    for index in range(list_splits(letters, first, last, detached, folded, splits) - 1, -1, -1):
        split = splits[index]
        entry = _find(lexicon, split)
        known = entry >= 0
        if not known and not may_be_unknown(split, index):
            continue
        word = entries[entry, WORD] if known else 0
        cluster = entries[entry, CLUSTER] if known else 0
        list_features(split, known, word, features)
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
            for feature in range(FEATURES):
                score += weights[features[feature], tag]
            place = count
            while place > 0 and readings[row + place - 1].score < score:
                readings[row + place] = readings[row + place - 1]
                place -= 1
            count = min(count + 1, MOST_READINGS)
            reading = readings[row + place]
            reading.score, reading.traits, reading.stem = score, traits_of(split, tag, cluster, word), split.key
            reading.prefix, reading.suffix = split.prefix, split.suffix
            if known:
                reading.entry, reading.lemma = entry + option, lexicon.lemmas[entry + option]
                if not split.suffix and split.length + split.frame >= _LONG_STEM:
                    doubt = _DOUBT
            else:
                _guess_lemma(letters, folded, split, tag, reading)
    while readings[row + count - 1].score < readings[row].score - BEAM:
        count -= 1
    return count


@subroutine
def may_be_unknown(split: Any, index: int) -> bool:
    """Short stems are all in the lexicon. The first split, which cuts the least, is always possible."""
    return bool(index == 0 or split.length > 2)


@subroutine
def read_other(letters: Letters, first: int, last: int, kind: int, folded: Letters, reading: Any) -> None:
    """The one reading of a token that is no Arabic word."""
    key = EMPTY
    for at in range(first, last):
        key = extend(key, folded[letters[at]])
    reading.stem, reading.lemma, reading.traits = key, key, other_traits(kind, letters[first])
    reading.score, reading.entry, reading.prefix, reading.suffix = 0, ~0, 0, 0


@subroutine
def other_traits(kind: int, letter: int) -> int:
    if kind != PUNCTUATION or letter == _PERCENT or letter == _ARABIC_PERCENT:
        return NUM if kind == DIGIT else X if kind == LATIN else SYM
    number = 0
    for mark in range(len(_MARKS)):
        if _MARKS[mark, 0] == letter:
            number = _MARKS[mark, 1]
    return PUNCT | number << CLUSTER_BIT | number << WORD_BIT


@subroutine
def _find(lexicon: Lexicon, split: Any) -> int:
    """The first entry of the stem as spelled, else of its commonest spelling, else -1."""
    bucket = np.int64(split.key >> _BUCKET_SHIFT)
    found = -1
    for entry in range(lexicon.buckets[bucket], lexicon.buckets[bucket + 1]):
        if lexicon.keys[entry] == split.key:
            if lexicon.entries[entry, SPELLING] == split.spelling:
                return entry
            if found < 0:
                found = entry
    return found


@subroutine
def _guess_lemma(letters: Letters, folded: Letters, split: Any, tag: int, reading: Any) -> None:
    rule = _NOUN_RULES[split.ending] if tag == NOUN else _ADJECTIVE_RULES[split.ending] if tag == ADJ else 0
    if split.length < 4:
        rule = 0
    reading.entry, reading.lemma = ~rule, split.key
    if rule:
        lemma = EMPTY
        for at in range(split.start, split.start + split.length - _RULE_TABLE[rule, 0]):
            lemma = extend(lemma, folded[letters[at]])
        reading.lemma = extend(lemma, folded[_RULE_TABLE[rule, 1]]) if _RULE_TABLE[rule, 1] else lemma
