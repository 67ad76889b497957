"""The commands that run a stack or talk to one."""

import json
import signal
import subprocess
from pathlib import Path

import msgspec
import pytest

from mustalah.results import Result
from mustalah_services.runtime.sockets import free_port
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.services.documents import assert_alike, counts, make_documents
from tests.stack import MUSTALAH, Stack, clean_environment, until


def run_alone(folder, *arguments, **settings):
    command = [*MUSTALAH, *map(str, arguments)]
    return subprocess.run(command, env=clean_environment(**settings), cwd=folder, capture_output=True, text=True)


def assert_refused(run, cause):
    assert run.returncode == 1
    assert cause in run.stderr
    assert "Traceback" not in run.stderr


def test_submit_prints_what_extract_does(stack, corpus):
    submitted = stack.run("submit", ARTICLES_PATH, "--corpus", corpus, "--wait", "--format", "jsonl")
    assert (submitted.returncode, submitted.stdout.count("\n")) == (0, len(ARTICLES))
    extracted = stack.run("extract", ARTICLES_PATH, "--format", "jsonl")
    assert_alike(*(msgspec.json.Decoder(Result).decode_lines(run.stdout) for run in (submitted, extracted)))


def test_submit_reports_a_bad_row_and_sends_the_rest(stack, corpus, tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"text": "أسعار النفط"}\n{"text": \n{"text": "أسعار الذهب"}\n')
    run = stack.run("submit", "rows.jsonl", "--corpus", corpus, "--format", "jsonl", cwd=tmp_path)
    assert_refused(run, "rows.jsonl, row 2")
    results = stack.client.results(json.loads(run.stdout)["id"])
    assert [stack.client.document(corpus, result.id).text for result in results] == ["أسعار النفط", "أسعار الذهب"]
    waited = stack.run("submit", "rows.jsonl", "--corpus", corpus, "--wait", "--format", "jsonl", cwd=tmp_path)
    assert ["error" in json.loads(line) for line in waited.stdout.splitlines()] == [False, True, False]
    assert (waited.returncode, waited.stderr.count("row 2")) == (1, 1)


def test_mistakes_get_a_message(stack, tmp_path):
    port = free_port()
    assert_refused(run_alone(tmp_path, "submit", ARTICLES_PATH, "--url", f"127.0.0.1:{port}"), "mustalah up")
    assert_refused(stack.run("submit", ARTICLES_PATH, "--corpus", "two words"), "corpus")
    assert_refused(stack.run("reindex", "unknown"), "unknown")
    assert_refused(run_alone(tmp_path, "serve", "tagging"), "MUSTALAH_REDIS_URL")
    assert_refused(run_alone(tmp_path, "up", max_backlog="plenty"), "MUSTALAH_MAX_BACKLOG")
    assert_refused(run_alone(tmp_path, "up", "--port", stack.port), "in use")
    assert_refused(run_alone(tmp_path, "up", "--port", port, model="missing-model"), "missing-model")
    assert_refused(run_alone(tmp_path, "up", "--port", port, redis_url=f"redis://127.0.0.1:{free_port()}"), "Redis")
    assert_refused(run_alone(tmp_path, "restore", ARTICLES_PATH), ARTICLES_PATH.name)


def test_a_health_check_finds_a_ready_service(stack, tmp_path):
    assert run_alone(tmp_path, "serve", "tagging", "--check", redis_url=stack.redis_url).returncode == 0
    assert_refused(run_alone(tmp_path, "serve", "tagging", "--check", redis_url=f"{stack.redis_url}/1"), "no tagging")


@pytest.mark.parametrize("service", ["gateway", "candidates"])
def test_a_service_joins_by_the_redis_url_and_stops_cleanly(stack, tmp_path, service):
    environment = clean_environment(redis_url=stack.redis_url, port=free_port())
    with subprocess.Popen([*MUSTALAH, "serve", service], env=environment, cwd=tmp_path) as process:
        try:
            until(lambda: stack.metric("mustalah_processes", service=service) == 2)
        finally:
            process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (0, [])


def test_a_data_folder_or_a_redis_has_one_stack(stack, tmp_path):
    assert_refused(stack.run("up", "--port", free_port()), "another stack is already using the data folder")
    assert_refused(run_alone(tmp_path, "serve", "statistics", redis_url=stack.redis_url), "another statistics")
    assert stack.http.get("/readyz").status_code == 200


def test_a_signal_stops_everything_and_loses_nothing(tmp_path):
    with Stack(tmp_path) as stack:
        pids, jobs = stack.pids, stack.client.submit(make_documents(1500), "news")
        with stack.http.stream("GET", "/v1/corpora/news/events") as events:
            stack.process.send_signal(signal.SIGINT)
            events.read()  # It ends cleanly.
        assert stack.process.wait() == 0
        assert not [name for name, pid in pids.items() if Path(f"/proc/{pid}").exists()]
        assert "Traceback" not in stack.log
        stack.start()
        assert sum(stack.client.wait(job).succeeded for job in jobs) == stack.client.corpus("news").documents == 1500
        assert stack.metric("mustalah_stage_errors_total") == 0


def test_a_backup_restores_into_a_running_stack_or_a_new_folder(tmp_path):
    backup = tmp_path / "backup.duckdb"
    with Stack(tmp_path / "first") as stack:
        stack.add(ARTICLES, "news")
        stack.http.patch("/v1/corpora/news/settings", json={"never": ["أسعار النفط"]})
        saved = counts(stack, "news")
        busy = stack.client.submit(make_documents(1500), "busy")
        assert stack.run("backup", backup).returncode == 0
        for job in busy:
            stack.client.wait(job)
        stack.client.delete_corpus("news")
        stack.add(ARTICLES, "later")
        assert stack.run("restore", backup).returncode == 0
        assert counts(stack, "news") == saved
        assert "later" not in [corpus.name for corpus in stack.client.corpora()]
        until(lambda: stack.http.post("/v1/extract?corpus=later", json={"text": "نص"}).status_code == 404)
        assert "أسعار النفط" not in str(stack.client.extract("ارتفعت أسعار النفط", corpus="news"))
    assert stack.run("backup", backup, "--data", stack.data).returncode == 0
    second = Stack(tmp_path / "second")
    assert second.run("restore", backup).returncode == 0
    with second:
        assert counts(second, "news") == saved


def test_retention_drops_old_documents_with_their_counts(tmp_path):
    with Stack(tmp_path) as stack:
        stack.add(ARTICLES, "news")
        assert stack.stop() == 0
        stack.settings["retention_days"] = 1e-6
        stack.start()
        until(lambda: stack.client.corpus("news").documents == 0)
        assert (stack.client.corpus("news").words, stack.client.terms("news")) == (0, [])
