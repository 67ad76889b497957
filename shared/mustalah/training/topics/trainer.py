"""Training a topic model: hold documents out, calibrate on them, then fit to everything."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.text.documents import Document
from mustalah.topics.bags import Bags
from mustalah.topics.calibration import Calibration
from mustalah.topics.model import CLASSIFIERS, LINEAR, TopicModel, measure
from mustalah.topics.weights import Margins, Weights
from mustalah.training.topics.calibrating import calibrate
from mustalah.training.topics.evaluation import Confusion
from mustalah.training.topics.examples import Finder, TopicExamples, gather
from mustalah.training.topics.linear import MANY_OUTLETS, ONE_OUTLET, FittedTopics, fit_linear
from mustalah.training.topics.off_topic import Themes, fit_off_topic
from mustalah.training.topics.relabelling import infer_topic
from mustalah.training.topics.self_training import SelfTraining
from mustalah.training.topics.vocabularies import fit_vocabularies

FOLDS, OUTLET_FOLDS = 5, 4
LEAST_OUTLETS, LEAST_OUTLET_DOCUMENTS = 3, 100
# Once this many documents have been held out, more folds of one outlet tell nothing new.
ENOUGH_HELD_OUT = 5_000
# In calibration, beside a whole document: its opening, a jumble of words, and a document of an unseen topic.
OPENING_SHARE, JUMBLE_SHARE, UNSEEN_TOPIC_SHARE = 0.5, 0.25, 0.25
# Labels that are set over a whole archive leave few texts about none of them.
ARCHIVE_JUMBLE_SHARE = 0.08

Fit = Callable[[Array], FittedTopics]


@dataclass(frozen=True)
class TrainedTopics:
    """`held_out` compares documents with models that hadn't seen them or, if `by_outlet`, their outlet."""

    model: TopicModel
    documents: int
    passed_over: int
    held_out: Confusion
    by_outlet: bool


def train(
    documents: Iterable[Document],
    find: Finder,
    classifier: str = LINEAR,
    off_topic: Sequence[str] = (),
    infer: Sequence[str] = (),
) -> TrainedTopics:
    """Each line of `off_topic` has words typical of one kind of story that fits none of the topics.

    The labels in `infer` are also given to fitting stories of the sources that never use them.
    """
    if classifier not in CLASSIFIERS:
        raise InputError(f"there is no topic classifier called {classifier!r}: choose {', '.join(CLASSIFIERS)}")
    if (off_topic or infer) and classifier != LINEAR:
        raise InputError(f"off-topic themes and inferred labels need the {LINEAR} classifier, not {classifier}")
    themes = Themes.from_lines(off_topic, find)
    examples = gather(documents, find, classifier, themes.keys)
    for label in infer:
        examples = infer_topic(examples, label)
    outlet_folds = _outlet_folds(examples)
    # Balancing outlets of a few documents each would only add noise.
    outlets = examples.sources if outlet_folds else np.zeros_like(examples.sources)

    def fit(rows: Array) -> FittedTopics:
        present, topics = np.unique(examples.topics[rows], return_inverse=True)
        if classifier == LINEAR:
            caution, required = MANY_OUTLETS if outlet_folds else ONE_OUTLET, examples.keys.searchsorted(themes.keys)
            found = fit_linear(examples.keys, examples.counts[rows], topics, outlets[rows], caution, required)
        else:
            found = fit_vocabularies(examples.counts[rows], topics)
        # A topic that these rows lack never leads.
        weights = found.weights.min(axis=1, keepdims=True).clip(max=0).repeat(len(examples.labels), axis=1)
        weights[:, present] = found.weights
        return FittedTopics(found.columns, found.importance, weights)

    closeness = themes.closeness(examples)
    folds = outlet_folds or _mixed_folds(examples.topics)
    held_out, calibration = _hold_out(examples, classifier, fit, folds, closeness < 1, JUMBLE_SHARE)
    fitted, bias = fit(np.arange(len(examples.topics))), None
    if themes.words:
        column, bias = fit_off_topic(themes, examples, closeness, fitted)
        fitted = FittedTopics(fitted.columns, fitted.importance, np.column_stack([fitted.weights, column]))
    model = TopicModel(classifier, examples.labels, _table(examples, fitted), calibration, bias)
    return TrainedTopics(model, len(examples.topics), examples.passed_over, held_out, bool(outlet_folds))


def train_with_archive(documents: Iterable[Document], archive: Iterable[Document], find: Finder) -> TrainedTopics:
    """A linear model that also learns the words of `archive`, whose own topics are taken only as sections."""
    training = SelfTraining.gather(documents, archive, find)
    examples = training.examples
    rows = np.arange(len(examples.topics))
    labelled = rows[examples.topics >= 0]
    folds = [np.isin(rows, labelled[fold]) for fold in _mixed_folds(examples.topics[labelled])]
    held_out, calibration = _hold_out(examples, LINEAR, training.fit, folds, examples.topics >= 0, ARCHIVE_JUMBLE_SHARE)
    model = TopicModel(LINEAR, examples.labels, _table(examples, training.fit(rows)), calibration)
    return TrainedTopics(model, len(labelled), examples.passed_over, held_out, by_outlet=False)


def _outlet_folds(examples: TopicExamples) -> list[Array]:
    """Folds of whole outlets, if there are enough of them and they share topics. Otherwise none."""
    sizes = np.bincount(examples.sources)
    if (sizes >= LEAST_OUTLET_DOCUMENTS).sum() < LEAST_OUTLETS:
        return []
    places = np.argsort(np.argsort(-sizes, kind="stable"))[examples.sources] % OUTLET_FOLDS
    folds = [places == place for place in np.unique(places)]
    topics = examples.topics
    shared = all(len(set(topics[~fold])) > 1 and np.isin(topics[fold], topics[~fold]).mean() > 0.5 for fold in folds)
    return folds if shared else []


def _mixed_folds(topics: Array) -> list[Array]:
    """Each topic's documents are dealt out in turn."""
    order = np.lexsort((np.random.default_rng(0).random(len(topics)), topics))
    places = np.argsort(order) % FOLDS
    wanted = int(np.ceil(ENOUGH_HELD_OUT * FOLDS / len(topics)))
    return [places == place for place in np.unique(places)[:wanted]]


def _hold_out(
    examples: TopicExamples, classifier: str, fit: Fit, folds: list[Array], on_topic: Array, jumble_share: float
) -> tuple[Confusion, Calibration]:
    pairs: Counter[tuple[str, str]] = Counter()
    lessons = []
    labels = np.array(examples.labels, object)
    for fold in folds:
        weights = _table(examples, fit(np.flatnonzero(~fold)))
        known = np.isin(examples.topics, examples.topics[~fold])
        whole, opening = (_measure_all(classifier, weights, bags) for bags in (examples.bags, examples.openings))
        jumble = measure(classifier, weights, _jumble(examples.openings, fold))
        scored = fold & known
        pairs.update(zip(labels[examples.topics[scored]], labels[whole.values[scored].argmax(axis=1)], strict=True))
        # An outlet's label for a story on an off-topic theme is not what the scores should agree with.
        rows = fold & on_topic if (fold & on_topic).any() else fold
        topics = np.where(known, examples.topics, -1)[rows]
        shares = np.where(topics >= 0, 1, UNSEEN_TOPIC_SHARE) / rows.sum()
        lessons.append((whole.values[rows], whole.evidence[rows], topics, shares))
        lessons.append((opening.values[rows], opening.evidence[rows], topics, OPENING_SHARE * shares))
        count = len(jumble.evidence)
        lessons.append((jumble.values, jumble.evidence, np.full(count, -1), np.full(count, jumble_share / count)))
    return Confusion(pairs), calibrate(*map(np.concatenate, zip(*lessons, strict=True)))


def _jumble(bags: list[Bags], rows: Array) -> Bags:
    """Those rows with their features dealt out afresh: stand-ins for texts that are about nothing."""
    sizes = np.concatenate([np.diff(batch.bounds) for batch in bags])
    entries = np.random.default_rng(0).permutation(np.flatnonzero(rows.repeat(sizes)))
    keys, counts = np.concatenate([batch.keys for batch in bags]), np.concatenate([batch.counts for batch in bags])
    return Bags(np.cumsum([0, *sizes[rows]], dtype=np.int32), keys[entries], counts[entries])


def _measure_all(classifier: str, weights: Weights, bags: list[Bags]) -> Margins:
    parts = [measure(classifier, weights, batch) for batch in bags]
    return Margins(np.concatenate([part.values for part in parts]), np.concatenate([part.evidence for part in parts]))


def _table(examples: TopicExamples, fitted: FittedTopics) -> Weights:
    return Weights.quantise(examples.keys[fitted.columns], fitted.importance, fitted.weights)
