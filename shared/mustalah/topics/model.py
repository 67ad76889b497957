"""The topic classifier."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array
from mustalah.model_files import PartArrays, load_part, make_part, save_part
from mustalah.results import Topic
from mustalah.text.json_lists import JsonLists
from mustalah.text.texts import Texts
from mustalah.topics.bags import Bags, term_bags, word_bags
from mustalah.topics.calibration import Calibration, probability
from mustalah.topics.iptc import IPTC_IDS
from mustalah.topics.weights import Margins, Weights

LINEAR, JACCARD, TFIDF = CLASSIFIERS = ("linear", "tov-jaccard", "tov-tfidf")
MOST_LISTED = 10

_PART, _FORMAT = "topics", 1


@dataclass
class TopicModel:
    """`weights` has a column for each label. One column more, if any, is the log-odds that a story fits none."""

    classifier: str
    labels: list[str]
    weights: Weights
    calibration: Calibration
    off_topic_bias: float | None = None

    @classmethod
    def load(cls, folder: Path | None = None) -> "TopicModel":
        part = load_part(folder, _PART, _FORMAT)
        settings = part.settings
        calibration = Calibration(part.arrays["curves"], settings["half_evidence"])
        weights = Weights.from_arrays(part.arrays)
        model = cls(settings["classifier"], settings["labels"], weights, calibration, settings["off_topic_bias"])
        model.version = part.version
        return model

    def save(self, folder: Path) -> None:
        save_part(folder, _PART, self._part(), _FORMAT)

    @cached_property
    def version(self) -> str:
        return self._part().version

    def classify(self, candidates: Candidates) -> JsonLists[Topic]:
        """Each document's topics, best first. One with no Arabic has none."""
        margins = measure(self.classifier, self.weights, bags_for(self.classifier, candidates))
        topical = margins.values[:, : len(self.labels)]
        scores = probability(self.calibration.log_odds(topical, margins.evidence))
        # At most one topic is right.
        scores /= np.maximum(scores.sum(axis=1, keepdims=True), 1)
        if self.off_topic_bias is not None:
            scores *= probability(-margins.values[:, -1:] - self.off_topic_bias)
        orders = (-topical).argsort(axis=1, kind="stable")[:, :MOST_LISTED]
        (listed,) = (has_arabic := candidates.tagged.tokens.have_arabic()).nonzero()
        orders, bounds = orders.take(listed, axis=0), np.zeros(len(has_arabic) + 1, np.int32)
        bounds[1:] = has_arabic.cumsum() * orders.shape[1]
        texts = [column.take(orders.ravel()) for column in self._texts]
        return JsonLists(Topic, bounds, texts, scores[listed[:, None], orders].astype(np.float64).round(3).ravel())

    @cached_property
    def _texts(self) -> tuple[Texts, Texts]:
        """Labels and ids. A label of another scheme may be spelled like IPTC's, so only the whole scheme has ids."""
        is_iptc = IPTC_IDS.keys() == set(self.labels)
        return Texts.of(self.labels), Texts.of([IPTC_IDS[label] if is_iptc else "" for label in self.labels])

    def _part(self) -> PartArrays:
        return make_part(
            {**self.weights.to_arrays(), "curves": self.calibration.curves},
            classifier=self.classifier,
            labels=self.labels,
            half_evidence=self.calibration.half_evidence,
            off_topic_bias=self.off_topic_bias,
        )


def bags_for(classifier: str, candidates: Candidates, lengths: Array | None = None) -> Bags:
    return word_bags(candidates.tagged, lengths) if classifier == LINEAR else term_bags(candidates, lengths)


def measure(classifier: str, weights: Weights, bags: Bags) -> Margins:
    return weights.overlaps(bags) if classifier == JACCARD else weights.margins(bags)
