"""Learning which words a gloss or a definition is about, and measuring that."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, get_args

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from mustalah.columns import Array
from mustalah.termbase.cues import BatchWords, Cue, CueKind, find_cues
from mustalah.termbase.explanations import LEAST_CHANCE, Weights, find_explanations, read_words
from mustalah.termbase.features import describe
from mustalah.text.documents import Document, batches

_PENALTY, _LEAST_CUES, _LEAST_WEIGHT = 1.0, 2, 0.005


class CueLabel(NamedTuple):
    """A place in a document's text, with the span of the term that is explained there, if one is."""

    kind: CueKind
    cue: tuple[int, int]
    term: tuple[int, int] | None


Labelled = Sequence[tuple[Document, Sequence[CueLabel]]]
# A cue's options as features, with none as the first, and which of them is right.
_CueOptions = tuple[list[list[str]], int]


def train_glosses(labelled: Labelled) -> Weights:
    examples: dict[CueKind, list[_CueOptions]] = {kind: [] for kind in get_args(CueKind)}
    for text, labels in _read(labelled):
        for cue in find_cues(text):
            if (label := _label_at(text, cue, labels)) is None:
                continue
            right = [0] if label.term is None else [n for n, run in enumerate(cue.terms, 1) if _is(text, run, label)]
            if right:
                shared, terms = describe(text, cue)
                examples[cue.kind].append(([[], *([*shared, *chain(*parts)] for parts in terms)], right[0]))
    return {kind: _fit(own) for kind, own in examples.items()}


def evaluate_glosses(labelled: Labelled, weights: Weights, least: float = LEAST_CHANCE) -> Counter[tuple[str, str]]:
    """For each kind: how many terms are `labelled`, how many are `found` at labelled places, and how many `right`."""
    counts: Counter[tuple[str, str]] = Counter()
    for text, labels in _read(labelled):
        counts.update((label.kind, "labelled") for own in labels for label in own if label.term)
        for one in find_explanations(text, weights, least):
            if label := _label_at(text, one.cue, labels):
                counts[one.kind, "found"] += 1
                counts[one.kind, "right"] += _is(text, one.tokens, label)
    return counts


def _read(labelled: Labelled) -> Iterator[tuple[BatchWords, list[Sequence[CueLabel]]]]:
    labels = (own for _, own in labelled)
    for documents in batches(document for document, _ in labelled):
        yield read_words(documents), [next(labels) for _ in documents]


def _label_at(text: BatchWords, cue: Cue, labels: Sequence[Sequence[CueLabel]]) -> CueLabel | None:
    tokens = text.batch.tagged.tokens
    document, is_text = divmod(int(tokens.field_bounds.searchsorted(cue.first, "right")) - 1, 2)
    start, end = tokens.starts[cue.first], tokens.ends[cue.last]
    own = (label for label in labels[document] if is_text and label.kind == cue.kind)
    return next((label for label in own if label.cue[0] < end and start < label.cue[1]), None)


def _is(text: BatchWords, run: tuple[int, int], label: CueLabel) -> bool:
    """Whether a run has the words of a label's term, which may begin after a clitic."""
    tokens, (first, last) = text.batch.tagged.tokens, run
    return label.term is not None and bool(
        tokens.starts[first] <= label.term[0] < tokens.ends[first]
        and tokens.starts[last] < label.term[1] <= tokens.ends[last]
    )


def _fit(examples: Sequence[_CueOptions]) -> Mapping[str, float]:
    """A conditional logit: each cue's options share one unit of probability."""
    cues = Counter(feature for options, _ in examples for feature in set(chain(*options)))
    rows = (Counter(one for one in option if cues[one] >= _LEAST_CUES) for options, _ in examples for option in options)
    vectorizer = DictVectorizer()
    matrix, sizes = vectorizer.fit_transform(rows), np.array([len(options) for options, _ in examples])
    starts = sizes.cumsum() - sizes
    right = starts + [answer for _, answer in examples]

    def loss(weights: Array) -> tuple[float, Array]:
        scores = matrix @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        errors = np.exp(scores - totals.repeat(sizes))
        errors[right] -= 1
        penalty = _PENALTY * weights
        return totals.sum() - scores[right].sum() + penalty @ weights / 2, matrix.T @ errors + penalty

    weights = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x.round(3).tolist()
    return {name: w for name, w in zip(vectorizer.feature_names_, weights, strict=True) if abs(w) >= _LEAST_WEIGHT}
