"""The stack under overload, with a cap on the address space of the gateway and of Redis. Linux only."""

import gzip
import io
import json
import resource
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import httpx

from benchmarks.services import cpu_seconds, ingest, megabytes
from benchmarks.tables import row
from benchmarks.workload import Workload
from mustalah_services.runtime.connections import connect
from tests.articles import ARTICLES
from tests.stack import Stack

MB = 1_000_000
# Beyond what a process has mapped when it is ready. Threads map far more than they use.
HEADROOM_BYTES = 3_000 * MB
TEXT = " ".join(article.text for article in ARTICLES)
JSON = {"content-type": "application/json"}


def long_text(characters: int) -> str:
    return (TEXT * (characters // len(TEXT) + 1))[:characters]


def json_bomb(size: int) -> bytes:
    return gzip.compress(b"[" + b"{}," * (size // 3) + b"{}]")


def docx_bomb(size: int) -> bytes:
    blank, bomb, paragraph = io.BytesIO(), io.BytesIO(), b"<w:p><w:r><w:t>a</w:t></w:r></w:p>"
    docx.Document().save(blank)
    with ZipFile(blank) as source, ZipFile(bomb, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<w:body>", b"<w:body>" + paragraph * (size // 34)))
    return bomb.getvalue()


def job_body(size: int, characters: int = 2000) -> bytes:
    """A job of about `size` bytes, whose documents have no id."""
    text = json.dumps(long_text(characters), ensure_ascii=False).encode()
    documents = (b'{"title": "%d", "text": %s}' % (number, text) for number in range(max(1, size // len(text))))
    return b'{"documents": [%s]}' % b",".join(documents)


@contextmanager
def stalled_upload(stack: Stack, size: int) -> Iterator[socket.socket]:
    """A job's connection, which has sent `size` bytes and has more to come."""
    with socket.create_connection(("127.0.0.1", stack.port), 240) as connection:
        connection.sendall(b"POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % (size + 1000))
        for start in range(0, size, MB):
            connection.sendall(b" " * min(MB, size - start))
        yield connection


def at_once(copies: int, request: Callable[[], httpx.Response]) -> Counter[int]:
    """The statuses of several copies of a request."""
    with ThreadPoolExecutor(copies) as pool:
        return Counter(pool.map(lambda _: request().status_code, range(copies)))


def ask_cheaply(stack: Stack, job: str) -> dict[str, float]:
    """The seconds of each cheap request. `job` is a finished one of the corpus `cheap`."""
    document = {"text": ARTICLES[0].text}
    answers = {
        "health": stack.http.get("/healthz"),
        "corpus": stack.http.get("/v1/corpora/cheap"),
        "results": stack.http.get(f"/v1/jobs/{job}/results"),
        "extract": stack.http.post("/v1/extract", json=document),
        "job": stack.http.post("/v1/jobs", json={"corpus": "cheap", "documents": [document]}),
        "upload": stack.http.post("/v1/read", files={"files": ("a.txt.gz", gzip.compress(TEXT.encode()))}),
    }
    return {name: answer.raise_for_status().elapsed.total_seconds() for name, answer in answers.items()}


def cheap_job(stack: Stack) -> str:
    return stack.client.wait(stack.client.submit_job(ARTICLES[:1], "cheap")).id


def _upload(stack: Stack, name: str, content: bytes) -> Callable[[], object]:
    return lambda: dict(at_once(8, lambda: stack.http.post("/v1/jobs", files={"files": (name, content)})))


def json_bombs(stack: Stack) -> Callable[[], object]:
    return _upload(stack, "a.json.gz", json_bomb(240 * MB))


def docx_bombs(stack: Stack) -> Callable[[], object]:
    return _upload(stack, "a.docx", docx_bomb(250 * MB))


def stalls(stack: Stack) -> Callable[[], object]:
    def stall() -> object:
        with ExitStack() as held:
            connections = [held.enter_context(stalled_upload(stack, 200 * MB)) for _ in range(8)]
            return dict(Counter(int(connection.recv(12)[9:]) for connection in connections))

    return stall


def _chunks(body: bytes) -> Iterator[bytes]:
    """In pieces, or this process would spend its own time copying the rest after each write."""
    return (body[start : start + MB] for start in range(0, len(body), MB))


def large_jobs(stack: Stack) -> Callable[[], object]:
    body = job_body(250 * MB)
    return lambda: dict(at_once(8, lambda: stack.http.post("/v1/jobs", content=_chunks(body), headers=JSON)))


def long_extracts(stack: Stack) -> Callable[[], object]:
    body = json.dumps({"text": long_text(9_900_000)}, ensure_ascii=False).encode()
    return lambda: dict(at_once(13, lambda: stack.http.post("/v1/extract", content=_chunks(body), headers=JSON)))


def dense_bodies(stack: Stack) -> Callable[[], object]:
    """The most values that fit each route's limits, and far more."""
    lists = [b'"ab",' * 2_900_000, b'"ab",' * 13_000_000, b"{}," * 20_000_000]
    entries = b",".join(b'{"id":"%d","label":"%d"}' % (n, n) for n in range(990_000))
    requests = [
        *(("POST", "/v1/corpora/cheap/corrections", b'{"id": 1, "tags": [%s"a"]}' % many) for many in lists),
        *(("POST", "/v1/extract", b'{"text": "a", "more": [%s"a"]}' % many) for many in lists),
        ("POST", "/v1/tag", b'{"text": "%s"}' % (b"a." * 500_000)),
        ("PUT", "/v1/corpora/dense/vocabulary", b'{"items": [%s]}' % entries),
        ("PUT", "/v1/corpora/dense/vocabulary", gzip.compress(b"label\n" + b"ab\n" * 20_000_000)),
        ("PUT", "/v1/corpora/dense/stop-list", gzip.compress(b"ab\n" * 20_000_000)),
    ]

    def send(method: str, path: str, body: bytes) -> int:
        headers = JSON if body.startswith(b"{") else None
        return stack.http.request(method, path, content=_chunks(body), headers=headers).status_code

    return lambda: [send(*request) for request in requests]


def long_documents(stack: Stack) -> Callable[[], object]:
    text = json.dumps(long_text(9_900_000), ensure_ascii=False).encode()
    body = b'{"documents": [%s]}' % b",".join(b'{"id": "%d", "text": %s}' % (number, text) for number in range(13))

    def submit() -> object:
        job = stack.http.post("/v1/jobs?corpus=long", content=_chunks(body), headers=JSON).raise_for_status().json()
        stored = stack.client.wait(job["id"]).succeeded
        redis = connect(stack.redis_url).info("memory")["used_memory_peak"] / MB
        listed = len(stack.http.get("/v1/corpora/long/documents").raise_for_status().content) / MB
        return f"{stored} stored, Redis's peak {redis:,.0f} MB, the list of documents {listed:,.1f} MB"

    return submit


def heavy_queries(stack: Stack) -> Callable[[], object]:
    days = count(1)  # Each has a filter of its own, so that the cache answers none.

    def ask() -> httpx.Response:
        options = {"top": 5000, "single_words": True, "since": f"2000-01-{next(days):02}"}
        return stack.http.get("/v1/corpora/large/terms", params=options)

    return lambda: dict(at_once(8, ask))


def filtered_streams(stack: Stack, streams: int = 300) -> str:
    """Statistics' CPU for one committed document that every stream's query matches."""
    with ExitStack() as held:
        client = held.enter_context(httpx.Client(limits=httpx.Limits(), timeout=240, trust_env=False))
        url, queries = f"{stack.url}/v1/corpora/cheap/events", [f"النفط OR word{n}" for n in range(streams)]
        lines = [held.enter_context(client.stream("GET", url, params={"q": q})).iter_lines() for q in queries]
        for stream in lines:
            next(line for line in stream if line.startswith(":"))
        before = cpu_seconds(stack)["statistics"]
        stack.add([{"id": "oil", "text": "ارتفعت أسعار النفط في الأسواق العالمية."}], "cheap")
        reached = sum('"oil"' in next(line for line in stream if line.startswith("data:")) for stream in lines)
        return f"{reached} reached, for {cpu_seconds(stack)['statistics'] - before:.2f} s of statistics' CPU"


SCENARIOS = {
    "Eight `.json.gz` of 240 MB of `{}`": json_bombs,
    "Eight docx of 250 MB of paragraphs": docx_bombs,
    "Eight uploads that stall after 200 MB": stalls,
    "Eight jobs of 250 MB at once": large_jobs,
    "Thirteen `/v1/extract` of 9.9 million characters": long_extracts,
    "Corrections, vocabularies and other bodies of millions of values": dense_bodies,
    "A job of thirteen documents of 9.9 million characters": long_documents,
}


def beside_cheap_requests(stack: Stack, load: Callable[[], object]) -> str:
    """Run a load, and describe its outcome, the gateway's peak memory and the slowest cheap request."""
    job, done, pids = cheap_job(stack), threading.Event(), stack.pids
    for name in ("gateway", "redis"):
        cap = int(megabytes(pids[name], "VmSize") * 2**20) + HEADROOM_BYTES
        resource.prlimit(pids[name], resource.RLIMIT_AS, (cap, resource.RLIM_INFINITY))

    def keep_asking() -> tuple[float, str]:
        slowest = 0.0, ""
        while True:
            slowest = max(slowest, *((seconds, name) for name, seconds in ask_cheaply(stack, job).items()))
            if done.wait(0.1):
                return slowest

    with ThreadPoolExecutor(1) as pool:
        asking, started = pool.submit(keep_asking), time.perf_counter()
        try:
            outcome = load()
        finally:
            done.set()
        seconds, name = asking.result()
    peak, spent = megabytes(pids["gateway"], "VmHWM") * 2**20 / MB, time.perf_counter() - started
    return f"{outcome} in {spent:.0f} s; gateway's peak {peak:,.0f} MB; slowest cheap request {seconds:.2f} s ({name})"


def measure_bodies(scratch: Path, *scenarios: str) -> None:
    for name, prepare in SCENARIOS.items():
        if not scenarios or prepare.__name__ in scenarios:
            with Stack(scratch / prepare.__name__) as stack:
                row(name, beside_cheap_requests(stack, prepare(stack)), "1.5 GB; 1 s")
                stack.kill_all()  # Its backlog is of no interest.


def measure(workload: Workload) -> None:
    measure_bodies(workload.reference.scratch)
    with Stack(workload.reference.scratch / "overload") as stack:
        ingest(stack, workload.articles(50_000), "large")
        result = beside_cheap_requests(stack, heavy_queries(stack))
        row("Eight heavy `terms` queries over 50,000 articles", result, "1.5 GB; 1 s")
        row(
            "One document for 300 filtered event streams",
            beside_cheap_requests(stack, lambda: filtered_streams(stack)),
            "1 s",
        )
