"""While documents wait to be reindexed, every answer says so."""

import threading
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from fastapi import FastAPI

from mustalah.corpus.cache import AnswerCache
from mustalah.corpus.explorer import Explorer
from mustalah.corpus.questions import QUESTIONS
from mustalah.text.documents import Document
from mustalah_services.client import Client, PartialAnswerWarning
from mustalah_services.gateway.routes import brief, terms
from mustalah_services.runtime.sockets import listen
from tests.commands import mustalah
from tests.corpus.building import commit

SECTOR = "القطاع الخاص"
DOCUMENTS = [Document(f"نما {SECTOR} في مصر.", id="a"), Document("البنك المركزي", id="b")]


@pytest.fixture
def url(store):
    """The questions' routes over a half-reindexed store. A whole stack would finish the reindexing by itself."""
    store.commit([commit(DOCUMENTS, [1, 2])])
    with store.change("news") as change:
        change.reindex("new")
    new = {"analyzer": None, "fingerprint": "new"}
    store.commit([commit(DOCUMENTS[:1], [1], **new), commit(DOCUMENTS, [3, 4], "whole", **new)])
    cache, app, listener = AnswerCache(store), FastAPI(), listen("127.0.0.1", 0)

    async def call(ask):
        return Explorer(store, ask.corpus, cache).encode_answer(ask.question)

    app.include_router(terms.router)
    app.include_router(brief.router)
    app.state.stack = SimpleNamespace(statistics=SimpleNamespace(call=call))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    (thread := threading.Thread(target=server.run, args=([listener],))).start()
    yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    server.should_exit = True
    thread.join()


def test_every_answer_is_marked_until_the_last_document_is_reindexed(store, url):
    def marks(corpus):
        with httpx.Client(base_url=f"{url}/v1/corpora/{corpus}/", trust_env=False) as http:
            ids = {"story": store.document(corpus, "a").story}
            paths = [kind.path().format(key="مصر", id=ids.get(kind.name(), "a")) for kind in QUESTIONS]
            answers = [http.get(path, params={"term": SECTOR}).raise_for_status() for path in paths]
        return {(answer.json().get("partial"), answer.headers.get("mustalah-partial")) for answer in answers}

    assert marks("news") == marks("news") == {(True, "true")}
    assert marks("whole") <= {(None, None), (False, None)}
    store.commit([commit(DOCUMENTS[1:], [2], analyzer=None, fingerprint="new")])
    assert marks("news") == marks("whole")


def test_the_client_and_the_commands_warn(url):
    with Client(url) as client:
        with pytest.warns(PartialAnswerWarning):
            client.request("GET", "/v1/corpora/news/terms", params={"format": "csv"})
        with pytest.warns(PartialAnswerWarning):
            client.terms("whole", measure="keyness", against="news")
    run = mustalah("terms", "--corpus", "news", "--url", url, "--measure", "frequency")
    assert (run.returncode, SECTOR in run.stdout, run.stderr.count("\n")) == (0, True, 1)
    assert run.stderr.startswith("mustalah: warning: the answer is partial")


def test_a_reindex_that_outlives_a_restore_brings_no_document_back(store):
    store.commit([commit(DOCUMENTS[:1], [1])])
    resent = commit([Document("نص أحدث", id="a"), DOCUMENTS[1]], [2, 3])
    for slot in resent.slots:
        slot.is_resent = True
    store.commit([resent])
    assert (store.corpus("news").documents, store.corpus("news").words) == (1, 5)
