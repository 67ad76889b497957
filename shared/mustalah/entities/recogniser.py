"""Finding the names in a batch: screening the words, scoring those that pass, and cutting off leading clitics."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Bools, Floats, Hashes, Ints, Letters, ranges
from mustalah.compiled import kernel
from mustalah.entities.features import SCREENING, Features, cut_columns, list_features, screening_values
from mustalah.entities.logistic import WEIGHT_BITS, Columns, log_odds, slot
from mustalah.entities.matching import Runs, match_names
from mustalah.entities.network import NameNetwork, best_names
from mustalah.entities.words import CUTS, MARGIN, Words, WordTable, can_cut, hash_word
from mustalah.key_index import KeyTable
from mustalah.tagging.protocol import Tagged
from mustalah.text.hashing import extend
from mustalah.text.letters import ARABIC, DIGIT, FOLDED

# A word is scored if its log-odds of being in a name pass the first, or those of the word before pass the second.
_LEAST_ODDS, _LEAST_ODDS_BEFORE = -2.7, 0.5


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
    def _is_name(self) -> Array:
        """For each row of `known`. The others are only beginnings."""
        return np.asarray(np.bitwise_or.reduce(list(self.known.values.T)) > 0)

    def find(self, tagged: Tagged, words: Words) -> Runs:
        """The names, with their types as values."""
        places, features = self.screen(tagged, words)
        firsts, lasts, types = best_names(self.network.score(features, self.words.vectors), features.follows)
        names = Runs(places[firsts], places[lasts], np.zeros(len(types), np.int32), types)
        is_mark = (tagged.tokens.kinds < ARABIC) | (tagged.tokens.kinds > DIGIT)
        names = names.take(~is_mark[words.tokens[names.firsts]])
        while (trailing := is_mark[words.tokens[names.lasts]]).any():
            names.lasts[trailing] -= 1
        owners, options, columns = self.cut_options(tagged, words, names)
        order = log_odds(self.cutting, columns).argsort(kind="stable")
        # The last of a name's options to be written is its best.
        names.cuts[owners[order]] = options[order]
        return names

    def screen(self, tagged: Tagged, words: Words, wanted: Bools | None = None) -> Screened:
        """In training, `wanted` marks places to add."""
        rows = self.words.index.find(words.hashes)
        rows[rows < 0] = len(self.words.index)
        facts = self.words.facts.take(rows, axis=0)
        passes, follows = np.zeros((2, len(rows)), np.bool_)
        _screen(words.tokens, words.traits, facts, self.screening, passes, follows)
        known = match_names(self.known.index, tagged.tokens, words, np.flatnonzero(passes).astype(np.int32))
        codes = self.known.padded_values
        known = known.take(self._is_name[known.values])
        passes[ranges(known.firsts + 1, known.lasts + 1)[0]] = True
        passes |= follows
        if wanted is not None:
            passes |= wanted
        places = np.flatnonzero(passes).astype(np.int32)
        return Screened(places, list_features(tagged, words, rows, facts, places, known, codes))

    def cut_options(self, tagged: Tagged, words: Words, names: Runs) -> tuple[Ints, Ints, Columns]:
        """For each cut of each name that has a choice: the name's row, the cut, and its features."""
        room, tokens = CUTS * len(names.firsts), tagged.tokens
        options, hashes = np.empty((2, room), np.int32), np.empty((2, room), np.uint64)
        given = words.tokens[names.firsts], words.tokens[names.lasts]
        count = _list_cuts(FOLDED, tokens.letters, tokens.letter_bounds, *given, options, hashes)
        (owners, cuts), (first_words, wholes) = options[:, :count], hashes[:, :count]
        facts, runs = self.words.facts[self.words.index.find(first_words)], names.take(owners)._replace(cuts=cuts)
        return owners, cuts, cut_columns(tagged, words, runs, first_words, facts, self.known.look_up(wholes))


@kernel
def _screen(tokens: Ints, traits: Ints, facts: Array, weights: Floats, passes: Bools, follows: Bools) -> None:
    for at in range(MARGIN, len(tokens) - MARGIN):
        values, odds = screening_values(traits, facts, at), np.float32(0)
        for column in range(SCREENING):
            odds += weights[slot(column, values[column], 0, WEIGHT_BITS)]
        passes[at] = (odds > _LEAST_ODDS) & (tokens[at] >= 0)
        follows[at + 1] = (odds > _LEAST_ODDS_BEFORE) & (tokens[at] >= 0) & (tokens[at + 1] >= 0)


@kernel
def _list_cuts(
    folded: Letters, letters: Letters, bounds: Ints, firsts: Ints, lasts: Ints, options: Array, hashes: Hashes
) -> int:
    count = 0
    for name in range(len(firsts)):
        start, end = bounds[firsts[name]], bounds[firsts[name] + 1]
        if can_cut(letters, start, end, 1) or can_cut(letters, start, end, 2):
            for cut in range(CUTS):
                if can_cut(letters, start, end, cut):
                    whole = hashes[0, count] = hash_word(folded, letters, start, end, cut)
                    for at in range(end, bounds[lasts[name] + 1]):
                        whole = extend(whole, folded[letters[at]])
                    options[0, count], options[1, count], hashes[1, count] = name, cut, whole
                    count += 1
    return count
