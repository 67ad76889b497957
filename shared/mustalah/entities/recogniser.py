"""Finding the names in a batch: screening the words, scoring those that pass, and cutting off leading clitics."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Bools, Bytes, Floats, Hashes, Ints, Letters, lookup_table
from mustalah.compiled import strict_kernel
from mustalah.compiled.lanes import prefetch
from mustalah.entities.features import (
    HARVESTED,
    LABELLED,
    LISTED_PLACE,
    SCREENING,
    SCREENING_BITS,
    Features,
    list_features,
    mark_known,
    screening_values,
)
from mustalah.entities.logistic import WEIGHT_BITS, combine, log_odds, slot
from mustalah.entities.matching import Runs, match_names
from mustalah.entities.network import NameNetwork, best_names
from mustalah.entities.words import CLASS, COUNT, CUTS, MARGIN, NAME_SHARE, Words, WordTable, can_cut, hash_word
from mustalah.key_index import AHEAD, KeyTable, find_row
from mustalah.tagging.protocol import Tagged
from mustalah.text.hashing import extend
from mustalah.text.letters import ARABIC, DIGIT, FOLDED

# A word is scored if its log-odds of being in a name pass the first, or those of the word before pass the second.
_LEAST_ODDS, _LEAST_ODDS_BEFORE = -2.7, 0.5
_CUT_FEATURES = 13
_SCREENING_BOUNDS = np.cumsum([0, *(1 << bits for bits in SCREENING_BITS)], dtype=np.uint64)


class Screened(NamedTuple):
    """The places that may be in names, and their features."""

    places: Ints
    features: Features


@dataclass(frozen=True)
class Recogniser:
    words: WordTable
    known: KeyTable  # See `match_names`. The values are each source's code.
    screening: Floats
    network: NameNetwork
    cutting: Floats

    @classmethod
    def untrained(cls, words: WordTable, known: KeyTable) -> "Recogniser":
        weights = np.zeros(1 << WEIGHT_BITS, np.float32)
        return cls(words, known, weights, NameNetwork(*np.zeros((4, 0), np.float32)), weights)

    @cached_property
    def _screening_by_value(self) -> Floats:
        """The weight of every value of each column. Those in use then lie together, and need no hashing."""
        weights = lookup_table(np.empty(0, np.float32), int(_SCREENING_BOUNDS[-1]))
        _list_weights(self.screening, weights)
        return weights

    def find(self, tagged: Tagged, words: Words) -> Runs:
        """The names, with their types as values."""
        places, features = self.screen(tagged, words)
        found = best_names(self.network.score(features, self.words.vectors), features.follows)
        placed = np.zeros((4, found.shape[1]), np.int32)
        count = _place_names(found[0], found[1], found[2], places, words.tokens, tagged.tokens.kinds, placed)
        names = Runs(*placed[:, :count])
        owners, options, rows = self.cut_options(tagged, words, names)
        order = log_odds(self.cutting, rows).argsort(kind="stable")
        # The last of a name's options to be written is its best.
        names.cuts[owners.take(order)] = options.take(order)
        return names

    def screen(self, tagged: Tagged, words: Words, wanted: Bools | None = None) -> Screened:
        """In training, `wanted` marks places to add."""
        rows, size = self.words.index.find(words.hashes, len(self.words.index)), len(words.hashes)
        facts, starts = np.empty((size, self.words.facts.shape[1]), np.uint16), np.empty(size, np.int32)
        looked_at = np.zeros(size, np.bool_) if wanted is None else wanted.copy()
        model = self.words.facts, self._screening_by_value
        count = _screen(words.tokens, words.traits, rows, *model, facts, starts, looked_at)
        known = match_names(self.known.index, tagged.tokens, words, starts[:count])
        marks = mark_known(words, known, self.known.padded_values, looked_at)
        places = looked_at.nonzero()[0].astype(np.int32)
        return Screened(places, list_features(tagged, words, rows, facts, places, marks))

    def cut_options(self, tagged: Tagged, words: Words, names: Runs) -> tuple[Ints, Ints, Hashes]:
        """For each cut of each name that has a choice: the name's row, the cut, and its features."""
        room, tokens = CUTS * len(names.firsts), tagged.tokens
        options, rows = np.empty((4, room), np.int32), np.empty((room, _CUT_FEATURES), np.uint64)
        count = _list_cuts(
            FOLDED, tokens.letters, tokens.letter_bounds, *words[:4], names.firsts, names.lasts, names.values,
            *self.words.index.columns, self.words.facts, *self.known.index.columns, self.known.padded_values, options,
            rows,
        )  # fmt: skip
        return options[0, :count], options[1, :count], rows[:count]


@strict_kernel
def _list_weights(hashed: Floats, weights: Floats) -> None:
    for column in range(SCREENING):
        start = np.int64(_SCREENING_BOUNDS[column])
        for value in range(np.int64(_SCREENING_BOUNDS[column + 1]) - start):
            weights[start + value] = hashed[slot(column, value, 0, WEIGHT_BITS)]


@strict_kernel
def _screen(
    tokens: Ints, traits: Ints, rows: Ints, table: Array, weights: Floats, facts: Array, starts: Ints, looked_at: Bools
) -> int:
    """Fill in each place's `facts`, and list the places that pass."""
    for at in range(len(rows)):
        prefetch(table, rows[min(at + AHEAD, len(rows) - 1)])
        for column in range(NAME_SHARE + 1):
            facts[at, column] = table[rows[at], column]
    count = 0
    for at in range(MARGIN, len(tokens) - MARGIN):
        values, odds = screening_values(traits, facts, at), np.float32(0)
        for column in range(SCREENING):
            start, end = _SCREENING_BOUNDS[column], _SCREENING_BOUNDS[column + 1]
            odds += weights[start + (values[column] & end - start - np.uint64(1))]
        passes, starts[count] = (odds > _LEAST_ODDS) & (tokens[at] >= 0), at
        count += passes
        looked_at[at] |= passes
        looked_at[at + 1] |= (odds > _LEAST_ODDS_BEFORE) & (tokens[at] >= 0) & (tokens[at + 1] >= 0)
    return count


@strict_kernel
def _place_names(firsts: Ints, lasts: Ints, types: Ints, places: Ints, tokens: Ints, kinds: Bytes, runs: Ints) -> int:
    """From rows of features to places. A name neither starts nor ends with a mark."""
    count = 0
    for name in range(len(firsts)):
        first, last = places[firsts[name]], places[lasts[name]]
        if ARABIC <= kinds[tokens[first]] <= DIGIT:
            while not ARABIC <= kinds[tokens[last]] <= DIGIT:
                last -= 1
            runs[0, count], runs[1, count], runs[3, count] = first, last, types[name]
            count += 1
    return count


@strict_kernel
def _list_cuts(
    folded: Letters, letters: Letters, bounds: Ints, tokens: Ints, hashes: Hashes, cuts: Bytes, traits: Ints,
    firsts: Ints, lasts: Ints, types: Ints, word_keys: Hashes, word_directory: Ints, word_shift: np.uint64,
    facts: Array, name_keys: Hashes, name_directory: Ints, name_shift: np.uint64, codes: Bytes, options: Ints,
    rows: Hashes,
) -> int:  # fmt: skip
    """The signs that a name starts after a cut, given the word that it leaves and the whole name's known codes."""
    count = 0
    for name, at in enumerate(firsts):
        start, end, last = bounds[tokens[at]], bounds[tokens[at] + 1], lasts[name]
        for cut in range(CUTS if can_cut(letters, start, end, 1) or can_cut(letters, start, end, 2) else 0):
            if not can_cut(letters, start, end, cut):
                continue
            whole = word = hash_word(folded, letters, start, end, cut)
            for letter in range(end, bounds[tokens[last] + 1]):
                whole = extend(whole, folded[letters[letter]])
            options[0, count], options[1, count], rows[count, 0], rows[count, 1] = name, cut, word, whole
            count += 1
    # In a loop of their own, the searches wait for memory together. The tables' last rows are for what they lack.
    for option in range(count):
        row = find_row(word_keys, word_directory, word_shift, rows[option, 0])
        known = find_row(name_keys, name_directory, name_shift, rows[option, 1])
        row, known = row + (row < 0) * len(facts), known + (known < 0) * len(codes)
        options[2, option], options[3, option] = row, known
        prefetch(facts, row)
        prefetch(codes, known)
    for option in range(count):
        name, cut, row, known = options[0, option], options[1, option], options[2, option], options[3, option]
        at, last = firsts[name], lasts[name]
        start = bounds[tokens[at]]
        cutting = combine(cut, letters[start])
        values = (
            combine(cutting, cuts[at], traits[at] & 31),
            combine(cutting, facts[row, COUNT], cut == cuts[at]),
            combine(cut, facts[row, NAME_SHARE], facts[row, COUNT] >> 1),
            combine(cut, facts[row, CLASS]),
            combine(cutting, types[name]),
            combine(cutting, letters[start + 1]),
            combine(cutting, letters[start + 1], letters[start + 2]),
            combine(cutting, hashes[at - 1]),
            combine(cutting, traits[at - 1] & 31, cuts[at - 1] & 1, cuts[last + 1] & 1),
            rows[option, 0],
            combine(codes[known, LABELLED], cut > 0, at == last),
            combine(codes[known, HARVESTED], cut > 0, at == last),
            combine(codes[known, LISTED_PLACE], cut > 0, at == last),
        )
        for column in range(_CUT_FEATURES):
            rows[option, column] = values[column]
    return count
