"""Names: accuracy, what keys merge, and their share of the time."""

import subprocess
import sys
import time
from collections import defaultdict
from itertools import combinations
from pathlib import Path

from benchmarks.reference import Reference, count_words
from benchmarks.tables import heading, row
from mustalah import Analyzer
from mustalah.entities.finder import list_entities
from mustalah.text.documents import batches


def measure(reference: Reference) -> None:
    analyzer, own = Analyzer(), reference.scratch / "entities"
    command = ["train", "entities", reference.path("anercorp-train"), "--out", own]
    subprocess.run([sys.executable, "-m", "mustalah_services.cli", *command], check=True, capture_output=True)
    heading("Set", "Model", "Measure", "F1")
    for name, task, model in (
        ("articles", "names", None),
        ("anercorp", "entities", None),
        ("anercorp", "entities", own),
    ):
        for measured, value in _scores(reference, f"{name}-dev", task, model).items():
            if measured != "entities":
                row(f"{name}-dev", "with anercorp-train" if model else "bundled", measured, value)
    _merges(reference, analyzer)
    _time(reference, analyzer)


def _scores(reference: Reference, name: str, task: str, model: Path | None) -> dict[str, float]:
    results = reference.file("entities", Analyzer(model).analyze(reference.documents(name)))
    return reference.score(task, reference.path(name), results)


def _merges(reference: Reference, analyzer: Analyzer) -> None:
    """Of the pairs of names that one article's labels keep apart, those that have one key."""
    pairs, merged = 0, []
    for document in reference.documents("articles-train", "articles-dev"):
        by_type = defaultdict(list)
        for name in document.metadata.get("names", ()):
            by_type[name["type"]].append((analyzer.name_key(name["forms"][0], name["type"]), name["forms"][0]))
        for one, other in (pair for names in by_type.values() for pair in combinations(names, 2)):
            pairs += 1
            if one[0] == other[0]:
                merged.append(f"{one[1]} = {other[1]}")
    heading("Pairs labelled as two things", "With one key", "Which")
    row(pairs, len(merged), "; ".join(sorted(set(merged))))


def _time(reference: Reference, analyzer: Analyzer) -> None:
    """Processor time in the library. `extract` also reads and writes, so its share is smaller."""
    documents, whole, names = reference.documents("ant-dev", "sanad-dev"), 0.0, 0.0
    analyzer.warm_up()
    for batch in batches(documents):
        start = time.process_time()
        tagged = analyzer.tag(batch)
        tagging = time.process_time()
        found = analyzer.find_names(tagged)
        list_entities(found)
        names += time.process_time() - tagging
        whole += tagging - start
    for batch in batches(documents):
        tagged, start = analyzer.tag(batch), time.process_time()
        analyzer.classify(analyzer.find_candidates(tagged))
        whole += time.process_time() - start
    heading("Names, µs a word", "All analysis, µs a word", "Share")
    row(names * 1e6 / count_words(documents), whole * 1e6 / count_words(documents), names / whole)
