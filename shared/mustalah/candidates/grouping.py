"""Grouping each document's occurrences by key."""

import numpy as np

from mustalah.candidates.batch import ACCUSATIVE, NO_KEY_WORD, NUMBER, SPACED, Candidates, as_runs
from mustalah.columns import Bytes, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.tagging.protocol import ARTICLE, Tagged
from mustalah.text.hashing import EMPTY, extend


def group_occurrences(
    tagged: Tagged, words: Hashes, traits: Bytes, firsts: Ints, lasts: Ints, flags: Bytes
) -> Candidates:
    """Build a batch from runs of tokens that are ordered by their first token."""
    tokens, count, (firsts, lasts) = tagged.tokens, len(firsts), as_runs(firsts, lasts)
    hashes, lengths = np.empty((2, count), np.uint64), np.empty(count, np.uint8)
    columns = (tokens.letters, tokens.letter_bounds, tagged.clitics, tagged.stem_starts, words, traits)
    _hash_runs(*columns, np.empty((2, len(words)), np.uint64), firsts, lasts, hashes, lengths)
    phrases, phrase_bounds, leaders = number_within(hashes[0], firsts.searchsorted(tokens.document_bounds))
    bounds, runs = np.zeros(len(leaders) + 1, np.int32), np.empty((2, count), np.int32)
    ordered = bounds, runs[0], runs[1], np.empty(count, np.uint8), np.empty(count, np.uint64)
    _order_by_phrase(phrases, firsts, lasts, flags, hashes[1], *ordered)
    return Candidates(tagged, words, traits, phrase_bounds, hashes[0].take(leaders), lengths.take(leaders), *ordered)


def number_within(hashes: Hashes, bounds: np.ndarray) -> tuple[Ints, Ints, Ints]:
    """Number the distinct hashes of each group of rows, in order of appearance and across the groups.

    Returns each row's number, the bounds of each group's numbers, and each number's first row.
    """
    numbers, leaders = np.empty(len(hashes), np.int32), np.empty(len(hashes) + 1, np.int32)
    number_bounds, slots = np.zeros(len(bounds), np.int32), np.empty(8 * len(hashes) + 1, np.int32)
    count = _number(hashes, bounds.astype(np.int32, copy=False), slots, numbers, number_bounds, leaders)
    return numbers, number_bounds, leaders[:count]


@strict_kernel
def _hash_runs(
    letters: Letters,
    bounds: Ints,
    clitics: Bytes,
    stem_starts: Bytes,
    words: Hashes,
    traits: Bytes,
    spellings: Hashes,
    firsts: Ints,
    lasts: Ints,
    hashes: Hashes,
    lengths: Bytes,
) -> None:
    # Row 0 stands for a token as it is displayed at the head of a phrase, row 1 for it anywhere else.
    done = 0
    for run in range(len(firsts)):
        for token in range(max(done, firsts[run]), lasts[run] + 1):
            stem, prefix = EMPTY, extend(EMPTY, traits[token] & SPACED)
            for at in range(bounds[token], bounds[token] + stem_starts[token]):
                prefix = extend(prefix, letters[at])
            for at in range(bounds[token] + stem_starts[token], bounds[token + 1] - (traits[token] & ACCUSATIVE)):
                stem = extend(stem, letters[at])
            spellings[0, token], spellings[1, token] = extend(stem, clitics[token] & ARTICLE), extend(stem, prefix)
        done = max(done, lasts[run] + 1)
    key, form, length, reached, counted = EMPTY, EMPTY, 0, -1, False
    for run in range(len(firsts)):
        first = firsts[run]
        # Most runs only lengthen the one before.
        if run == 0 or first != firsts[run - 1] or lasts[run] < reached:
            key, form, length, reached = extend(EMPTY, words[first]), spellings[0, first], 1, first
            counted = False
        while reached < lasts[run]:
            counted = counted or traits[reached] & NUMBER != 0
            reached += 1
            form = extend(form, spellings[1, reached] + np.uint64(traits[reached] & ACCUSATIVE if counted else 0))
            if not traits[reached] & NO_KEY_WORD:
                key, length = extend(key, words[reached]), length + 1
        hashes[0, run], hashes[1, run], lengths[run] = key, form, length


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
    phrases: Ints, firsts: Ints, lasts: Ints, flags: Bytes, forms: Hashes, bounds: Ints, new_firsts: Ints,
    new_lasts: Ints, new_flags: Bytes, new_forms: Hashes,
) -> None:  # fmt: skip
    for phrase in phrases:
        bounds[phrase] += 1
    for phrase in range(1, len(bounds)):
        bounds[phrase] += bounds[phrase - 1]
    for row in range(len(phrases) - 1, -1, -1):
        at = bounds[phrases[row]] = bounds[phrases[row]] - 1
        new_firsts[at], new_lasts[at], new_flags[at], new_forms[at] = firsts[row], lasts[row], flags[row], forms[row]
