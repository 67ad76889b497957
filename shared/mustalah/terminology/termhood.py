"""The default measure: how often a phrase is used, times the learnt chance that it is a complete term or name."""

from functools import cached_property

import numpy as np

from mustalah.columns import Array
from mustalah.errors import ModelError
from mustalah.store.counts import KeyCounts
from mustalah.store.rows import KEPT
from mustalah.store.view import View
from mustalah.terminology.candidates import TermCandidates
from mustalah.terminology.evidence import Evidence, find_evidence
from mustalah.terminology.model import TermModel
from mustalah.terminology.stop_lists import StopRules

# The weights of a fragment and of a free combination, where a term or a name has 1. They are above 0 because the
# model errs, and a common phrase must stay in reach.
_FRAGMENT, _FREE = 0.15, 0.3


class RatedCandidates(TermCandidates):
    """Candidates, with what a term model makes of them. It has no doubts of what a user kept, exempted or merged."""

    def __init__(self, view: View, counts: KeyCounts, rules: StopRules | None, model: TermModel) -> None:
        super().__init__(view, counts, rules)
        self._model = model

    @cached_property
    def complete(self) -> Array:
        """The chance that each is well formed, and not cut off."""
        return np.where(self._is_listed, 1, self._chances("complete"))

    @cached_property
    def fixed(self) -> Array:
        """The chance that each is a term or a name."""
        return np.where(self._is_listed, 1, self._chances("fixed"))

    @cached_property
    def is_name(self) -> Array:
        """Whether each is likelier a name than a term."""
        return self._chances("named") > 0.5

    @cached_property
    def _is_listed(self) -> Array:
        is_exempt = (self.lengths > 1) & (self.lengths == [len(places) for places in self.exempt])
        is_listed: Array = (self.share(KEPT) > 0) | is_exempt | self.is_merged
        return is_listed

    @cached_property
    def _evidence(self) -> Evidence:
        return find_evidence(self, self._model.profiles)

    def _chances(self, classifier: str) -> Array:
        trees = self._model.classifiers[classifier]
        if not self._evidence.keys() >= set(trees.features):
            raise ModelError("the terms model has features that this release lacks: run `mustalah train terms` again")
        return trees.probability(self._evidence)


def termhood(terms: RatedCandidates) -> Array:
    weights = _FRAGMENT + (_FREE - _FRAGMENT) * terms.complete + (1 - _FREE) * terms.fixed
    scores: Array = np.log2(terms.frequency + 0.5) * weights
    return scores
