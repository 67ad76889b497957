"""Grouping each document's occurrences by key."""

import numpy as np

from mustalah.candidates.batch import ACCUSATIVE, NO_KEY_WORD, NUMBER, SPACED, Candidates
from mustalah.columns import Bytes, Hashes, Ints, Letters
from mustalah.compiled import kernel
from mustalah.tagging.protocol import ARTICLE, Tagged
from mustalah.text.hashing import EMPTY, extend


def group_occurrences(
    tagged: Tagged, words: Hashes, traits: Bytes, firsts: Ints, lasts: Ints, flags: Bytes
) -> Candidates:
    """Build a batch from runs of tokens that are ordered by their first token."""
    tokens, count = tagged.tokens, len(firsts)
    keys, forms = np.empty((2, count), np.uint64)
    lengths = np.empty(count, np.uint8)
    columns = (tokens.letters, tokens.letter_bounds, tagged.clitics, tagged.stem_starts, words, traits)
    _hash_runs(*columns, np.empty((2, len(words)), np.uint64), firsts, lasts, keys, forms, lengths)
    phrases, phrase_bounds, leaders = number_within(keys, firsts.searchsorted(tokens.document_bounds))
    occurrence_bounds = np.zeros(len(leaders) + 1, np.int32)
    np.cumsum(np.bincount(phrases, minlength=len(leaders)), out=occurrence_bounds[1:])
    order = np.empty(count, np.int64)
    _order_by_phrase(phrases, occurrence_bounds.copy(), order)
    return Candidates(
        tagged, words, traits, phrase_bounds, keys[leaders], lengths[leaders], occurrence_bounds,
        firsts[order], lasts[order], flags[order], forms[order],
    )  # fmt: skip


def number_within(hashes: Hashes, bounds: np.ndarray) -> tuple[Ints, Ints, Ints]:
    """Number the distinct hashes of each group of rows, in order of appearance and across the groups.

    Returns each row's number, the bounds of each group's numbers, and each number's first row.
    """
    numbers, leaders = np.empty((2, len(hashes)), np.int32)
    number_bounds = np.zeros(len(bounds), np.int32)
    slots = np.full(1 << int(4 * np.diff(bounds).max(initial=1)).bit_length(), -1, np.int32)
    _number(hashes, bounds.astype(np.int32), slots, numbers, number_bounds, leaders)
    return numbers, number_bounds, leaders[: number_bounds[-1]]


@kernel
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
    keys: Hashes,
    forms: Hashes,
    lengths: Bytes,
) -> None:
    # Row 0 stands for a token as it is displayed at the head of a phrase, row 1 for it anywhere else.
    for token in range(len(words)):
        stem, prefix = EMPTY, extend(EMPTY, traits[token] & SPACED)
        for at in range(bounds[token], bounds[token] + stem_starts[token]):
            prefix = extend(prefix, letters[at])
        for at in range(bounds[token] + stem_starts[token], bounds[token + 1] - (traits[token] & ACCUSATIVE)):
            stem = extend(stem, letters[at])
        spellings[0, token], spellings[1, token] = extend(stem, clitics[token] & ARTICLE), extend(stem, prefix)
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
        keys[run], forms[run], lengths[run] = key, form, length


@kernel
def _number(hashes: Hashes, bounds: Ints, slots: Ints, numbers: Ints, number_bounds: Ints, leaders: Ints) -> None:
    count, mask = 0, len(slots) - 1
    for group in range(len(bounds) - 1):
        for row in range(bounds[group], bounds[group + 1]):
            slot = np.int64(hashes[row]) & mask
            # A slot that an earlier group filled counts as empty.
            while slots[slot] >= number_bounds[group] and hashes[leaders[slots[slot]]] != hashes[row]:
                slot = (slot + 1) & mask
            if slots[slot] < number_bounds[group]:
                slots[slot], leaders[count] = count, row
                count += 1
            numbers[row] = slots[slot]
        number_bounds[group + 1] = count


@kernel
def _order_by_phrase(phrases: Ints, next_places: Ints, order: np.ndarray) -> None:
    for row in range(len(phrases)):
        order[next_places[phrases[row]]] = row
        next_places[phrases[row]] += 1
