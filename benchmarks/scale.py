"""A large corpus through the services: ingestion as it grows, its disk and memory, and every question."""

import os
import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import msgspec
from msgspec.structs import replace

from benchmarks.growing import DAILY_ARTICLES, START, growing_articles
from benchmarks.local import timed
from benchmarks.services import cpu_seconds, ingest, megabytes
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
_TERM, _NAME = {"term": "القطاع الخاص"}, "السعودية"
_QUESTIONS: dict[str, dict[str, str]] = {
    **{route: {} for route in ("terms", "keyphrases", "trends", "stories", "entities", "facets", "brief")},
    **dict.fromkeys(("concordance", "timeline", "documents", "glossary/term"), _TERM),
    **{route: {} for route in (f"entities/{_NAME}", "glossary/suggestions", "termbase")},
}
_FILTERS: dict[str, dict[str, str]] = {
    "none": {},
    "a topic": {"topic": "sport"},
    "a week": {"since": "2026-01-08", "until": "2026-01-14"},
    "one source of 20": {"source": "outlet-3"},
    "a query": {"q": "النفط"},
    "all but the first week": {"since": "2026-01-08"},
}


def measure(workload: Workload) -> None:
    with Stack(workload.reference.scratch / "scale") as stack:
        raw = _grow(stack, workload)
        time.sleep(10)  # Redis's log is shortened once the work is done.
        disk = sum(path.stat().st_size for path in Path(stack.data).rglob("*") if path.is_file())
        row("Disk there", f"{disk / 1e9:.2f} GB, {disk / raw:.2f} × the raw text", "under 4.5 ×")
        ask_everything(stack)


def ask_everything(stack: Stack) -> None:
    """Each question under each filter, the first time that it is asked."""
    row("Searches there, p95", _search_times(stack), "under 2 s")
    [story] = stack.client.stories("large", top=1)
    questions = _QUESTIONS | {f"stories/{story.id}": {}, f"documents/{story.typical}/related": {}}
    for route, own in questions.items():
        filters = _FILTERS if route in _QUESTIONS else {"none": {}}
        times = (f"{name} {_seconds(stack, route, own | given):.2f}" for name, given in filters.items())
        row(f"`{route}` there, seconds by filter", ", ".join(times), "under 2 s")
    _report_memory(stack)


def _grow(stack: Stack, workload: Workload) -> int:
    """Ingest the articles a tenth at a time. Returns the bytes of their text."""
    gap, tenth, raw = timedelta(days=1) / DAILY_ARTICLES, ARTICLES // 10, 0
    articles = enumerate(growing_articles(workload.real, ARTICLES, seed=1))
    for step in range(1, 11):
        made = [replace(one, published=START + place * gap) for place, one in islice(articles, tenth)]
        raw += sum(len(article.text.encode()) + len(article.title.encode()) for article in made)
        before, seconds = sum(cpu_seconds(stack).values()), _post(stack, made)
        cost = (sum(cpu_seconds(stack).values()) - before) / tenth * 1e6
        result = f"{tenth / seconds:,.0f} articles/s, {cost:,.0f} CPU µs each"
        row(f"Ingesting up to {step * tenth:,} articles", result, "80% as fast as at the start")
    _report_memory(stack)
    return raw


def _report_memory(stack: Stack) -> None:
    peaks = (f"{service} {megabytes(pid, 'VmHWM'):,.0f}" for service, pid in stack.pids.items())
    row("Peak MiB so far", ", ".join(peaks), "statistics 3 GB")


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
