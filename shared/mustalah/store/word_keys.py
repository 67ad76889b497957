"""The keys of the word index. Those of words sort as their letters do, so the words with one beginning are a range."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mustalah.columns import Array, Bytes, Hashes, Letters
from mustalah.compiled import strict_kernel
from mustalah.store.bodies import identity, storable
from mustalah.text.hashing import EMPTY, extend
from mustalah.text.letters import FOLDED, PLANE_SIZE, fold, to_letters

# A key holds so many letters, and then a few bits of the whole word's hash.
KEY_LETTERS, _HASH_VALUES = 9, 256

_ALPHABET = "ءابتثجحخدذرزسشصضطظعغفقكلمنهويabcdefghijklmnopqrstuvwxyz0123456789.,"
_BASE = len(_ALPHABET) + 1
# Letters past those count for nothing.
_PLACE_VALUES = np.append(_BASE ** np.arange(KEY_LETTERS, dtype=np.int64)[::-1], 0)
# Any other letter shares a code with one of those, and the hash tells them apart.
_CODES = (1 + np.arange(PLANE_SIZE) % len(_ALPHABET)).astype(np.uint8)
_CODES[to_letters(_ALPHABET)] = np.arange(1, _BASE)
# The keys that stand for no letters are negative.
_SIGN = -(2**63)


def span_keys(letters: Letters, starts: Array, ends: Array, lasts: Letters | None = None) -> tuple[Array, Hashes]:
    """The key of each run of letters, and its hashes as a word and as a phrase. `lasts` replace the last letters."""
    keys, hashes = np.empty(len(starts), np.int64), np.empty((2, len(starts)), np.uint64)
    lasts = letters[ends - 1] if lasts is None else lasts
    _key_spans(FOLDED, _CODES, letters, starts.astype(np.int64), ends.astype(np.int64), lasts, keys, hashes)
    return keys, hashes


def word_keys(words: Sequence[str]) -> list[int]:
    bounds = np.cumsum([0, *map(len, words)])
    keys: list[int] = span_keys(to_letters("".join(words)), bounds[:-1], bounds[1:])[0].tolist()
    return keys


def prefix_keys(prefix: str) -> tuple[int, int]:
    """The first and last key of the words that begin so."""
    width = _HASH_VALUES * _BASE ** max(KEY_LETTERS - len(prefix), 0)
    first = word_keys([prefix])[0] // width * width
    return first, first + width - 1


def lemma_keys(lemmas: Hashes) -> Array:
    """The keys of the words that have these lemmas, and are written otherwise."""
    return lemmas.view(np.int64) | _SIGN


@lru_cache(maxsize=4096)
def label_key(field: str, value: str) -> int:
    """The key of a topic or a source, whatever its letter case and hamzas."""
    return identity(f"{field}:{fold(' '.join(storable(value).split()))}") | _SIGN


# Folded, the preposition على would be the name علي.
ALA_KEY = label_key("preposition", "على")


@strict_kernel
def _key_spans(
    folded: Letters,
    codes: Bytes,
    letters: Letters,
    starts: Array,
    ends: Array,
    lasts: Letters,
    keys: Array,
    hashes: Hashes,
) -> None:
    for span in range(len(starts)):
        start, end, key, word = starts[span], ends[span], 0, EMPTY
        for at in range(start, end):
            letter = folded[lasts[span] if at == end - 1 else letters[at]]
            word = extend(word, letter)
            key += codes[letter] * _PLACE_VALUES[min(at - start, KEY_LETTERS)]
        keys[span] = key * _HASH_VALUES + (np.int64(word) & _HASH_VALUES - 1)
        hashes[0, span], hashes[1, span] = word, extend(EMPTY, word)
