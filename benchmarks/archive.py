"""Export, reading it back, Arrow tables and the sync, small and large. The sync needs OPENSEARCH_HOME."""

import os
from contextlib import nullcontext
from functools import partial

from benchmarks.local import run, timed
from benchmarks.services import ingest
from benchmarks.tables import row
from benchmarks.workload import Workload
from mustalah import read_documents
from mustalah.analysis.analyzer import default_analyzer
from tests.opensearch import OpenSearch
from tests.stack import Stack

SIZES = (100, 30_000)


def measure(workload: Workload, sizes: tuple[int, ...] = SIZES) -> None:
    import pyarrow as pa

    from mustalah.arrow import analyze_table

    scratch, home, analyzer = workload.reference.scratch, os.environ.get("OPENSEARCH_HOME"), default_analyzer()
    analyzer.warm_up()
    for size in sizes:
        articles = workload.articles(size)
        table = pa.table({name: [getattr(one, name) for one in articles] for name in ("id", "title", "text")})
        plain = timed(lambda: sum(1 for _ in analyzer.analyze(articles)))  # noqa: B023
        spent = timed(partial(analyze_table, table))
        row(f"`analyze_table`, {size:,} articles", f"{_speed(size, spent)}, {plain / spent:.0%} of `analyze`", "")
    with Stack(scratch / "archive") as stack, OpenSearch(home) if home else nullcontext() as node:
        for size in sizes:
            articles, corpus = workload.articles(size), f"archive-{size}"
            remote = "--url", stack.url, "--corpus", corpus
            row(f"Ingesting {size:,} articles", _speed(size, ingest(stack, articles, corpus)), "")
            row("`GET /export`", _speed(size, timed(partial(stack.http.get, f"/v1/corpora/{corpus}/export"))), "")
            for suffix in ("jsonl", "parquet"):
                seconds, memory = run("export", *remote, "--out", path := scratch / f"{corpus}.{suffix}")
                sizes_taken = f"{memory:,.0f} MB of memory, a file of {path.stat().st_size / 1e6:,.1f} MB"
                row(f"`export --format {suffix}`", f"{_speed(size, seconds)}, {sizes_taken}", "")
                row("Reading it back", _speed(size, timed(lambda: sum(1 for _ in read_documents(path)))), "")
            if node:
                for what in ("everything", "nothing new"):
                    seconds, memory = run("sync", "opensearch", node.url, *remote)
                    spent = _speed(size, seconds) if what == "everything" else f"{seconds:.2f} s"
                    row(f"`sync opensearch`, {what}", f"{spent}, {memory:,.0f} MB of memory", "")


def _speed(articles: int, seconds: float) -> str:
    return f"{seconds:.2f} s, {articles / seconds:,.0f} articles/s"
