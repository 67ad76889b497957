"""How accurate and how well calibrated the topic classifiers are, beside a linear SVM on the same splits."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.keyphrases import find
from benchmarks.reference import Reference
from benchmarks.tables import heading, row
from mustalah.results import Topic
from mustalah.text.documents import Document, batches
from mustalah.topics.model import CLASSIFIERS, TopicModel
from mustalah.training.topics.trainer import train

RENAMES = {
    "finance": "economy", "medical": "health", "sports": "sport", "tech": "technology",
    "middleEast": "politics", "internationalNews": "politics",
}  # fmt: skip
HERE = Path(__file__).parent
LEAD_WORDS = 25


def best_topics(model: TopicModel, documents: Sequence[Document]) -> list[Topic]:
    found = (topics for batch in batches(documents) for topics in model.classify(find(batch)))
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
    scored: dict[str, list[tuple[float, bool]]] = {"whole articles": [], "headline and lead": []}
    for outlet in sorted({document.source for document in data["ant-train"]}):
        training = data["sanad-train"] + [document for document in data["ant-train"] if document.source != outlet]
        test = [document for document in data["ant-train"] + data["ant-dev"] if document.source == outlet]
        in_dev = np.array([document.id in dev_ids for document in test])
        model = train(training, find).model
        found = {
            "svm": svm_topics(reference, training, test),
            "linear": best_topics(model, test),
            "linear --infer health": best_topics(train(training, find, infer=["health"]).model, test),
        }
        for name, topics in found.items():
            wrong, macro_f1 = ~are_right(test, topics), score(reference, test, topics)["macro_f1"]
            row(outlet, name, len(test), wrong.sum(), macro_f1, in_dev.sum(), wrong[in_dev].sum())
        leads = [replace(document, text=" ".join(document.text.split()[:LEAD_WORDS])) for document in test]
        for pairs, topics in zip(scored.values(), (found["linear"], best_topics(model, leads)), strict=True):
            pairs += zip((topic.score for topic in topics), are_right(test, topics), strict=True)
    heading("Left-out outlets", "best score", "articles", "mean score", "share right")
    for name, pairs in scored.items():
        scores, right = np.array(pairs).T
        for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1), (0, 1)):
            within = (scores >= low) & ((scores < high) | (high == 1))
            row(name, f"{low} to {high}", within.sum(), scores[within].mean(), right[within].mean())


def bundled(data: dict[str, list[Document]], reference: Reference) -> None:
    model = TopicModel.load()
    heading("Bundled model", "stories", "macro F1", "accuracy", "median best score", "best score under 0.5")
    off_topic_ids = (HERE / "off-topic-ant-dev.txt").read_text().split()
    written = (HERE / "off-topic-stories.txt").read_text(encoding="utf-8").splitlines()
    samples = {
        "sanad-dev": data["sanad-dev"],
        "ant-dev": data["ant-dev"],
        "off topic, in ant-dev": [document for document in data["ant-dev"] if document.id in off_topic_ids],
        "off topic, written": [Document(text) for text in written],
    }
    for name, documents in samples.items():
        topics = best_topics(model, documents)
        scores = np.array([topic.score for topic in topics])
        figures = score(reference, documents, topics) if name in data else {"macro_f1": "", "accuracy": ""}
        row(name, len(documents), figures["macro_f1"], figures["accuracy"], np.median(scores), (scores < 0.5).sum())


def measure(reference: Reference) -> None:
    data = {
        name: [replace(one, topic=RENAMES.get(one.topic, one.topic)) for one in reference.documents(name)]
        for name in ("sanad-train", "sanad-dev", "ant-train", "ant-dev")
    }
    for part in (bundled, one_outlet, unseen_outlets):
        part(data, reference)
