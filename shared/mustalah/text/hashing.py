"""64-bit hashes of words and phrases, which stand for them wherever speed matters."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mustalah.columns import Hashes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.text.letters import FOLDED, to_letters

EMPTY = np.uint64(0xCBF29CE484222325)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_SPACE = ord(" ")


@strict_subroutine
def extend(state: Any, value: Any) -> np.uint64:
    """Add a letter to a word's hash, or a word's hash to a phrase's. Both start from `EMPTY`."""
    mixed = (np.uint64(state) * _MULTIPLIER ^ np.uint64(value)) * _MULTIPLIER
    return mixed ^ (mixed >> _HALF)


def hash_words(words: Sequence[str]) -> Hashes:
    """The hash of each clean word, folded: what a tagger reports as its stem or lemma."""
    return _hash_texts(words, as_phrases=False)


def hash_keys(keys: Sequence[str]) -> Hashes:
    """The hash of each phrase key, such as `قطاع خاص`: what candidates report as its key."""
    return _hash_texts(keys, as_phrases=True)


def _hash_texts(texts: Sequence[str], as_phrases: bool) -> Hashes:
    sizes, hashes = np.fromiter(map(len, texts), np.int32, len(texts)), np.empty(len(texts), np.uint64)
    _hash_runs(FOLDED, to_letters("".join(texts)), sizes, as_phrases, hashes)
    return hashes


@strict_kernel
def _hash_runs(folded: Letters, letters: Letters, sizes: Ints, as_phrases: bool, hashes: Hashes) -> None:
    start = 0
    for run in range(len(hashes)):
        phrase = word = EMPTY
        for at in range(start, start + sizes[run]):
            if as_phrases and letters[at] == _SPACE:
                phrase, word = extend(phrase, word), EMPTY
            else:
                word = extend(word, folded[letters[at]])
        hashes[run], start = extend(phrase, word) if as_phrases else word, start + sizes[run]
