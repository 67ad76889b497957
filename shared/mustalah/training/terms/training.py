"""Fitting the term model to judgements, from nothing or on top of the bundled model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mustalah.analysis.analyzer import Analyzer
from mustalah.columns import Array
from mustalah.corpus.api import explore
from mustalah.errors import InputError
from mustalah.key_index import KeyTable
from mustalah.parallel import long_batches, map_batches
from mustalah.store.selection import Selection
from mustalah.terminology.candidates import TermCandidates
from mustalah.terminology.evidence import find_evidence
from mustalah.terminology.model import CLASSIFIERS, TermModel
from mustalah.terminology.stop_lists import StopList, StopRules
from mustalah.terminology.terms import count_candidates
from mustalah.text.documents import Document
from mustalah.training.boosting import fit_trees
from mustalah.training.terms.judgements import Judgement, by_origin, labels_by_key
from mustalah.training.terms.profiles import learn_profiles

LEAST_EXAMPLES = 20
# Fewer trees take longer steps.
_TREES, _TOTAL_RATE = {"complete": 100, "fixed": 250, "named": 80}, 13
# With this many judgements of their own, a user's trees and the bundled ones weigh the same.
_EQUAL_WEIGHT_EXAMPLES = 500


class TrainedTermModel(NamedTuple):
    model: TermModel
    used: int  # How many of the judged phrases were candidates.


def train_terms(
    corpora: Mapping[str, Sequence[Document]],
    judgements: Sequence[Judgement],
    analyzer: Analyzer,
    base: TermModel | None = None,
) -> TrainedTermModel:
    origins = list(by_origin(judgements, corpora))
    batches = long_batches(document for corpus in corpora.values() for document in corpus)
    profiles = base.profiles if base else learn_profiles(map_batches(analyzer.candidates, batches))
    parts = [_examples(*origin, analyzer, profiles) for origin in origins]
    evidence = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    labels = evidence.pop("label")

    classifiers = dict(base.classifiers) if base else {}
    for name, sides in CLASSIFIERS.items():
        is_wanted, is_other = (np.isin(labels, list(side)) for side in sides)
        rows = is_wanted | is_other
        if min(is_wanted.sum(), is_other.sum()) >= LEAST_EXAMPLES:
            examples = {feature: column[rows] for feature, column in evidence.items()}
            own = fit_trees(examples, is_wanted[rows], _TREES[name], _TOTAL_RATE / _TREES[name])
            share = rows.sum() / (rows.sum() + _EQUAL_WEIGHT_EXAMPLES)
            classifiers[name] = own.blend(base.classifiers[name], share) if base else own
        elif not base or name == "fixed":
            wanted, others = (" or ".join(side) for side in sides)
            counts = ", ".join(f"{np.sum(labels == label)} {label}" for label in "TNFX")
            raise InputError(
                f"training needs {LEAST_EXAMPLES} phrases labelled {wanted}, and as many labelled {others};"
                f" of those that the documents have, there are {counts}"
            )
    return TrainedTermModel(TermModel(profiles, classifiers), len(labels))


def _examples(
    documents: list[Document], judgements: list[Judgement], analyzer: Analyzer, profiles: KeyTable
) -> dict[str, Array]:
    """The evidence for each judged candidate, as a question about those documents finds it, and its `label`."""
    labels = labels_by_key(judgements)
    with explore(documents, analyzer, detail="counts") as corpus, corpus.store.view(corpus.corpus, Selection()) as view:
        counts = count_candidates(
            view, max(len(judgements), 1_000), single_words=any(" " not in one.text for one in judgements)
        )
        terms = TermCandidates(view, counts, StopRules(StopList(), None))
        evidence = find_evidence(terms, profiles)
    evidence["label"] = np.array([labels.get(spelling.key, "") for spelling in terms.spellings], np.str_)
    return {name: column[evidence["label"] != ""] for name, column in evidence.items()}
