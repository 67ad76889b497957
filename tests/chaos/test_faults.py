"""One fault at a time, against real processes."""

import os
import shutil
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice, repeat
from pathlib import Path

import pytest

from mustalah.results import Failure
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.presence import alive
from mustalah_services.runtime.connections import PREFIX, connect
from mustalah_services.runtime.settings import Settings
from tests.articles import ARTICLES
from tests.services.documents import counts, make_documents
from tests.stack import Stack, until


def faulty_stack(folder, **settings):
    paths = [str(Path(__file__).with_name("faults")), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {"PYTHONPATH": os.pathsep.join(paths), "FAULTS_FILE": str(folder / "faults")}
    return Stack(folder, environment=environment, **settings)


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with faulty_stack(tmp_path_factory.mktemp("faults"), max_backlog="2MB", window=2, task_seconds=2) as running:
        yield running


@pytest.fixture(autouse=True)
def ready(request):
    if "stack" in request.fixturenames:
        request.getfixturevalue("stack").wait_until_ready()


@contextmanager
def paused(stack, service):
    pid = stack.signal(service, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


@contextmanager
def down(stack, service):
    """The supervisor is held still, so that it can't restart the service."""
    stack.process.send_signal(signal.SIGSTOP)
    try:
        stack.signal(service)
        yield
    finally:
        stack.process.send_signal(signal.SIGCONT)


def post(stack, corpus, documents):
    return stack.http.post("/v1/jobs", json={"corpus": corpus, "documents": documents})


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("crash-tagging", "crashed or hung"),
        ("hang-candidates", "crashed or hung"),
        ("raise-classification", "MemoryError"),
        ("raise-statistics", "MemoryError"),
    ],
)
def test_a_document_that_breaks_a_worker_fails_alone_and_can_be_retried(stack, corpus, name, reason):
    documents, switch = make_documents(9), Path(stack.environment["FAULTS_FILE"])
    documents[4]["id"] = name
    switch.touch()
    outcomes = stack.add(documents, corpus)
    switch.unlink()
    assert [outcome.id for outcome in outcomes] == [document["id"] for document in documents]
    assert [outcome.id for outcome in outcomes if isinstance(outcome, Failure)] == [name]
    assert reason in outcomes[4].error
    assert name in stack.run("failures", "list", "--corpus", corpus).stdout
    assert "1 succeeded" in stack.run("failures", "retry", "--corpus", corpus).stdout
    assert list(stack.client.failures(corpus)) == []
    assert stack.client.corpus(corpus).documents == len(documents)


@pytest.mark.parametrize("fault", [down, paused])
@pytest.mark.parametrize("service", ["redis", "statistics"])
def test_without_redis_or_statistics_a_job_gets_503(stack, corpus, service, fault):
    with fault(stack, service):
        answers = [post(stack, corpus, make_documents(1)), stack.http.get("/readyz")]
        assert [(answer.status_code, "retry-after" in answer.headers) for answer in answers] == [(503, True)] * 2
        assert stack.client.extract(ARTICLES[0]).keyphrases
        assert stack.http.get("/healthz").status_code == 200
    assert stack.add(ARTICLES[:1], corpus)[0].keyphrases


def test_a_full_backlog_gets_429_which_the_client_waits_out(stack, corpus):
    with ThreadPoolExecutor(1) as threads:
        with paused(stack, "tagging"):
            big = post(stack, corpus, make_documents(3500)).json()["id"]
            refused = post(stack, corpus, make_documents(1100, seed=1))
            assert (refused.status_code, "retry-after" in refused.headers) == (429, True)
            waiting = threads.submit(stack.add, make_documents(1100, seed=1), corpus)
            until(lambda: stack.metric("mustalah_http_request_seconds_count", status="429") >= 2)
            assert stack.metric("mustalah_waiting_batches") > 0
            small = stack.client.submit_job([{"id": "small", "text": ARTICLES[0].text}], corpus)
        assert len(waiting.result()) == 1100
    assert [stack.client.wait(job).succeeded for job in (big, small)] == [3500, 1]
    order = [event.result.id for event in stack.client.events(corpus, 0, follow=False)]
    assert order.index("small") < 2000, "a small job overtakes a huge one"
    redis = connect(stack.redis_url)
    assert redis.keys(f"{PREFIX}batch:*") == []
    assert all(redis.ttl(key) != -1 for key in redis.keys(f"{PREFIX}job:*"))


def test_what_is_on_its_way_neither_undoes_a_delete_nor_overrides_a_newer_text(stack, corpus):
    documents = make_documents(1500)
    with paused(stack, "tagging"):
        job = stack.client.submit_job(documents, corpus)
        doomed = stack.client.submit_job(documents[:1], f"{corpus}-doomed")
        stack.client.delete_document(corpus, documents[-1]["id"])
        stack.client.delete_corpus(f"{corpus}-doomed")
        stack.client.submit_job([{"id": documents[-2]["id"], "text": "النص الجديد"}], corpus)
        assert stack.http.get(f"/v1/jobs/{job.id}/results").json() == {"items": [], "next": "0", "total": 1500}
        with pytest.raises(TimeoutError):
            stack.client.wait(job, timeout=0.1)
    assert [stack.client.wait(one).failed for one in (job, doomed)] == [1, 1]
    assert stack.client.corpus(corpus).documents == 1499
    assert stack.client.document(corpus, documents[-2]["id"]).text == "النص الجديد"
    assert stack.http.get(f"/v1/corpora/{corpus}-doomed").status_code == 404


def test_an_event_stream_misses_nothing_across_restarts(stack, corpus):
    documents, stream, seen = make_documents(30), stack.client.events(corpus), []
    reader = threading.Thread(target=lambda: seen.extend(islice(stream, len(documents))), daemon=True)
    reader.start()
    for part, service in enumerate(["gateway", "redis", "statistics"]):
        stack.signal(service)
        stack.add(documents[part * 10 : part * 10 + 10], corpus)
    reader.join(200)
    assert [event.result.id for event in seen] == [document["id"] for document in documents]


def test_an_emptied_redis_gets_its_state_back_from_the_store(stack, corpus):
    stack.http.patch(f"/v1/corpora/{corpus}/settings", json={"never": ["أسعار النفط"]})
    job = stack.client.wait(stack.client.submit_job(ARTICLES, corpus, key=corpus))
    connect(stack.redis_url).flushall()
    assert "أسعار النفط" not in str(stack.add(["ارتفعت أسعار النفط"], corpus))
    assert stack.client.submit_job(ARTICLES, corpus, key=corpus) == stack.client.job(job) == job


def test_lost_messages_claims_and_outputs_are_rebuilt(stack, corpus):
    redis = connect(stack.redis_url)
    ledger = Ledger(redis, Settings())
    with paused(stack, "classification"):
        jobs = [stack.client.submit_job(make_documents(2, seed=seed), corpus) for seed in range(2)]
        until(lambda: [stage for stage, _, _ in ledger.survey().active] == ["classification"] * 2)
        first, _ = (name.decode() for name in redis.smembers(f"{PREFIX}active:small"))
        [worker] = [report for report in alive(ledger) if report.service == "candidates"]
        # As if a living worker had never heard that it got this batch.
        assert ledger.claim(first, "classification", f"{worker.id} 0")
        redis.delete(f"{PREFIX}classification", *redis.keys(f"{PREFIX}batch:*:candidates"))
    assert [stack.client.wait(job).succeeded for job in jobs] == [2, 2]


def test_a_document_that_redis_evicted_fails_with_the_remedy(stack, corpus):
    redis = connect(stack.redis_url)
    with paused(stack, "tagging"):
        job = stack.client.submit_job(ARTICLES[:1], corpus)
        assert redis.delete(*redis.keys(f"{PREFIX}batch:*:documents"))
    [failure] = stack.client.results(job)
    assert "noeviction" in failure.error


def test_a_corpus_follows_the_workers_to_another_tagger_by_itself(tmp_path):
    documents = make_documents(1300, sentences=2)
    with faulty_stack(tmp_path) as stack:
        stack.add(documents, "news")
        before = counts(stack, "news")
        stack.stop()
        stack.environment["FAULTS_FINGERPRINT"] = "another"
        stack.start()
        assert post(stack, "news", documents[:1]).status_code == 202
        until(lambda: stack.client.corpus("news").fingerprint == "another")
        stack.signal("statistics")
        until(lambda: stack.http.get("/v1/corpora/news/reindex").json().get("running") is False)
        assert (counts(stack, "news"), stack.client.corpus("news").fingerprint) == (before, "another")
        assert stack.run("reindex", "news").stdout == "Reindexed 1,300 documents.\n"
        stack.add(documents[:1], "news")
        assert counts(stack, "news") == before


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "data"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=100m,mode=700", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user may not mount a small file system")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with (disk / "filler").open("wb", buffering=0) as filler, pytest.raises(OSError, match="No space"):
        filler.writelines(repeat(bytes(2**16)))


@pytest.mark.parametrize("reserve", ["10MB", "1"])
def test_a_full_disk_gets_503_and_loses_nothing(small_disk, reserve):
    with Stack(small_disk.parent, min_free_disk=reserve) as stack:
        with paused(stack, "classification"):
            jobs = stack.client.submit(make_documents(600), "news")
            fill(small_disk)
            refused = post(stack, "news", make_documents(1, seed=1))
            assert (refused.status_code, "disk" in refused.json()["detail"]) == (503, True)
        until(lambda: "a service ended" in stack.log)
        assert post(stack, "news", make_documents(1, seed=1)).status_code == 503
        (small_disk / "filler").unlink()
        assert sum(stack.client.wait(job).succeeded for job in jobs) == stack.client.corpus("news").documents == 600


def test_the_window_counts_bytes(stack, corpus):
    ledger = Ledger(connect(stack.redis_url), Settings())
    with paused(stack, "tagging"):
        job = stack.client.submit_job([{"id": n, "text": f"{n} " + " " * 3_100_000} for n in "ab"], corpus)
        survey = ledger.survey()
        assert (len(survey.active), survey.waiting) == (1, 1)
    assert stack.client.wait(job).succeeded == 2
