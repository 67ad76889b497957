"""Every way to cut a word into prefix, stem and suffix, and the features of each cut."""

from typing import Any

import numpy as np

from mustalah.columns import Array, Letters
from mustalah.compiled import strict_subroutine
from mustalah.tagging.affixes import DEFINITE, POSSESSED, PREFIXES, SUFFIXES
from mustalah.tagging.context import CONJUNCTION_BIT, FRAME_BIT, PARTICLE_BIT
from mustalah.tagging.protocol import ARTICLE, CONJUNCTION, PRONOUN
from mustalah.text.hashing import EMPTY, extend

MOST_SPLITS = 32
FEATURES = 11
FEATURE_BITS = 16

# A stem's ending is the last of these that it ends with.
ENDINGS = ("", "ة", "ية", "ت", "ات", "يات", "ي", "ى", "ون", "ين", "يين", "ان", "ا", "يا", "وا", "اء")

SPLIT = np.dtype(
    [
        ("key", np.uint64),  # The stem's folded hash.
        *((name, np.int64) for name in ("prefix", "suffix", "frame", "tags", "traits", "start", "length")),
        ("spelling", np.int64),  # A short hash of the stem, not folded.
        ("head", np.int64),  # Its first letters, a byte each.
        ("tail", np.int64),  # Its last letters, backwards.
        ("pattern", np.int64),  # Its letters, with all that can only be root consonants made alike.
        ("ending", np.int64),
        ("person", np.int64),  # What a verb's affixes would say of its subject.
    ]
)

_FEATURE_SHIFT = np.uint64(64 - FEATURE_BITS)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ON_YEH, _ON_WAW = ((ord("ا") & 255) << 8 | ord(seat) & 255 for seat in "ئؤ")
_HAMZA = ord("ء")


def _matcher(text: str) -> tuple[int, int]:
    """A mask and a value that test up to four packed letters at once."""
    return (1 << 8 * len(text)) - 1, sum((ord(letter) & 255) << 8 * place for place, letter in enumerate(text))


def _letter_codes(*groups: str) -> Array:
    codes = np.zeros(256, np.int64)
    for code, group in enumerate(groups, 1):
        codes[[ord(letter) & 255 for letter in group]] = code
    return codes


def _prefix_traits(conjunction: str, particle: str) -> int:
    return bool(conjunction) << CONJUNCTION_BIT | {"": 0, "ب": 1, "ك": 1, "ل": 2, "س": 3}[particle] << PARTICLE_BIT


MASK, VALUE, LENGTH, TAGS, CLITICS, WORD_START, TRAITS = range(7)
RESTORED = WORD_START
PREFIX_TABLE = np.array(
    [
        (*_matcher(p.opening), p.stem_start, p.tags, p.clitics, p.word_start, _prefix_traits(p.conjunction, p.particle))
        for p in PREFIXES
    ]
)
SUFFIX_TABLE = np.array(
    [
        (*_matcher(s.closing[::-1]), len(s.pronoun), s.tags, PRONOUN * bool(s.pronoun), ord(s.restored or "\0"))
        for s in SUFFIXES
    ]
)
_ENDING_TABLE = np.array([_matcher(ending[::-1]) for ending in ENDINGS])
_PATTERN_CODES = _letter_codes("اأإآ", "و", "يى", "م", "ت", "ن", "ة", "ءئؤ")
_PERSON_PREFIXES = _letter_codes("ي", "ت", "نأا") * 4
_PERSON_ENDINGS = np.array([{"ت": 1, "ون": 2, "وا": 2, "ا": 3, "ان": 3}.get(ending, 0) for ending in ENDINGS])


@strict_subroutine
def list_splits(letters: Letters, first: int, last: int, detached: bool, folded: Letters, splits: Array) -> int:
    """Describe each split of `letters[first:last]` in `splits`, shortest prefix first, and return their number."""
    head = tail = count = np.int64(0)
    for place in range(min(4, last - first)):
        head |= (np.int64(letters[first + place]) & 255) << 8 * place
        tail |= (np.int64(letters[last - 1 - place]) & 255) << 8 * place
    for prefix in range(len(PREFIX_TABLE)):
        clitics = PREFIX_TABLE[prefix, CLITICS]
        if head & PREFIX_TABLE[prefix, MASK] != PREFIX_TABLE[prefix, VALUE] or (detached and not clitics & CONJUNCTION):
            continue
        start = first + PREFIX_TABLE[prefix, LENGTH]
        for suffix in range(1 if clitics & ARTICLE else len(SUFFIX_TABLE)):
            if tail & SUFFIX_TABLE[suffix, MASK] != SUFFIX_TABLE[suffix, VALUE]:
                continue
            length = last - SUFFIX_TABLE[suffix, LENGTH] - start
            tags = PREFIX_TABLE[prefix, TAGS] & SUFFIX_TABLE[suffix, TAGS]
            if length > 0 and tags:
                split = splits[count]
                split.prefix, split.suffix, split.tags, split.start, split.length = prefix, suffix, tags, start, length
                split.frame = DEFINITE if clitics & ARTICLE else POSSESSED if suffix else 0
                split.traits = PREFIX_TABLE[prefix, TRAITS] | split.frame << FRAME_BIT
                _describe_stem(letters, folded, split)
                count += 1
    return int(count)


@strict_subroutine
def _describe_stem(letters: Letters, folded: Letters, split: Any) -> None:
    key = EMPTY
    spelling = head = tail = pattern = np.int64(0)
    for place in range(split.length):
        letter = np.int64(letters[split.start + place])
        if split.suffix and place == split.length - 1:
            closing = (tail & 255) << 8 | letter & 255
            if SUFFIX_TABLE[split.suffix, RESTORED]:
                letter = SUFFIX_TABLE[split.suffix, RESTORED]
            elif closing == _ON_YEH or closing == _ON_WAW:
                letter = np.int64(_HAMZA)
        key = extend(key, folded[letter])
        spelling = (spelling * 31 + letter) & 0x7FFF
        if place < 3:
            head |= (letter & 255) << 8 * place
        tail = (tail << 8 | letter & 255) & 0xFFFFFF
        pattern = (pattern * 11 + _PATTERN_CODES[letter & 255] + 1) & 0xFFFFFFFFFF
    ending = 0
    for known in range(len(_ENDING_TABLE)):
        if tail & _ENDING_TABLE[known, MASK] == _ENDING_TABLE[known, VALUE]:
            ending = known
    split.key, split.spelling, split.head, split.tail, split.pattern = key, spelling, head, tail, pattern
    split.ending, split.person = ending, _PERSON_PREFIXES[head & 255] + _PERSON_ENDINGS[ending]


@strict_subroutine
def list_features(split: Any, known: bool, word: int, features: Array) -> None:
    """The rows of the weight table that score a split. `known` is true of a stem in the lexicon, `word` its number."""
    prefix, suffix, length, head, tail = split.prefix, split.suffix, split.length, split.head, split.tail
    features[0] = (prefix << 8 | suffix) << 1 | known
    features[1] = (word << 8 | prefix) << 1 | (suffix > 0)
    features[2] = (split.traits << 8 | length) << 1 | known
    features[3] = ((head & 255) << 8 | prefix) << 1 | known
    features[4] = (head & 0xFFFF) << 2 | split.frame
    features[5] = ((tail & 255) << 8 | suffix) << 1 | known
    features[6] = (tail & 0xFFFF) << 2 | split.frame
    features[7] = tail
    features[8] = split.pattern
    features[9] = ((head & 255) << 8 | split.ending) << 8 | length
    features[10] = word << 8 | suffix if known else -head << 1 | (prefix > 0)
    for feature in range(FEATURES):
        features[feature] = extend(features[feature], feature) * _MIXER >> _FEATURE_SHIFT
