"""Looking stems up in the tagger's lexicon, and finding the known word inside an unknown form."""

from typing import Any, NamedTuple

import numpy as np

from mustalah.columns import Array, Hashes, Ints, Letters
from mustalah.compiled import strict_subroutine
from mustalah.compiled.lanes import prefetch
from mustalah.tagging.protocol import ADJ, NOUN, PROPN, VERB
from mustalah.text.hashing import EMPTY, extend

BUCKET_BITS = 18
# The weights are padded to this width.
TAG_COLUMNS = 16
# The columns of the lexicon's entries. There is a score for each frame.
SPELLING, TAG, CLUSTER, WORD, SCORES = range(5)

_BUCKET_SHIFT = np.uint64(64 - BUCKET_BITS)
_ALEF, _LAM, _MEEM, _NOON, _TEH, _YEH = map(ord, "المنتي")
# A verb's endings, as their length and their letters packed like a split's tail, and whether they follow a prefix.
_VERB_ENDINGS = np.array(
    [
        (len(ending), sum((ord(letter) & 255) << 8 * at for at, letter in enumerate(ending[::-1])), is_imperfect)
        for is_imperfect, endings in ((1, ("", "ن", "ون", "وا")), (0, ("وا", "نا", "تم")))
        for ending in endings
    ]
)


class Lexicon(NamedTuple):
    """An entry for each stem and part of speech, sorted by key. A key's commonest spelling comes first."""

    buckets: Ints  # Where the keys with each value of the top bits start.
    keys: Hashes
    entries: Array
    lemmas: Hashes
    weights: Array  # In WEIGHT_UNIT: a row for each feature of a split, a column for each part of speech.


@strict_subroutine
def fetch_stems(lexicon: Lexicon, splits: Array, count: int) -> None:
    """Ask for all the splits' entries at once, so that `find_stem` doesn't wait for each in turn."""
    for index in range(count):
        entry = lexicon.buckets[np.int64(splits[index].key >> _BUCKET_SHIFT)]
        prefetch(lexicon.keys, entry)
        prefetch(lexicon.entries, entry)
        prefetch(lexicon.lemmas, entry)


@strict_subroutine
def find_stem(lexicon: Lexicon, split: Any) -> int:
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


@strict_subroutine
def find_entry(lexicon: Lexicon, key: Any, tag: int) -> int:
    """The entry of a stem with a part of speech, else -1."""
    bucket = np.int64(key >> _BUCKET_SHIFT)
    for entry in range(lexicon.buckets[bucket], lexicon.buckets[bucket + 1]):
        if lexicon.keys[entry] == key and lexicon.entries[entry, TAG] == tag:
            return entry
    return -1


@strict_subroutine
def key_of(letters: Letters, folded: Letters, start: int, end: int, key: Any) -> Any:
    for at in range(start, end):
        key = extend(key, folded[letters[at]])
    return key


@strict_subroutine
def find_verb(letters: Letters, folded: Letters, lexicon: Lexicon, split: Any) -> int:
    """The entry of a verb that differs from an unknown stem only in person, or in a لا or ما before it, else -1."""
    start, end = split.start, split.start + split.length
    negated = letters[start] in (_LAM, _MEEM) and letters[start + 1] == _ALEF and split.length > 4
    start += 2 * negated
    has_prefix = folded[letters[start]] in (_YEH, _TEH, _NOON, _ALEF)
    for row in range(len(_VERB_ENDINGS)):
        size, is_imperfect = _VERB_ENDINGS[row, 0], _VERB_ENDINGS[row, 2]
        fits = has_prefix if is_imperfect else not negated
        if fits and split.tail & (1 << 8 * size) - 1 == _VERB_ENDINGS[row, 1] and end - size - start > 3 - negated:
            if is_imperfect:
                key = key_of(letters, folded, start + 1, end - size, extend(EMPTY, _YEH))
            else:
                key = extend(key_of(letters, folded, start, end - size, EMPTY), _TEH)
            entry = find_entry(lexicon, key, VERB)
            # An entry that is its own lemma has no text for it.
            if entry >= 0 and lexicon.lemmas[entry] != key:
                return entry
    return -1


@strict_subroutine
def is_vocative(letters: Letters, folded: Letters, lexicon: Lexicon, split: Any) -> bool:
    """Whether an unknown stem is يا and a common word: ياشباب."""
    if split.length < 4 or letters[split.start] != _YEH or letters[split.start + 1] != _ALEF:
        return False
    key = key_of(letters, folded, split.start + 2, split.start + split.length, EMPTY)
    entry = max(find_entry(lexicon, key, NOUN), find_entry(lexicon, key, ADJ), find_entry(lexicon, key, PROPN))
    return bool(entry >= 0 and lexicon.entries[entry, WORD] > 0)
