"""Stories: accuracy in any order, reprints, and their share of the time as a corpus grows."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from itertools import count, islice
from typing import Any
from unittest.mock import patch

import msgspec
import numpy as np

from benchmarks.growing import START, growing_articles
from benchmarks.reference import Reference
from benchmarks.scale import ARTICLES
from benchmarks.tables import heading, row
from labels.stories.documents import read_rows
from mustalah import Analyzer
from mustalah.corpus.api import explore
from mustalah.corpus.explorer import Explorer
from mustalah.store import rows
from mustalah.store.commits import Commit, Slot
from mustalah.store.store import Store
from mustalah.store.times import MICROSECOND
from mustalah.store.writing import DocumentWriter
from mustalah.text.documents import Document, batches

_A_DAY, _DAY_MICROS = 20_000, 86_400_000_000
_BATCHES_PER_COMMIT = 4


def measure(reference: Reference) -> None:
    accuracy(reference)
    reprints(reference)
    speed(reference)


def accuracy(reference: Reference) -> None:
    live = sorted(reference.documents("stories-dev"), key=lambda document: document.published or START)
    shuffled = [[live[at] for at in np.random.default_rng(seed).permutation(len(live))] for seed in range(3)]
    heading("Order", "B-cubed", "Pairwise")
    for name, documents in (("in time", live), ("backwards", live[::-1]), *(("shuffled", own) for own in shuffled)):
        with explore(documents) as corpus:
            found = reference.file("stories", corpus.stories(top=0))
        scores = reference.score("stories", reference.path("stories-dev"), found)
        row(name, scores["b_cubed"], scores["pairwise"])


def reprints(reference: Reference) -> None:
    """Each labelled pair stands for its share of the pairs with about as many runs of words in common."""
    documents, pairs = reference.documents("saudi"), read_rows("reprints-dev")
    with explore(documents) as corpus:
        originals = {one.id: one.reprint_of or one.id for one in corpus.documents(limit=len(documents))}
    sampled = Counter(pair["stratum"] for pair in pairs)
    weights = np.array([int(pair["stratum_pairs"]) / sampled[pair["stratum"]] for pair in pairs])
    found = np.array([originals[pair["one"]] == originals[pair["other"]] for pair in pairs])
    labels, is_close = (
        np.array([pair["label"] for pair in pairs]),
        np.array([int(pair["stratum"]) >= 4 for pair in pairs]),
    )
    heading("Pairs of reprints", "Precision", "Recall", "Found that are of different events")
    for name, own in (("all", weights), ("that share 75% of their runs of three words", weights * is_close)):
        right = own @ (found & (labels == "R"))
        row(
            name,
            right / (own @ found),
            right / (own @ (labels == "R")),
            own @ (found & (labels == "D")) / (own @ found),
        )


def speed(reference: Reference) -> None:
    """Processor time to analyse and store made-up articles at 20,000 a day, and the part that is for stories."""
    analyzer, versions, spent = Analyzer(), count(1), Counter[str]()
    articles = growing_articles(reference.documents("ant-train", "sanad-train"), ARTICLES)
    dated = (
        msgspec.structs.replace(article, published=START + place * _DAY_MICROS // _A_DAY * MICROSECOND)
        for place, article in enumerate(articles)
    )

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*given: Any) -> Any:
            start, answer = time.process_time(), function(*given)
            spent[name] += time.process_time() - start
            return answer

        return run

    def commit(batch: Sequence[Document]) -> Commit:
        prepared = rows.prepare(*analyzer.classify(analyzer.candidates(batch)))
        slots = [Slot("", 0, version) for version in islice(versions, len(batch))]
        return Commit("made", analyzer.fingerprint, datetime.now(UTC), slots=slots, prepared=prepared)

    def ingest(documents: list[Document]) -> None:
        commits = map(commit, batches(documents))
        while waiting := list(islice(commits, _BATCHES_PER_COMMIT)):
            store.commit(waiting)
            store.maintain()

    heading("Articles", "All, µs an article", "Profiles", "Placing", "As fast as without", "A day's stories, ms")
    with (
        Store(reference.scratch / "stories.duckdb") as store,
        patch.object(rows, "_story_input", timed("profiles", rows._story_input)),
        patch.object(DocumentWriter, "_place", timed("placing", DocumentWriter._place)),
    ):
        ingest(list(islice(dated, 10)))
        while part := list(islice(dated, ARTICLES // 10)):
            spent.clear()
            timed("all", ingest)(part)
            timed("asking", lambda: Explorer(store, "made").stories(window="24h"))()
            each = (round(spent[name] * 1e6 / len(part)) for name in ("all", "profiles", "placing"))
            share = 1 - (spent["profiles"] + spent["placing"]) / spent["all"]
            row(store.corpus("made").documents, *each, share, round(spent["asking"] * 1e3))
