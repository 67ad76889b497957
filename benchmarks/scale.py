"""A corpus of 500,000 articles against one of 50,000, through the services."""

import math
import os
import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import msgspec

from benchmarks.growing import growing_articles
from benchmarks.local import timed
from benchmarks.services import ingest, megabytes
from benchmarks.tables import row
from benchmarks.workload import Workload
from mustalah.text.documents import Document
from tests.stack import Stack

ARTICLES = int(os.environ.get("ARTICLES", 500_000))
_JOB_ARTICLES = 1000
QUERIES = {
    "terms": ("terms", {}),
    "terms by topic": ("terms", {"topic": "sport"}),
    "trends": ("trends", {}),
    "concordance": ("concordance", {"term": "القطاع الخاص"}),
}
FILTERED = {
    "terms by source": ("terms", {"source": "outlet-3"}),
    "terms by date": ("terms", {"since": "2026-01-10", "until": "2026-10-01"}),
    "timeline": ("timeline", {"term": "القطاع الخاص"}),
    "documents": ("documents", {"term": "أسعار النفط", "topic": "economy"}),
    "keyphrases": ("keyphrases", {}),
}


def measure(workload: Workload) -> None:
    articles, tenth = growing_articles(workload.real, ARTICLES, seed=1), ARTICLES // 10
    folder, speeds, raw = workload.reference.scratch / "scale", [], 0
    vocabulary: set[str] = set()
    with Stack(folder) as stack:
        for step in range(10):
            made = list(islice(articles, tenth))
            raw += sum(len(article.text.encode()) + len(article.title.encode()) for article in made)
            vocabulary.update(word for article in made for word in article.text.split())
            speeds.append(tenth / _post(stack, made))
            if step == 0:
                row(f"Queries at {tenth:,} articles", _times(stack, QUERIES), "")
        name, last = f"{ARTICLES:,} articles", sum(speeds[-2:]) / 2
        result = (
            f"{speeds[0]:,.0f} articles/s in the first tenth, {last:,.0f} in the last fifth: {last / speeds[0]:.1%}"
        )
        foretold = _foretold_vocabulary(workload.real, ARTICLES)
        row(f"Distinct words in {name}", f"{len(vocabulary):,}; Heaps' law foretells {foretold:,.0f}", "")
        row(f"Ingesting {name}", result, "80%")
        row(f"Queries at {name}", _times(stack, QUERIES), "under 2 s")
        row("Other filters there", _times(stack, FILTERED), "under 10 s")
        row("Searches there, p95", _search_times(stack), "under 200 ms")
        peaks = {service: megabytes(pid, "VmHWM") for service, pid in stack.pids.items()}
        row("Peak MiB there", ", ".join(f"{service} {peak:,.0f}" for service, peak in peaks.items()), "statistics 3 GB")
        time.sleep(10)  # Redis's log is shortened once the work is done.
        disk = sum(path.stat().st_size for path in Path(stack.data).rglob("*") if path.is_file())
        row("Disk there", f"{disk / 1e9:.2f} GB, {disk / raw:.2f} × the raw text", "under 4.5 ×")


def while_ingesting(workload: Workload) -> None:
    """Queries on sanad-train, as more articles stream in."""
    with Stack(workload.reference.scratch / "busy") as stack, ThreadPoolExecutor(1) as pool:
        documents = workload.reference.documents("sanad-train")
        ingest(stack, [Document(document.text, id=document.id) for document in documents], "large")
        streaming = pool.submit(ingest, stack, workload.articles(20_000), "large")
        time.sleep(2)
        first, repeated = [], []
        for name, query in QUERIES.items():
            first.append(_times(stack, {name: query}))
            repeated += [_seconds(stack, *query) for _ in range(5)]
        if streaming.done():
            raise RuntimeError("ingestion ended before the queries did")
        row("Queries on sanad-train, while ingesting", ", ".join(first), "under 1 s")
        # A job that is reported done must be visible, so the query after it is computed afresh.
        quick = sum(seconds < 0.05 for seconds in repeated)
        row(
            "Repeated",
            f"median {median(repeated) * 1000:.0f} ms; {quick} of {len(repeated)} under 50 ms",
            "under 50 ms",
        )


def draw_searches(words: Sequence[str], phrases: Sequence[str], count: int = 40) -> dict[str, list[str]]:
    chance = random.Random(0)
    ten = '({} OR {} OR "{}" OR "{}") AND ({} OR "{}" OR {} NEAR/5 {}) NOT title:{} NOT topic:sport'
    kinds = words, words, phrases, phrases, words, phrases, words, words, words
    return {
        "a word": chance.sample(words, count),
        "a phrase": [f'"{phrase}"' for phrase in chance.sample(phrases, count)],
        "ten conditions": [ten.format(*map(chance.choice, kinds)) for _ in range(count)],
    }


def _search_times(stack: Stack) -> str:
    """Each asks for 50 hits and their total, and is made of the 1,000 top terms and their words."""
    phrases = [term.text for term in stack.client.terms("large", top=1000)]
    words = sorted({word for phrase in phrases for word in phrase.split() if word.isalpha() and len(word) > 2})
    _seconds(stack, "documents", {"q": "النفط NEAR/5 الغاز"})  # The first search compiles the matcher.
    times = {
        name: quantiles([_seconds(stack, "documents", {"q": query}) for query in queries], n=20)[-1]
        for name, queries in draw_searches(words, phrases).items()
    }
    return ", ".join(f"{name} {seconds * 1000:.0f} ms" for name, seconds in times.items())


def _foretold_vocabulary(real: Sequence[Document], articles: int) -> float:
    """By Heaps' law, with the exponent between a quarter of the real articles and all of them."""
    few, many = (len({word for one in part for word in one.text.split()}) for part in (real[: len(real) // 4], real))
    return many * (articles / len(real)) ** math.log(many / few, 4)


def _post(stack: Stack, articles: list[Document]) -> float:
    """The bodies are made beforehand, so that making them takes no time from the stack."""
    encoder, options = msgspec.json.Encoder(), {"params": {"corpus": "large"}}
    bodies = [encoder.encode_lines(articles[at : at + _JOB_ARTICLES]) for at in range(0, len(articles), _JOB_ARTICLES)]

    def send(body: bytes) -> str:
        headers = {"content-type": "application/x-ndjson"}
        return stack.client.request("POST", "/v1/jobs", content=body, headers=headers, **options).json()["id"]

    return timed(lambda: [stack.client.wait(job) for job in list(map(send, bodies))])


def _seconds(stack: Stack, route: str, params: dict[str, str]) -> float:
    return timed(lambda: stack.http.get(f"/v1/corpora/large/{route}", params=params).raise_for_status())


def _times(stack: Stack, queries: dict[str, tuple[str, dict[str, str]]]) -> str:
    return ", ".join(f"{name} {_seconds(stack, *query):.2f} s" for name, query in queries.items())
