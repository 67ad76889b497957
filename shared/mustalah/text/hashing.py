"""64-bit hashes of words and phrases, which stand for them wherever speed matters."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from mustalah.columns import Hashes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.text.letters import FOLDED, to_letters
from mustalah.text.texts import Texts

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
    return _hash_strings(words, as_phrases=False)


def hash_keys(keys: Sequence[str] | Texts) -> Hashes:
    """The hash of each phrase key, such as `قطاع خاص`: what candidates report as its key."""
    return _hash_texts(keys, as_phrases=True) if isinstance(keys, Texts) else _hash_strings(keys, as_phrases=True)


def _hash_strings(texts: Sequence[str], as_phrases: bool) -> Hashes:
    edges = np.fromiter(accumulate(map(len, texts), initial=0), np.int32, len(texts) + 1)
    return _hash_texts(Texts(to_letters("".join(texts)), edges[:-1], edges[1:]), as_phrases)


def _hash_texts(texts: Texts, as_phrases: bool) -> Hashes:
    hashes = np.empty(len(texts.starts), np.uint64)
    _hash_runs(FOLDED, texts.letters, texts.starts, texts.ends, as_phrases, hashes)
    return hashes


@strict_kernel
def _hash_runs(folded: Letters, letters: Letters, starts: Ints, ends: Ints, as_phrases: bool, hashes: Hashes) -> None:
    for run in range(len(hashes)):
        phrase = word = EMPTY
        for at in range(starts[run], ends[run]):
            if as_phrases and letters[at] == _SPACE:
                phrase, word = extend(phrase, word), EMPTY
            else:
                word = extend(word, folded[letters[at]])
        hashes[run] = extend(phrase, word) if as_phrases else word
