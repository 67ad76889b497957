"""Grouping each document's occurrences by key."""

import numpy as np

from mustalah.candidates.batch import NO_KEY_WORD, Candidates, as_runs
from mustalah.columns import Bytes, Hashes, Ints
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.tagging.protocol import Tagged
from mustalah.text.hashing import EMPTY, extend


def group_occurrences(
    tagged: Tagged, words: Hashes, traits: Bytes, firsts: Ints, lasts: Ints, flags: Bytes
) -> Candidates:
    """Build a batch from runs of tokens that are ordered by their first token."""
    count, (firsts, lasts) = len(firsts), as_runs(firsts, lasts)
    keys, lengths = np.empty(count, np.uint64), np.empty(count, np.uint8)
    _hash_runs(words, traits, firsts, lasts, keys, lengths)
    phrases, phrase_bounds, leaders = number_within(keys, firsts.searchsorted(tagged.tokens.document_bounds))
    bounds, runs = np.zeros(len(leaders) + 1, np.int32), np.empty((2, count), np.int32)
    ordered = bounds, runs[0], runs[1], np.empty(count, np.uint8)
    _order_by_phrase(phrases, firsts, lasts, flags, *ordered)
    return Candidates(tagged, words, traits, phrase_bounds, keys.take(leaders), lengths.take(leaders), *ordered)


def number_within(hashes: Hashes, bounds: np.ndarray) -> tuple[Ints, Ints, Ints]:
    """Number the distinct hashes of each group of rows, in order of appearance and across the groups.

    Returns each row's number, the bounds of each group's numbers, and each number's first row.
    """
    numbers, leaders = np.empty(len(hashes), np.int32), np.empty(len(hashes) + 1, np.int32)
    number_bounds, slots = np.zeros(len(bounds), np.int32), np.empty(8 * len(hashes) + 1, np.int32)
    count = _number(hashes, bounds.astype(np.int32, copy=False), slots, numbers, number_bounds, leaders)
    return numbers, number_bounds, leaders[:count]


@strict_kernel
def _hash_runs(words: Hashes, traits: Bytes, firsts: Ints, lasts: Ints, keys: Hashes, lengths: Bytes) -> None:
    key, length, start, reached = EMPTY, 0, -1, -1
    for run in range(len(firsts)):
        first, last = firsts[run], lasts[run]
        # Most runs have one word, or add one to the run before, so the inner loop seldom turns twice.
        goes_on = int((first == start) & (last >= reached))
        key = EMPTY ^ (key ^ EMPTY) * np.uint64(goes_on)
        length, start, reached = length * goes_on, first, first - 1 + (reached - first + 1) * goes_on
        while reached < last:
            reached += 1
            if (reached == first) | (traits[reached] & NO_KEY_WORD == 0):
                key, length = extend(key, words[reached]), length + 1
        keys[run], lengths[run] = key, length


@strict_kernel
def _number(hashes: Hashes, bounds: Ints, slots: Ints, numbers: Ints, number_bounds: Ints, leaders: Ints) -> int:
    count = 0
    for group in range(len(bounds) - 1):
        mask = table_mask(bounds[group + 1] - bounds[group])
        for slot in range(mask + 1):
            slots[slot] = -1
        for row in range(bounds[group], bounds[group + 1]):
            slot, leaders[count] = int(np.int64(hashes[row])) & mask, row
            # Whether a hash is new can't be predicted, so an empty slot leads to the row itself, and nothing branches.
            number = slots[slot] + (slots[slot] >> 31 & count + 1)
            while hashes[leaders[number]] != hashes[row]:
                slot = slot + 1 & mask
                number = slots[slot] + (slots[slot] >> 31 & count + 1)
            slots[slot] = numbers[row] = number
            count += number == count
        number_bounds[group + 1] = count
    return count


@strict_subroutine
def table_mask(size: int) -> int:
    """One less than the slots of a hash table for so many rows: from four to eight times as many."""
    slots = 1
    while slots < 4 * size:
        slots *= 2
    return slots - 1


@strict_kernel
def _order_by_phrase(
    phrases: Ints, firsts: Ints, lasts: Ints, flags: Bytes, bounds: Ints, new_firsts: Ints, new_lasts: Ints,
    new_flags: Bytes,
) -> None:  # fmt: skip
    for phrase in phrases:
        bounds[phrase] += 1
    for phrase in range(1, len(bounds)):
        bounds[phrase] += bounds[phrase - 1]
    for row in range(len(phrases) - 1, -1, -1):
        at = bounds[phrases[row]] = bounds[phrases[row]] - 1
        new_firsts[at], new_lasts[at], new_flags[at] = firsts[row], lasts[row], flags[row]
