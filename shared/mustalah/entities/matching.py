"""Finding listed names in a batch. Matching is by folded letters alone, so neither spaces nor the tagger matter."""

from typing import Any, NamedTuple

import numpy as np

from mustalah.columns import Array, Bools, Bytes, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.entities.words import CUTS, IS_MARGIN, STARTS_LINE, Words, can_cut, hash_word
from mustalah.key_index import KeyIndex, find_row
from mustalah.text.hashing import extend
from mustalah.text.letters import FOLDED
from mustalah.text.tokens import Tokens


class Runs(NamedTuple):
    """Runs of places in `Words`, in reading order, each with the cut of its first word and a value."""

    firsts: Ints
    lasts: Ints
    cuts: Ints
    values: Ints

    def take(self, which: Array) -> "Runs":
        rows = which.nonzero()[0] if which.dtype == np.bool_ else which
        return Runs(*(column.take(rows) for column in self))

    def longest(self) -> "Runs":
        """Those that don't overlap an earlier or a longer one. Of equal runs, the first is kept."""
        kept = np.zeros(len(self.firsts), np.bool_)
        _keep_longest(self.firsts, self.lasts, kept)
        return self.take(kept)


def match_names(index: KeyIndex, tokens: Tokens, words: Words, starts: Ints) -> Runs:
    """Every match that begins at one of `starts`, with its row as the value. The tagger's cut comes first.

    `index` has `hash_words` of each name without its spaces, and of each of its beginnings.
    """
    text = FOLDED, tokens.letters, tokens.letter_bounds, words.tokens
    places, hashes = np.empty((2, CUTS * len(starts)), np.int32), np.empty(2 * CUTS * len(starts), np.uint64)
    hashes = hashes[: 2 * _list_openings(*text, words.hashes, words.cuts, starts, places, hashes)]
    # Looked up together, the first two words wait for memory together. Few matches go further.
    given, room = (*index.columns, *text, words.traits, places, hashes, index.find(hashes)), 2 * len(starts)
    while (count := _match(*given, found := np.empty((4, room), np.int32))) > room:
        room = count
    return Runs(*found[:, :count])


@strict_subroutine
def _with_word(name: Any, folded: Letters, letters: Letters, bounds: Ints, token: int) -> Any:
    for at in range(bounds[token], bounds[token + 1]):
        name = extend(name, folded[letters[at]])
    return name


@strict_kernel
def _list_openings(
    folded: Letters, letters: Letters, bounds: Ints, tokens: Ints, hashes: Hashes, cuts: Bytes, starts: Ints,
    places: Ints, openings: Hashes,
) -> int:  # fmt: skip
    """For each way to cut each start: its place and cut, and the hashes of that word alone and with the next."""
    count = 0
    for first in starts:
        start, end = bounds[tokens[first]], bounds[tokens[first] + 1]
        # Most words begin with no letter that could be a clitic.
        has_choice = can_cut(letters, start, end, 1) or can_cut(letters, start, end, 2)
        for turn in range(CUTS if has_choice else 1):
            cut = cuts[first] ^ turn
            if turn == 0 or can_cut(letters, start, end, cut):
                name = hash_word(folded, letters, start, end, cut) if turn else hashes[first]
                places[0, count], places[1, count], openings[2 * count] = first, cut, name
                openings[2 * count + 1] = _with_word(name, folded, letters, bounds, max(tokens[first + 1], 0))
                count += 1
    return count


@strict_kernel
def _match(
    keys: Hashes, directory: Ints, shift: np.uint64, folded: Letters, letters: Letters, bounds: Ints, tokens: Ints,
    traits: Ints, places: Ints, openings: Hashes, rows: Ints, found: Ints,
) -> int:  # fmt: skip
    count = 0
    for number in range(len(rows) >> 1):
        first, cut = places[0, number], places[1, number]
        last, name, row = first, openings[2 * number + 1], int(rows[2 * number])
        while row >= 0:
            if count < found.shape[1]:
                found[0, count], found[1, count], found[2, count], found[3, count] = first, last, cut, row
            count, last = count + 1, last + 1
            if traits[last] & (STARTS_LINE | IS_MARGIN):
                break
            if last == first + 1:
                row = rows[2 * number + 1]
            else:
                name = _with_word(name, folded, letters, bounds, tokens[last])
                row = find_row(keys, directory, shift, name)
    return count


@strict_kernel
def _keep_longest(firsts: Ints, lasts: Ints, kept: Bools) -> None:
    best = -1
    for run in range(len(firsts)):
        if best < 0 or firsts[run] > lasts[best]:
            best, kept[run] = run, True
        elif firsts[run] == firsts[best] and lasts[run] > lasts[best]:
            kept[best] = False
            best, kept[run] = run, True
