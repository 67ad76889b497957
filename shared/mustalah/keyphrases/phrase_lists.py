"""A user's phrases to keep whole, and phrases never to return."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from mustalah.candidates.batch import KEPT, Candidates
from mustalah.candidates.grouping import group_occurrences
from mustalah.candidates.listed_phrases import checked_phrases, split_phrases
from mustalah.candidates.matching import PhraseMatcher
from mustalah.columns import Array, Bools, Ints, ranges


class StoredPhraseLists(Struct, dict=True):
    """Keep and never lists that are used as they stand, even if an entry can match nothing."""

    keep: list[str] = []
    never: list[str] = []

    def apply(self, candidates: Candidates) -> Candidates:
        """The candidates with kept phrases added, and without what cuts into those or is never wanted."""
        if not self.keep and not self.never:
            return candidates
        keep, never = self._matchers
        _, kept_firsts, kept_lasts = keep.find(candidates)
        _, banned_firsts, banned_lasts = never.find(candidates)
        # A kept phrase is cut by a run that starts after its first token, or ends before its last.
        inside = _inside(kept_firsts, kept_lasts, len(candidates.words))
        uncut = ~inside[candidates.firsts] & ~inside[candidates.lasts + 1]
        firsts = np.concatenate([kept_firsts, candidates.firsts[uncut]])
        lasts = np.concatenate([kept_lasts, candidates.lasts[uncut]])
        flags = np.concatenate([np.full(len(kept_firsts), KEPT, np.uint8), candidates.flags[uncut]])
        # The first of equal runs is the kept one.
        runs, order = np.unique(_as_one_number(firsts, lasts), return_index=True)
        order = order[~np.isin(runs, _as_one_number(banned_firsts, banned_lasts))]
        tagged, words, traits = candidates.tagged, candidates.words, candidates.traits
        listed = group_occurrences(tagged, words, traits, firsts[order], lasts[order], flags[order])
        return replace(listed, names=candidates.names)

    @cached_property
    def _matchers(self) -> tuple[PhraseMatcher, PhraseMatcher]:
        return PhraseMatcher(split_phrases(self.keep)), PhraseMatcher(split_phrases(self.never))


class PhraseLists(StoredPhraseLists):
    """Any written form of a phrase matches. A phrase on both lists is neither split nor returned."""

    def __post_init__(self) -> None:
        self.keep, self.never = checked_phrases(self.keep, "keep"), checked_phrases(self.never, "never")


def _inside(firsts: Ints, lasts: Ints, tokens: int) -> Bools:
    inside = np.zeros(tokens + 1, np.bool_)
    inside[ranges(firsts + 1, lasts + 1)[0]] = True
    return inside


def _as_one_number(firsts: Ints, lasts: Ints) -> Array:
    return firsts.astype(np.int64) << 32 | lasts
