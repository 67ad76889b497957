"""The keys of names: folded words, with one spelling for each word that is written in several ways."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from mustalah.columns import Bytes, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.key_index import KeyTable, find_row
from mustalah.text.documents import Document
from mustalah.text.hashing import EMPTY, extend, hash_words
from mustalah.text.letters import ARABIC, CLASSES, DIGIT, FOLDED, to_letters
from mustalah.text.texts import Texts
from mustalah.text.tokens import tokenize

_ALEF, _LAM, _YEH, _SPACE = map(ord, "الي ")
# The consonants that stay of a word however a foreign name is spelled.
_SOUNDS = np.arange(len(FOLDED), dtype=np.uint16)
_SOUNDS[to_letters("جقكگڤپطثصذاويءه")] = to_letters("غغغغفبتتسد\0\0\0\0\0")
# A respelling is at most this much longer than its word.
MOST_GROWTH = 3


class NameKeys(NamedTuple):
    """Name `n` has the key `letters[edges[n] : edges[n + 1]]`, and the words from `word_bounds[n]` on."""

    hashes: Hashes  # `hash_keys` of each key.
    letters: Letters
    edges: Ints
    word_bounds: Ints
    words: Hashes  # Without the article.
    sounds: Hashes

    @property
    def texts(self) -> Texts:
        return Texts(self.letters, self.edges[:-1], self.edges[1:])


@dataclass(frozen=True)
class Respellings:
    """For a word, or two words run together, the start and end in `letters` of what a key has in its place."""

    table: KeyTable
    letters: Letters

    @classmethod
    def of(cls, usual: dict[str, str]) -> "Respellings":
        keys, order = np.unique(hash_words(list(usual)), return_index=True)
        edges = np.cumsum([0, *map(len, usual.values())], dtype=np.int32)
        return cls(KeyTable(keys, np.stack([edges[order], edges[order + 1]], 1)), to_letters("".join(usual.values())))

    def keys(self, letters: Letters, starts: Ints, ends: Ints) -> NameKeys:
        """The keys of clean names, which don't overlap."""
        count, room = len(starts), len(letters) + 1
        bounds, words = np.zeros((2, count + 1), np.int32), np.empty((2, room), np.uint64)
        hashes, spelled = np.empty(count, np.uint64), np.empty((2 + MOST_GROWTH) * room, np.uint16)
        found = bounds[0], bounds[1], words[0], words[1]
        table = *self.table.index.columns, self.table.padded_values, self.letters
        _spell_keys(FOLDED, CLASSES, _SOUNDS, _joined_words(), *table, letters, starts, ends, hashes, spelled, *found)
        return NameKeys(hashes, spelled[: bounds[0, -1]], *found)

    def key_texts(self, names: Sequence[str]) -> list[str]:
        """The keys of names as people type them."""
        clean = list(map(" ".join, written_tokens(names)))
        edges = np.cumsum([0, *map(len, clean)], dtype=np.int32)
        return self.keys(to_letters("".join(clean)), edges[:-1], edges[1:]).texts.strings()


@cache
def _joined_words() -> Hashes:
    return hash_words(["عبد", "أبو", "بو", "الله", "الدين"])


def written_tokens(names: Sequence[str]) -> list[list[str]]:
    """The clean tokens of each name, without any marks around it."""
    tokens = tokenize([Document(name) for name in names])
    spellings, bounds = tokens.spellings(), tokens.document_bounds
    words = np.append(np.flatnonzero((tokens.kinds >= ARABIC) & (tokens.kinds <= DIGIT)), len(tokens))
    firsts, ends = words.searchsorted(bounds[:-1]), words.searchsorted(bounds[1:])
    return [
        spellings[words[first] : words[end - 1] + 1] if end > first else []
        for first, end in zip(firsts, ends, strict=True)
    ]


@strict_subroutine
def _hash(state: np.uint64, letters: Letters, start: int, end: int) -> np.uint64:
    for at in range(start, end):
        state = extend(state, letters[at])
    return state


@strict_kernel
def _spell_keys(
    folded: Letters,
    classes: Bytes,
    sound_of: Letters,
    joined: Hashes,
    table_keys: Hashes,
    directory: Ints,
    shift: np.uint64,
    respelled: Ints,
    respellings: Letters,
    given: Letters,
    starts: Ints,
    ends: Ints,
    hashes: Hashes,
    letters: Letters,
    edges: Ints,
    word_bounds: Ints,
    words: Hashes,
    sounds: Hashes,
) -> None:
    size = count = 0
    for name in range(len(starts)):
        at, earlier, before, part = int(starts[name]), -1, EMPTY, EMPTY
        while at < ends[name]:
            if not ARABIC <= classes[given[at]] <= DIGIT:
                at += 1
                continue
            start = end = size + (earlier >= 0)
            while at < ends[name] and ARABIC <= classes[given[at]] <= DIGIT:
                letters[end] = folded[given[at]]
                at, end = at + 1, end + 1
            word, previous = _hash(EMPTY, letters, start, end), part
            part = word
            if earlier >= 0:
                # عبد الفتاح, أبو ظبي and نصر الله are as often written without their spaces.
                both, letters[size] = _hash(before, letters, start, end), _SPACE
                joins = previous == joined[0] and letters[start] == _ALEF
                joins = (
                    joins or previous == joined[1] or previous == joined[2] or word == joined[3] or word == joined[4]
                )
                if joins or (end - start > 1 and find_row(table_keys, directory, shift, both) >= 0):
                    for moved in range(start, end):
                        letters[moved - 1] = letters[moved]
                    start, end, word = earlier, end - 1, both
            row = find_row(table_keys, directory, shift, word)
            if row >= 0:
                end = start + min(respelled[row, 1] - respelled[row, 0], end - start + MOST_GROWTH)
                for step in range(end - start):
                    letters[start + step] = respellings[respelled[row, 0] + step]
            earlier, size, before = start, end, word
        key, start = EMPTY, int(edges[name])
        for end in range(start, size + (size > start)):
            if end == size or letters[end] == _SPACE:
                key = extend(key, _hash(EMPTY, letters, start, end))
                start += 2 * (end - start > 3 and letters[start] == _ALEF and letters[start + 1] == _LAM)
                sound = extend(EMPTY, sound_of[letters[start]])
                for at in range(start + 1, end):
                    sound = extend(sound, sound_of[letters[at]]) if sound_of[letters[at]] else sound
                # داعشي is no spelling of داعش.
                sound = extend(sound, letters[end - 1] == _YEH)
                words[count], sounds[count] = _hash(EMPTY, letters, start, end), sound
                start, count = end + 1, count + 1
        hashes[name], edges[name + 1], word_bounds[name + 1] = key, size, count
