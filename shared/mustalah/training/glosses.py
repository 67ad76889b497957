"""Learning which words a gloss or a definition is about, and measuring that."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, get_args

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from mustalah.columns import Array, Floats
from mustalah.termbase.cues import Cue, CueKind, cue_places, find_cues
from mustalah.termbase.explanations import LEAST_CHANCE, GlossModel, Weights, best_term, find_explanations, read_words
from mustalah.termbase.features import CueFeatures
from mustalah.termbase.screening import SLOT_BITS, screening_features
from mustalah.termbase.words import BatchWords
from mustalah.text.documents import Document, batches

_PENALTY, _LEAST_CUES, _LEAST_WEIGHT = 1.0, 2, 0.005
# The share of finds that screening may lose.
_SCREENED_OUT = 0.03


class CueLabel(NamedTuple):
    """A place in a document's text, with the span of the term that is explained there, if one is."""

    kind: CueKind
    cue: tuple[int, int]
    term: tuple[int, int] | None


Labelled = Sequence[tuple[Document, Sequence[CueLabel]]]
# A cue's options as features, with none as the first, and which of them is right.
_CueOptions = tuple[list[list[str]], int]


def train_glosses(labelled: Labelled) -> GlossModel:
    examples: dict[CueKind, list[_CueOptions]] = {kind: [] for kind in get_args(CueKind)}
    for text, labels in _read(labelled):
        for cue in find_cues(text, cue_places(text.batch.tagged)[0]):
            if (label := _label_at(text, cue.kind, (cue.first, cue.last), labels)) is None:
                continue
            right = [0] if label.term is None else [n for n, run in enumerate(cue.terms, 1) if _is(text, run, label)]
            if right:
                examples[cue.kind].append((_options(text, cue), right[0]))
    weights: Weights = {kind: _fit(own) for kind, own in examples.items()}
    return GlossModel(weights, _fit_screen(labelled, weights))


def evaluate_glosses(labelled: Labelled, model: GlossModel, least: float = LEAST_CHANCE) -> Counter[tuple[str, str]]:
    """For each kind: how many terms are `labelled`, how many are `found` at labelled places, and how many `right`."""
    counts: Counter[tuple[str, str]] = Counter()
    for text, labels in _read(labelled):
        counts.update((label.kind, "labelled") for own in labels for label in own if label.term)
        # A gloss and its abbreviation share a cue.
        for one in {(one.kind, one.cue): one for one in find_explanations(text, model, least)}.values():
            if label := _label_at(text, one.kind, one.cue, labels):
                counts[one.kind, "found"] += 1
                counts[one.kind, "right"] += _is(text, one.tokens, label)
    return counts


def _options(text: BatchWords, cue: Cue) -> list[list[str]]:
    features = CueFeatures(text, cue)
    shared = features.shared()
    return [[], *([*shared, *features.start(a), *features.end(b), *features.whole(a, b)] for a, b in cue.terms)]


def _fit_screen(labelled: Labelled, weights: Weights) -> Floats:
    """It learns from the weights themselves, at every cue of the documents, and then lets nearly all their finds by."""
    rows, answers = [], []
    for text, _ in _read(labelled):
        places, _ = cue_places(text.batch.tagged)
        chances = np.zeros(len(places))
        for cue in find_cues(text, places):
            chances[places.searchsorted(cue.first)] = best_term(text, cue, weights[cue.kind])[1]
        rows.append(screening_features(text.batch.tagged, places))
        answers.append(chances)
    slots, chances = np.vstack(rows).astype(np.int32), np.concatenate(answers)
    bounds = np.arange(0, slots.size + 1, slots.shape[1], dtype=np.int32)
    matrix = csr_array((np.ones(slots.size), slots.ravel(), bounds), (len(slots), 1 << SLOT_BITS))
    learner, is_near = LogisticRegression(C=0.1, solver="liblinear", random_state=0), chances >= LEAST_CHANCE / 2
    unseen = cross_val_predict(
        learner, matrix, is_near, cv=KFold(4, shuffle=True, random_state=0), method="decision_function"
    )
    cut = np.quantile(unseen[chances >= LEAST_CHANCE], _SCREENED_OUT)
    learner.fit(matrix, is_near)
    return np.asarray(learner.coef_[0] + (learner.intercept_[0] - cut) / slots.shape[1], np.float32)


def _read(labelled: Labelled) -> Iterator[tuple[BatchWords, list[Sequence[CueLabel]]]]:
    labels = (own for _, own in labelled)
    for documents in batches(document for document, _ in labelled):
        yield read_words(documents), [next(labels) for _ in documents]


def _label_at(
    text: BatchWords, kind: CueKind, cue: tuple[int, int], labels: Sequence[Sequence[CueLabel]]
) -> CueLabel | None:
    tokens = text.batch.tagged.tokens
    document, is_text = divmod(int(tokens.field_bounds.searchsorted(cue[0], "right")) - 1, 2)
    start, end = tokens.starts[cue[0]], tokens.ends[cue[1]]
    own = (label for label in labels[document] if is_text and label.kind == kind)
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
