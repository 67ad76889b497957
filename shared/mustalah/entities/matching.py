"""Finding listed names in a batch. Matching is by folded letters alone, so neither spaces nor the tagger matter."""

from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Bools, Bytes, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel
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
    given = *index.columns, FOLDED, tokens.letters, tokens.letter_bounds, words.tokens, words.hashes, words.cuts
    # Looked up together, the first words wait for memory together.
    first_rows = index.find(words.hashes.take(starts))
    room = 2 * len(starts)
    while (count := _match(*given, words.traits, starts, first_rows, found := np.empty((4, room), np.int32))) > room:
        room = count
    return Runs(*found[:, :count])


@strict_kernel
def _match(
    keys: Hashes,
    directory: Ints,
    shift: np.uint64,
    folded: Letters,
    letters: Letters,
    bounds: Ints,
    tokens: Ints,
    hashes: Hashes,
    cuts: Bytes,
    traits: Ints,
    starts: Ints,
    first_rows: Ints,
    found: Ints,
) -> int:
    count = 0
    for number, first in enumerate(starts):
        start, end = bounds[tokens[first]], bounds[tokens[first] + 1]
        # Most words begin with no letter that could be a clitic.
        has_choice = can_cut(letters, start, end, 1) or can_cut(letters, start, end, 2)
        for turn in range(CUTS if has_choice else 1):
            cut, name, last, row = cuts[first] ^ turn, hashes[first], first, int(first_rows[number])
            if turn:
                if not can_cut(letters, start, end, cut):
                    continue
                name = hash_word(folded, letters, start, end, cut)
                row = find_row(keys, directory, shift, name)
            while row >= 0:
                if count < found.shape[1]:
                    found[0, count], found[1, count], found[2, count], found[3, count] = first, last, cut, row
                count, last = count + 1, last + 1
                if traits[last] & (STARTS_LINE | IS_MARGIN):
                    break
                for at in range(bounds[tokens[last]], bounds[tokens[last] + 1]):
                    name = extend(name, folded[letters[at]])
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
