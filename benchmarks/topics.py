"""How accurate and how well calibrated the topic classifiers are, beside a linear SVM on the same splits."""

import json
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from benchmarks.keyphrases import find
from benchmarks.reference import Reference
from benchmarks.tables import heading, row
from labels.topics.documents import read_labelled
from mustalah.results import LEAST_TOPIC_SCORE, Topic
from mustalah.text.documents import Document, batches
from mustalah.topics.model import CLASSIFIERS, TopicModel
from mustalah.training.topics.evaluation import evaluate
from mustalah.training.topics.trainer import train

RENAMES = {
    "finance": "economy", "medical": "health", "sports": "sport", "tech": "technology",
    "middleEast": "politics", "internationalNews": "politics",
}  # fmt: skip
# The section that each of the narrower topics mostly falls in.
SECTIONS = dict.fromkeys(("conflict", "crime", "disaster", "society", "weather"), "politics")
SECTIONS["human-interest"] = "culture"


def best_topics(model: TopicModel, documents: Sequence[Document]) -> list[Topic]:
    found = (topics for batch in batches(documents) for topics in model.classify(find(batch)).decode())
    return [topics[0] if topics else Topic("", 0.0) for topics in found]


def svm_topics(reference: Reference, training: Sequence[Document], test: Sequence[Document]) -> list[Topic]:
    output, _ = reference.peer("svm", reference.file("test", test), reference.file("train", training))
    return [Topic(json.loads(line)["topics"][0]["label"], 1.0) for line in output.read_text().splitlines()]


def score(reference: Reference, test: Sequence[Document], topics: Sequence[Topic]) -> dict[str, float]:
    predicted = [{"id": document.id, "topics": [topic]} for document, topic in zip(test, topics, strict=True)]
    return reference.score("topics", reference.file("gold", test), reference.file("found", predicted))


def are_right(documents: Sequence[Document], topics: Sequence[Topic]) -> np.ndarray:
    return np.array([document.topic == topic.label for document, topic in zip(documents, topics, strict=True)])


def one_outlet(data: dict[str, list[Document]], reference: Reference) -> None:
    heading("Trained on sanad-train, on sanad-dev", "macro F1", "errors")
    training, test = data["sanad-train"], data["sanad-dev"]
    for name in ("svm", *CLASSIFIERS):
        found = (
            svm_topics(reference, training, test)
            if name == "svm"
            else best_topics(train(training, find, name).model, test)
        )
        row(name, score(reference, test, found)["macro_f1"], (~are_right(test, found)).sum())


def unseen_outlets(data: dict[str, list[Document]], reference: Reference) -> None:
    heading("Left out", "classifier", "articles", "errors", "macro F1", "dev articles", "dev errors")
    dev_ids = {document.id for document in data["ant-dev"]}
    for outlet in sorted({document.source for document in data["ant-train"]}):
        training = data["sanad-train"] + [document for document in data["ant-train"] if document.source != outlet]
        test = [document for document in data["ant-train"] + data["ant-dev"] if document.source == outlet]
        in_dev = np.array([document.id in dev_ids for document in test])
        found = {
            "svm": svm_topics(reference, training, test),
            "linear": best_topics(train(training, find).model, test),
            "linear --infer health": best_topics(train(training, find, infer=["health"]).model, test),
        }
        for name, topics in found.items():
            wrong, macro_f1 = ~are_right(test, topics), score(reference, test, topics)["macro_f1"]
            row(outlet, name, len(test), wrong.sum(), macro_f1, in_dev.sum(), wrong[in_dev].sum())


def bundled(data: dict[str, list[Document]], reference: Reference) -> None:
    model = TopicModel.load()
    articles = {one.id: one for one in data["ant-dev"] + data["sanad-dev"] + reference.documents("saudi")}
    samples = {"articles-dev": reference.documents("articles-dev")}
    samples |= {name: read_labelled(name, articles) for name in ("rare-dev", "saudi-dev")}
    for name, documents in list(samples.items()):
        samples[f"{name}, headlines"] = [replace(one, text=one.title, title="") for one in documents if one.title]
    found = {name: best_topics(model, documents) for name, documents in samples.items()}

    heading("Bundled model", "articles", "accuracy", "macro F1", "under no topic", "accuracy of the rest")
    for name, documents in samples.items():
        figures = score(reference, documents, found[name])
        filed = np.array([topic.score >= LEAST_TOPIC_SCORE for topic in found[name]])
        right = are_right(documents, found[name])[filed].mean()
        row(name, len(documents), figures["accuracy"], figures["macro_f1"], (~filed).sum(), right)

    heading("Each topic in rare-dev", "articles", "F1")
    confusion = evaluate(model, samples["rare-dev"], find)
    for label in confusion.given:
        row(label, confusion.figures(label).documents, confusion.figures(label).f1)

    heading("Bundled model", "best score", "articles", "mean score", "share right")
    for kind, names in (("whole articles", list(samples)[:3]), ("headlines", list(samples)[3:])):
        scores = np.array([topic.score for name in names for topic in found[name]])
        right = np.concatenate([are_right(samples[name], found[name]) for name in names])
        for low, high in pairwise((0, LEAST_TOPIC_SCORE, 0.7, 0.9, 1)):
            within = (scores >= low) & ((scores < high) | (high == 1))
            row(kind, f"{low} to {high}", within.sum(), scores[within].mean(), right[within].mean())

    heading("Bundled model against the outlets' sections", "articles", "share in a fitting topic")
    for name in ("sanad-dev", "ant-dev"):
        pairs = zip(data[name], best_topics(model, data[name]), strict=True)
        row(
            name,
            len(data[name]),
            np.mean([SECTIONS.get(topic.label, topic.label) == one.topic for one, topic in pairs]),
        )


def measure(reference: Reference) -> None:
    data = {
        name: [replace(one, topic=RENAMES.get(one.topic, one.topic)) for one in reference.documents(name)]
        for name in ("sanad-train", "sanad-dev", "ant-train", "ant-dev")
    }
    for part in (bundled, one_outlet, unseen_outlets):
        part(data, reference)
