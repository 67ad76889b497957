"""Comparing predicted topics with given ones."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mean

from mustalah.errors import InputError
from mustalah.text.documents import Document, batches
from mustalah.topics.model import TopicModel
from mustalah.training.topics.examples import HOW_TO_LABEL, Finder

NO_TOPIC = ""


@dataclass(frozen=True)
class Figures:
    precision: float
    recall: float
    f1: float
    documents: int


@dataclass(frozen=True)
class Confusion:
    """How many documents have each pair of given and predicted topic."""

    pairs: Counter[tuple[str, str]]

    @property
    def documents(self) -> int:
        return self.pairs.total()

    @property
    def given(self) -> list[str]:
        return sorted({given for given, _ in self.pairs})

    @property
    def accuracy(self) -> float:
        return sum(self.pairs[label, label] for label in self.given) / self.documents

    @property
    def macro_f1(self) -> float:
        """The mean over the topics that some document was given."""
        return mean(self.figures(label).f1 for label in self.given)

    def figures(self, label: str) -> Figures:
        right = self.pairs[label, label]
        wanted = sum(count for (given, _), count in self.pairs.items() if given == label)
        found = sum(count for (_, predicted), count in self.pairs.items() if predicted == label)
        return Figures(right / max(found, 1), right / max(wanted, 1), 2 * right / max(wanted + found, 1), wanted)


def evaluate(model: TopicModel, documents: Iterable[Document], find: Finder) -> Confusion:
    """Documents without a topic are passed over. One that gets no prediction counts as wrong."""
    pairs: Counter[tuple[str, str]] = Counter()
    for batch in batches(document for document in documents if document.topic):
        for document, topics in zip(batch, model.classify(find(batch)).decode(), strict=True):
            pairs[document.topic, topics[0].label if topics else NO_TOPIC] += 1
    confusion = Confusion(pairs)
    if not pairs:
        raise InputError(f"no document has a topic: {HOW_TO_LABEL}")
    if set(confusion.given).isdisjoint(model.labels):
        raise InputError(
            f"the model knows none of the documents' topics ({', '.join(confusion.given[:10])}). It has "
            f"{', '.join(model.labels)}: name another with --model, or map the labels with --rename OLD=NEW"
        )
    return confusion
