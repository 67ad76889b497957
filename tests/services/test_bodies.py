"""Request bodies within one budget: small, untimed versions of `benchmarks/overload.py`."""

import asyncio
import gzip
import json
import select
import sys
from contextlib import ExitStack

import pytest
from starlette.requests import Request

from benchmarks import overload
from benchmarks.overload import JSON, MB, ask_cheaply, at_once, cheap_job, stalled_upload
from benchmarks.services import megabytes
from mustalah_services.gateway import bodies
from mustalah_services.runtime.settings import Settings
from tests.stack import Stack, until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("limited"), max_body="20MB", upload_seconds=5, max_job_documents=5000) as stack:
        yield stack


def test_a_body_that_stalls_or_trickles_gets_408(limited):
    with stalled_upload(limited, MB) as stalled, stalled_upload(limited, 10) as trickling:
        while not select.select([trickling], [], [], 0.5)[0]:
            trickling.sendall(b" ")
        for connection in (stalled, trickling):
            answer = connection.makefile("rb").read()
            assert (answer[:12], b'"upload_timeout"' in answer) == (b"HTTP/1.1 408", True)


@linux_only
def test_stalled_uploads_hold_no_memory_and_keep_only_large_ones_out(stack):
    job, before = cheap_job(stack), megabytes(stack.pids["gateway"], "VmRSS")
    with ExitStack() as held:
        for _ in range(8):
            held.enter_context(stalled_upload(stack, 30 * MB))
        assert megabytes(stack.pids["gateway"], "VmRSS") < before + 60
        ask_cheaply(stack, job)


def test_a_large_body_gets_429_while_too_many_wait(tmp_path):
    body = b'{"documents": [{"text": "a"}]}'.ljust(MB - 1000)
    with Stack(tmp_path, max_body="1MB", upload_seconds=600) as stack:

        def post():
            return stack.http.post("/v1/read", content=body, headers=JSON)

        with ExitStack() as held:

            def stall_another():
                held.enter_context(stalled_upload(stack, MB - 1000))
                return (answer := post()).is_error and answer

            refusal = until(stall_another)
            assert (refusal.status_code, refusal.json()["code"]) == (429, "gateway_busy")
            assert int(refusal.headers["retry-after"]) > 0
            ask_cheaply(stack, cheap_job(stack))
        until(lambda: post().is_success)


@linux_only
@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.json.gz", lambda: overload.json_bomb(19 * MB)),
        ("a.docx", lambda: overload.docx_bomb(21 * MB)),
        ("a.txt.gz", lambda: gzip.compress(b"a " * 11 * MB)),
    ],
)
def test_files_that_unpack_to_much_are_refused_in_little_memory(limited, name, make):
    content, before = make(), megabytes(limited.pids["gateway"], "VmHWM")
    assert at_once(4, lambda: limited.http.post("/v1/jobs", files={"files": (name, content)})) == {413: 4}
    assert megabytes(limited.pids["gateway"], "VmHWM") < before + 200


def test_bodies_that_are_parsed_whole_have_limits(limited, corpus):
    many = b'{"id": 1, "tags": [%s"a"]}' % (b'"a",' * 3_000_000)
    assert limited.http.post(f"/v1/corpora/{corpus}/corrections", content=many).status_code == 413
    refusal = limited.http.put(f"/v1/corpora/{corpus}/stop-list", content=gzip.compress(b"ab\n" * 3 * MB))
    assert "limit of 8 MiB" in refusal.json()["detail"]


def test_a_small_file_that_unpacks_past_its_lane_is_read_whole_and_once(limited):
    rows = [{"text": overload.long_text(100_000), "published": "never" if n == 0 else None} for n in range(60)]
    content = gzip.compress("\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode())
    reading = limited.http.post("/v1/read", files={"files": ("a.jsonl.gz", content)}).json()
    assert [document["text"] for document in reading["documents"]] == [row["text"] for row in rows]
    assert ["never" in warning for warning in reading["warnings"]] == [True]


def test_fields_can_be_named_and_the_rest_is_metadata(limited):
    content = json.dumps({"story": {"words": "نص", "day": "2026-11-18"}, "desk": "night"})
    fields = {"field": ["text=story.words", "published=story.day"]}
    [document] = limited.http.post("/v1/read", params=fields, files={"f": ("a.json", content)}).json()["documents"]
    assert (document["text"], document["published"][:10], document["metadata"]["desk"]) == ("نص", "2026-11-18", "night")


@linux_only
def test_one_document_reaches_every_filtered_stream(limited):
    cheap_job(limited)
    assert overload.filtered_streams(limited, 12).startswith("12 reached")


def test_large_requests_take_turns_and_small_ones_pass_them(monkeypatch):
    async def scenario():
        budget = bodies.Budget(Settings())
        first, second, third, small = (bodies.RequestBody(budget, Request({"type": "http"})) for _ in range(4))
        await first.reserve(100 * MB)
        waiting = [asyncio.create_task(body.reserve(100 * MB)) for body in (second, third)]
        await small.reserve(1000)
        assert await small.run(lambda: [task.done() for task in waiting]) == [False, False]
        await first.release()
        await waiting[0]
        assert not waiting[1].done()
        monkeypatch.setattr(bodies, "_LONGEST_WAIT_SECONDS", 0)
        with pytest.raises(bodies.GatewayBusyError):
            await first.reserve(100 * MB)

    asyncio.run(scenario())
