"""Health and metrics."""

from redis import Redis

from mustalah_services.pipeline.batches import STAGES
from tests.services.documents import make_documents
from tests.stack import Stack, until


def test_figures_add_up_across_workers(tmp_path):
    with Stack(tmp_path, "--workers", 2) as stack:
        until(lambda: stack.http.get("/readyz").json()["processes"]["classification"] == 2)
        stack.add([*make_documents(1200), {"text": None}], "news")
        words = stack.client.corpus("news").words
        for stage in STAGES:
            assert stack.metric("mustalah_stage_documents_total", stage=stage) == 1200
            assert stack.metric("mustalah_stage_words_total", stage=stage) == words
            assert stack.metric("mustalah_stage_seconds_sum", stage=stage) > 0
        assert stack.metric("mustalah_documents_accepted_total") == 1201
        assert stack.metric("mustalah_documents_done_total", outcome="failed") == 1
        assert stack.metric("mustalah_end_to_end_seconds_count") == 1200
        for name in ("queue_batches", "waiting_batches", "backlog_bytes", "oldest_batch_seconds", "stage_errors_total"):
            assert stack.metric(f"mustalah_{name}") == 0
        until(lambda: stack.metric("mustalah_corpus_documents", corpus="news") == 1200)


def test_callers_cannot_add_labels(stack):
    for method, path in [("GET", "/v1/corpora/invented"), ("GET", "/invented"), ("PROPFIND", "/v1/jobs/invented")]:
        stack.http.request(method, path)
    text = stack.http.get("/metrics").text
    assert "invented" not in text
    assert "PROPFIND" not in text
    assert stack.metric("mustalah_http_request_seconds_count", route="/v1/corpora/{name}", status="404") >= 1


def test_a_burst_does_not_stay_in_the_redis_log(stack):
    with Redis.from_url(stack.redis_url) as client:
        for _ in range(80):
            client.set("burst", bytes(1_000_000))
        client.delete("burst")
        until(lambda: client.info()["aof_current_size"] < 40_000_000, "a shorter log")
