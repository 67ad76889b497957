"""The speed of the whole stack over HTTP, with default, durable settings. Costs are read from Linux's /proc."""

import http.client
import json
import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import msgspec

from benchmarks.local import timed
from benchmarks.reference import count_words
from benchmarks.tables import row
from benchmarks.workload import Workload
from mustalah.text.documents import Document
from tests.stack import Stack

CLIENTS = 32
IDLE_SECONDS = 20


def cpu_seconds(stack: Stack) -> dict[str, float]:
    def spent(pid: int) -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    return {name: spent(pid) for name, pid in (stack.pids | {"supervisor": stack.process.pid}).items()}


def megabytes(pid: int, kind: str, file: str = "status") -> float:
    return int(Path(f"/proc/{pid}/{file}").read_text().partition(f"{kind}:")[2].split()[0]) / 1024


def ingest(stack: Stack, articles: Sequence[Document], corpus: str) -> float:
    """Seconds from the first request until every job is done."""
    return timed(lambda: [stack.client.wait(job) for job in stack.client.submit(articles, corpus)])


def measure(workload: Workload) -> None:
    articles = workload.articles(10_000)
    with Stack(workload.reference.scratch / "services") as stack:
        ingest(stack, articles[-20:], "warm-up")
        _idle(stack)
        sample = articles[:500]
        times = [timed(lambda a=a: stack.client.extract(a)) for a in sample]
        yake = median(count_words([article]) for article in sample) / workload.yake
        result = f"median {median(times) * 1000:.1f} ms, {median(times) / yake:.2f} of YAKE's time"
        row("`POST /v1/extract`, client included", result, "under 0.5")
        waits = [timed(lambda a=a: stack.client.wait(stack.client.submit_job([a], "lone"))) for a in articles[500:700]]
        row("A one-document job, until `done`", f"p95 {quantiles(waits, n=20)[-1] * 1000:.0f} ms", "under 100 ms")

        before = cpu_seconds(stack)
        seconds = ingest(stack, articles, "bulk")
        costs = {name: (spent - before[name]) / len(articles) * 1e6 for name, spent in cpu_seconds(stack).items()}
        result = f"{len(articles) / seconds:,.0f} articles/s, {workload.beside_yake(count_words(articles), seconds)}"
        row("10,000 articles through every service", result, "20 × YAKE")
        listed = ", ".join(f"{name} {cost:.0f}" for name, cost in costs.items() if cost >= 1)
        row(f"CPU µs for each of those, of {workload.words_per_article:.0f} words", listed, "")

        shares = [articles[start:6400:CLIENTS] for start in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as pool:
            seconds = timed(lambda: list(pool.map(lambda share: _one_by_one(stack, share), shares)))
        row(f"One-document jobs from {CLIENTS} clients, each awaited", f"{6400 / seconds:,.0f} documents/s", "300/s")


def _idle(stack: Stack) -> None:
    time.sleep(5)
    before = sum(cpu_seconds(stack).values())
    time.sleep(IDLE_SECONDS)
    share = (sum(cpu_seconds(stack).values()) - before) / IDLE_SECONDS
    pids = stack.process.pid, *stack.pids.values()
    memory, summed = (sum(megabytes(pid, kind, "smaps_rollup") for pid in pids) for kind in ("Pss", "Rss"))
    result = f"{memory:,.0f} MiB ({summed:,.0f} if shared pages count in every process), {share:.1%} of a core"
    row("The idle stack", result, "1.2 GB; 2%")


def _one_by_one(stack: Stack, articles: Sequence[Document]) -> None:
    """A bare client, since it shares the two cores with the stack."""
    connection = http.client.HTTPConnection("127.0.0.1", stack.port)
    for article in articles:
        body = msgspec.json.encode({"corpus": "small", "documents": [article]})
        connection.request("POST", "/v1/jobs", body, {"content-type": "application/json"})
        job = json.load(connection.getresponse())
        connection.request("GET", f"/v1/jobs/{job['id']}?wait=60")
        if (job := json.load(connection.getresponse())).get("succeeded") != 1:
            raise RuntimeError(f"a job didn't succeed: {job}")
    connection.close()
