"""The client's own behaviour. A scripted server stands in where a real one would have to misbehave on cue."""

import json
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from mustalah.errors import InputError
from mustalah.results import Failure
from mustalah.terminology.stop_lists import StopList
from mustalah.text.documents import Document
from mustalah_services.client import ApiError, Client, transport
from mustalah_services.client.payloads import JOB_DOCUMENTS

JOB = {"id": "j", "status": "queued", "total": 1, "succeeded": 0, "failed": 0, "corpus": "default"}


@pytest.fixture
def scripted(monkeypatch):
    """A server that answers with `script`'s statuses in turn, where None drops the connection."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(
                (self.headers["idempotency-key"], self.rfile.read(int(self.headers["content-length"])))
            )
            if status := server.script.pop(0):
                self.send_response(status)
                self.send_header("Retry-After", "7")
                self.end_headers()
                self.wfile.write(json.dumps(JOB if status == 202 else {"detail": "the cause"}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.pauses, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(transport, "sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_retry_repeats_the_same_job_and_obeys_retry_after(scripted):
    scripted.script = [429, None, 503, 202]
    assert Client(scripted.url).submit_job(["نص"]).id == "j"
    assert (len(scripted.requests), len(set(scripted.requests))) == (4, 1)
    assert [pause >= 7 for pause in scripted.pauses] == [True, False, True]


@pytest.mark.parametrize(("status", "options"), [(422, {}), (503, {"patience": 0}), (429, {"busy_patience": 0})])
def test_a_refusal_is_raised_with_its_cause(scripted, status, options):
    scripted.script = [status]
    with pytest.raises(ApiError, match="the cause") as refusal:
        Client(scripted.url, **options).submit_job(["نص"])
    assert refusal.value.status == status


def test_submit_reads_lazily(scripted):
    def documents():
        yield from ["نص"] * JOB_DOCUMENTS
        assert len(scripted.requests) == 1
        yield "نص"

    scripted.script = [202, 202]
    assert len(Client(scripted.url).submit(documents())) == 2


def test_documents_come_in_any_form(stack, corpus):
    moment = datetime(2026, 11, 18, tzinfo=UTC)
    documents = [
        Document("نص", id="struct", published=moment),
        {"id": np.int64(7), "text": "نص \ud83d", "title": float("nan"), "published": moment},
        Failure("unread", "passes through"),
        {"id": "bad"},
    ]
    outcomes = stack.add(documents, corpus)
    assert [(outcome.id, isinstance(outcome, Failure)) for outcome in outcomes] == [
        ("struct", False), ("7", False), ("unread", True), ("bad", True),
    ]  # fmt: skip
    assert {stack.client.document(corpus, name).published for name in ("struct", "7")} == {moment}
    assert [outcome.id for outcome in stack.add([{"id": "bad"}], corpus)] == ["bad"]


def test_a_single_text_is_not_taken_for_its_letters(stack):
    with pytest.raises(InputError, match="list"):
        stack.client.submit("نص واحد")


def test_settings_and_the_stop_list_have_methods(stack, corpus):
    client, stop_list = stack.client, StopList(add=["وزارة"])
    assert client.change_settings(corpus, keep=["عليه السلام"]).keep == client.settings(corpus).keep == ["عليه السلام"]
    assert client.set_stop_list(corpus, stop_list) == client.stop_list(corpus) == stop_list
    assert list(client.set_stop_list(corpus, stop_list, "sport").topics) == ["sport"]
