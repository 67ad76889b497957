"""Names: accuracy, what keys merge, and their share of the time."""

import gc
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any
from unittest.mock import patch

import msgspec

from benchmarks.reference import Reference, count_words
from benchmarks.tables import heading, row
from mustalah import Analyzer, read_documents
from mustalah.analysis.annotators import EntityAnnotator
from mustalah.entities.finder import NameFinder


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
    """Processor time of what `extract` does after start-up, and the part of it that is spent on names."""
    documents, spent = reference.documents("ant-dev", "sanad-dev"), 0.0
    path = reference.file("timed", documents)

    def timed(function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*given: Any) -> Any:
            nonlocal spent
            start, answer = time.process_time(), function(*given)
            spent += time.process_time() - start
            return answer

        return run

    analyzer.warm_up()
    gc.set_threshold(50_000)  # As the command does.
    with (
        patch.object(NameFinder, "find", timed(NameFinder.find)),
        patch.object(EntityAnnotator, "annotate", timed(EntityAnnotator.annotate)),
    ):
        start, encoder = time.process_time(), msgspec.json.Encoder()
        for results in analyzer.analyze_in_batches(read_documents(path)):
            encoder.encode_lines(results)
        whole = time.process_time() - start
    heading("Names, µs a word", "Reading, analysing and writing, µs a word", "Share")
    row(spent * 1e6 / count_words(documents), whole * 1e6 / count_words(documents), spent / whole)
