"""Tagging a batch, with each distinct word analysed only once."""

from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from mustalah.columns import Array, Bytes, Floats, Hashes, Ints, Letters, lookup_table
from mustalah.compiled import strict_kernel
from mustalah.compiled.lanes import prefetch
from mustalah.key_index import AHEAD
from mustalah.tagging.context import LONGEST_SENTENCE, MOST_READINGS, TAG_MASK, choose
from mustalah.tagging.lexicon import TAG_COLUMNS, Lexicon
from mustalah.tagging.readings import FULL_STOP, READING, read_other, read_word
from mustalah.tagging.splits import (
    CLITICS,
    FEATURES,
    LENGTH,
    MOST_SPLITS,
    PREFIX_TABLE,
    SPLIT,
    SUFFIX_TABLE,
    WORD_START,
)
from mustalah.text.letters import ARABIC, FOLDED
from mustalah.text.tokens import DETACHED_WAW, SENTENCE_START, Tokens

_SLOT = np.dtype([("form", np.uint64), ("row", np.int32), ("count", np.int32)])
_FORMS, _ROWS = range(2)


class Choices(NamedTuple):
    """The chosen reading of each token."""

    columns: Bytes  # Rows: the five byte columns of `Tagged`, then indexes into PREFIXES and SUFFIXES.
    hashes: Hashes  # Rows: stems and lemmas.
    entries: Ints


class ReadingCache:
    """The readings of the words met so far. It starts afresh when full, and never changes an answer."""

    def __init__(self, lexicon: Lexicon, pairs: Array, slot_bits: int = 19) -> None:
        self._lock = Lock()
        self._slots = lookup_table(np.empty(0, _SLOT), 1 << slot_bits)
        self._readings = lookup_table(np.empty(0, READING), len(self._slots) + (LONGEST_SENTENCE + 1) * MOST_READINGS)
        self._readings["traits"][0] = FULL_STOP
        self._used = np.array([0, 1])
        scratch = np.zeros(MOST_SPLITS, SPLIT), np.zeros(FEATURES, np.int64), np.zeros(TAG_COLUMNS, np.float32)
        self._cache: tuple[Any, ...] = (FOLDED, lexicon, self._slots, self._readings, self._used, *scratch)
        positions = LONGEST_SENTENCE + 2
        self._lattice: tuple[Any, ...] = (
            self._readings,
            pairs,
            *np.zeros((2, positions), np.int32),
            *(np.zeros((positions, MOST_READINGS), kind) for kind in (np.float32, np.int32)),
        )

    def choose(self, tokens: Tokens) -> Choices:
        size = len(tokens)
        choices = Choices(np.empty((7, size), np.uint8), np.empty((2, size), np.uint64), np.empty(size, np.int32))
        given = tokens.forms, tokens.kinds, tokens.flags, tokens.letters, tokens.letter_bounds
        found, done = np.empty((size, 2), np.int32), 0
        with self._lock:
            while True:
                end = _look_up(done, *given, found, *self._cache)
                done = _tag_sentences(done, end, tokens.flags, found, *choices, *self._lattice)
                if done == size:
                    break
                self._slots.fill(0)
                self._used[:] = 0, 1
        return choices


@strict_kernel
def _look_up(
    start: int, forms: Hashes, kinds: Bytes, flags: Bytes, letters: Letters, letter_bounds: Ints, found: Ints,
    folded: Letters, lexicon: Lexicon, slots: Array, readings: Array, used: Array, splits: Array, features: Array,
    sums: Floats,
) -> int:  # fmt: skip
    """Each token's first reading and number of readings, from `start` until the cache is full. Returns the end."""
    mask = len(slots) - 1
    for token in range(start, len(forms)):
        detached = flags[token] & DETACHED_WAW != 0
        form = forms[token] + np.uint64(detached)
        place = np.int64(form) & mask
        prefetch(slots, np.int64(forms[min(token + AHEAD, len(forms) - 1)]) & mask)
        while slots[place].form != form and slots[place].count:
            place = place + 1 & mask
        slot = slots[place]
        if not slot.count:
            first, last, row = letter_bounds[token], letter_bounds[token + 1], used[_ROWS]
            if used[_FORMS] >= len(slots) * 3 // 4 or row + MOST_READINGS >= len(readings):
                return token
            slot.form, slot.row, slot.count = form, row, 1
            if kinds[token] == ARABIC:
                slot.count = read_word(
                    letters, first, last, detached, folded, lexicon, splits, features, sums, readings, row
                )
            else:
                read_other(letters, first, last, kinds[token], folded, readings[row])
            used[_FORMS] += 1
            used[_ROWS] += slot.count
        found[token, 0], found[token, 1] = slot.row, slot.count
    return len(forms)


@strict_kernel
def _tag_sentences(
    start: int, end: int, flags: Bytes, found: Ints, columns: Bytes, hashes: Hashes, entries: Ints, readings: Array,
    pairs: Array, rows: Ints, counts: Ints, totals: Floats, links: Ints,
) -> int:  # fmt: skip
    """Tag the sentences that lie wholly between two tokens. Returns where it stopped."""
    while start < end:
        length = 0
        while length < LONGEST_SENTENCE and start + length < len(flags):
            token, coming = start + length, min(start + length + AHEAD, end - 1)
            if length and flags[token] & SENTENCE_START:
                break
            prefetch(readings, found[coming, 0])
            prefetch(readings, found[coming, 0] + found[coming, 1] - 1)
            length += 1
            rows[length], counts[length] = found[token, 0], found[token, 1]
        if start + length > end:
            break
        rows[0], counts[0], rows[length + 1], counts[length + 1] = 0, 1, 0, 1
        choose(readings, pairs, length, rows, counts, totals, links)
        for at in range(length):
            token, reading = start + at, readings[rows[at + 1]]
            prefix, suffix = reading.prefix, reading.suffix
            columns[0, token] = reading.traits & TAG_MASK
            columns[1, token] = PREFIX_TABLE[prefix, CLITICS] | SUFFIX_TABLE[suffix, CLITICS]
            columns[2, token], columns[3, token] = PREFIX_TABLE[prefix, WORD_START], PREFIX_TABLE[prefix, LENGTH]
            columns[4, token], columns[5, token], columns[6, token] = SUFFIX_TABLE[suffix, LENGTH], prefix, suffix
            hashes[0, token], hashes[1, token], entries[token] = reading.stem, reading.lemma, reading.entry
        start += length
    return start
