"""`mustalah sync opensearch`, against a real OpenSearch."""

import base64
import json
import ssl
import subprocess
import threading
from collections import Counter
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from msgspec.structs import replace

from mustalah.analysis.analyzer import default_analyzer
from mustalah.store.store import Store
from mustalah.store.story_writing import _write_merges
from mustalah.text.documents import Document
from mustalah_services.runtime.sockets import free_port
from mustalah_services.sync.connection import EngineConnection
from mustalah_services.sync.index import SearchIndex
from mustalah_services.sync.syncing import IndexSync
from tests.articles import ARTICLES
from tests.certificates import make_certificate
from tests.commands import json_lines, mustalah
from tests.corpus.building import commit
from tests.stack import MUSTALAH, Stack, clean_environment, until


def search(node, index, **body):
    node.http.post(f"/{index}/_refresh")
    return node.http.post(f"/{index}/_search", json=body).json()


def indexed(node, index, query=None):
    found = search(node, index, size=10_000, query=query or {"match_all": {}}).get("hits", {}).get("hits", [])
    return {hit["_source"]["id"]: hit["_source"] for hit in found}


def counted(node, index, field):
    found = search(node, index, size=0, aggs={"all": {"terms": {"field": field, "size": 10_000}}})
    return {bucket["key"]: bucket["doc_count"] for bucket in found["aggregations"]["all"]["buckets"]}


def essentials(rows):
    return {row["id"]: [row[name] for name in ("text", "keyphrases", "topic", "story")] for row in rows}


def is_in_step(stack, node, corpus):
    exported = map(json.loads, stack.client.export_documents(corpus))
    return essentials(indexed(node, corpus).values()) == essentials(exported)


def sync(stack, node, corpus, *options):
    done = stack.run("sync", "opensearch", node.url, "--corpus", corpus, *options)
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_aggregations_agree_with_ours_after_replacements_deletes_and_a_reindex(opensearch, stack, corpus):
    client, long_id = stack.client, "معرف" * 100
    odd = [
        Document("نص " + "ب" * 40_000, id=long_id, source="س" * 20_000, metadata={"a": 1, "": {"a.b": []}}),
        Document("وبالمستشفيات أطباء.", id="../_doc/?", metadata={"a": {"b": "نص"}}),
    ]
    stack.add([*ARTICLES, *odd], corpus)
    assert f"{len(ARTICLES) + 2} documents sent" in sync(stack, opensearch, corpus)
    assert list(indexed(opensearch, corpus, {"match_phrase": {"lemmas": "مستشفى طبيب"}})) == ["../_doc/?"]
    assert opensearch.http.get(f"/{corpus}/_doc/{ARTICLES[0].id}").json()["_source"]["text"] == ARTICLES[0].text

    stack.add([replace(ARTICLES[0], text=ARTICLES[5].text)], corpus)
    for id in (ARTICLES[1].id, *(one.id for one in odd)):
        client.delete_document(corpus, id)
    assert [one.waiting >= 4 for one in client.syncs(corpus)] == [True]
    assert "1 documents sent, 3 deleted" in sync(stack, opensearch, corpus)
    client.change_settings(corpus, never=["القطاع الخاص"])
    until(lambda: stack.add([ARTICLES[0].text], corpus)[0].keyphrases[1].text != "القطاع الخاص", "the new setting")
    client.reindex(corpus)
    until(lambda: not client.reindexing(corpus).running, "the reindex")
    sync(stack, opensearch, corpus)
    assert is_in_step(stack, opensearch, corpus)
    assert "0 documents sent, 0 deleted" in sync(stack, opensearch, corpus)

    facets = client.facets(corpus)
    assert counted(opensearch, corpus, "topic") == facets.topics
    assert counted(opensearch, corpus, "story") == {one.id: one.size for one in client.stories(corpus, top=1000)}
    ours = {one.key: one.key_documents for one in client.keyphrases(corpus, top=20)}
    assert len(ours) > 5
    assert ours.items() <= counted(opensearch, corpus, "keyphrases.key").items()
    places = {one.key: one.documents for one in client.entities(corpus, type="place")}
    assert places
    assert places.items() <= counted(opensearch, corpus, "entities.key").items()


def test_nothing_is_lost_or_doubled_when_any_side_dies_or_is_restored(opensearch, corpus, tmp_path):
    def write(turn):
        """New documents, new versions of half of the turn before's, and a delete."""
        numbers = range(20 * turn, 20 * turn + 40)
        stack.add([replace(ARTICLES[(n + turn) % len(ARTICLES)], id=f"n{n}") for n in numbers], corpus)
        stack.client.delete_document(corpus, f"n{20 * turn}")

    with Stack(tmp_path) as stack:
        write(0)
        stack.run("backup", backup := tmp_path / "backup.duckdb").check_returncode()
        command = [*MUSTALAH, "sync", "opensearch", opensearch.url, "--corpus", corpus, "--url", stack.url, "--follow"]
        with subprocess.Popen(command, env=clean_environment(), stderr=subprocess.PIPE, text=True) as follower:
            try:
                assert "is in step" in next(line for line in follower.stderr if "Compiling" not in line)
                opensearch.kill()
                try:
                    write(1)
                    assert "waiting for it" in follower.stderr.readline()
                finally:
                    opensearch.start()
                stack.signal("statistics")
                write(2)
                until(lambda: is_in_step(stack, opensearch, corpus), "the index")
                write(3)
            finally:
                follower.kill()
        write(4)
        sync(stack, opensearch, corpus)
        assert is_in_step(stack, opensearch, corpus)
        assert search(opensearch, corpus, size=0)["hits"]["total"]["value"] == 120 - 5

        stack.run("backup", backup).check_returncode()
        write(5)
        sync(stack, opensearch, corpus)
        stack.run("restore", backup).check_returncode()
        until(lambda: stack.client.corpus(corpus).documents == 115, "the restore")
        assert "restored from a backup" in sync(stack, opensearch, corpus)
        for number in range(120, 140):  # Only the index has these.
            stack.client.delete_document(corpus, f"n{number}")
        sync(stack, opensearch, corpus)
        assert is_in_step(stack, opensearch, corpus)


def test_a_corpus_or_an_index_that_is_made_again_is_followed(opensearch, stack, corpus):
    stack.add(ARTICLES[:3], corpus)
    sync(stack, opensearch, corpus)
    stack.client.delete_corpus(corpus)
    assert "3 deleted" in sync(stack, opensearch, corpus)
    stack.add(ARTICLES[2:4], corpus)
    sync(stack, opensearch, corpus)
    opensearch.http.delete(f"/{corpus}")
    opensearch.http.put(f"/{corpus}", json={"settings": {"number_of_shards": 2}})
    sync(stack, opensearch, corpus)
    assert is_in_step(stack, opensearch, corpus)
    assert sum(counted(opensearch, corpus, "topic").values()) == 2
    [listed] = json_lines(stack.run("sync", "list", "--corpus", corpus, "--json").stdout)
    stack.run("sync", "remove", listed["name"], "--corpus", corpus).check_returncode()
    assert stack.client.syncs(corpus) == []


def test_expired_documents_stay_and_follow_their_storys_merge(opensearch, corpus, tmp_path):
    now = datetime.now(UTC)
    with Store(tmp_path / "store.duckdb") as store, closing(EngineConnection(opensearch.url)) as engine:
        client = SimpleNamespace(changes=store.syncs.read, syncs=store.syncs.of)
        run = IndexSync(client, SearchIndex(engine, corpus, corpus), default_analyzer().tagger)
        store.commit([commit(ARTICLES[:2], [1, 2], corpus, analyzer=None, arrived=now - timedelta(2))])
        store.commit([commit(ARTICLES[4:5], [3], corpus, analyzer=None, arrived=now)])
        old, other, living = (store.document(corpus, ARTICLES[n].id).story for n in (0, 1, 4))
        run.catch_up()
        store.drop_older_than(now - timedelta(1))
        # Which articles join two stories depends on the model, so this commit is made to.
        store.on_commit.append(lambda change, _: _write_merges(change, {int(old, 16): int(living, 16)}))
        store.commit([commit(ARTICLES[9:10], [4], corpus, analyzer=None, arrived=now)])
        run.catch_up()
        assert (store.corpus(corpus).documents, len({old, other, living})) == (2, 3)
        stories = {id: row["story"] for id, row in indexed(opensearch, corpus).items()}
        assert (len(stories), [stories[ARTICLES[n].id] for n in (0, 1, 4)]) == (4, [living, other, living])


def test_an_index_that_is_not_the_corpuss_is_left_alone(opensearch, stack, corpus):
    def refusal(address, *options):
        done = stack.run("sync", "opensearch", address, *options)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False)
        return done.stderr

    assert "no corpus is named" in refusal(opensearch.url, "--corpus", corpus)
    assert opensearch.http.head(f"/{corpus}").status_code == 404
    for name in (corpus, f"{corpus}-2"):
        stack.add(ARTICLES[:1], name)
    opensearch.http.put(f"/{corpus}-theirs/_doc/1", json={"a": 1})
    assert "holds other documents" in refusal(opensearch.url, "--corpus", corpus, "--index", f"{corpus}-theirs")
    sync(stack, opensearch, corpus)
    assert "belongs to the corpus" in refusal(opensearch.url, "--corpus", f"{corpus}-2", "--index", corpus)
    assert "can't name an index" in refusal(opensearch.url, "--corpus", corpus, "--index", "*")
    assert "doesn't answer" in refusal(f"http://127.0.0.1:{free_port()}", "--corpus", corpus)
    assert "must be a URL" in refusal("localhost:9200", "--corpus", corpus)


@contextmanager
def guarded(node, certificates, accepted):
    """TLS and a password in front of the node, which has neither. It turns away the first bulk request's last item."""
    bulks = Counter()

    class Proxy(BaseHTTPRequestHandler):
        def forward(self):
            body, status, content = self.rfile.read(int(self.headers.get("content-length", 0))), 401, b"Unauthorized"
            if self.headers["authorization"] in accepted:
                bulks.update(["_bulk" in self.path])
                if is_busy := "_bulk" in self.path and bulks[True] == 1:
                    body = b"".join(body.splitlines(keepends=True)[:-2])
                headers = {"content-type": self.headers.get("content-type", "application/json")}
                answer = node.http.request(self.command, self.path.removeprefix("/os"), content=body, headers=headers)
                status, content = answer.status_code, answer.content
                if is_busy:
                    refused = {"index": {"status": 429, "error": {"type": "rejected_execution_exception"}}}
                    content = json.dumps({"items": [*answer.json()["items"], refused]}).encode()
            self.send_response(status)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_PUT = do_POST = forward  # noqa: N815

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "server.pem", certificates / "server.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"localhost:{server.server_port}/os"
        finally:
            server.shutdown()


def test_tls_credentials_and_a_busy_engine(opensearch, stack, corpus, tmp_path):
    stack.add(ARTICLES[:3], corpus)
    trusted = "--ca-cert", make_certificate(tmp_path) / "ca.pem"
    with guarded(opensearch, tmp_path, [f"Basic {base64.b64encode(b'editor:s@cret').decode()}", "ApiKey k"]) as place:

        def run(user_info, *options, **credentials):
            arguments = "sync", "opensearch", f"https://{user_info}{place}", "--corpus", corpus, *options
            said = mustalah(*arguments, env=clean_environment(url=stack.url, **credentials)).stderr
            assert "cret" not in said
            return said

        assert "--ca-cert" in run("editor:s%40cret@")
        assert "MUSTALAH_OPENSEARCH_PASSWORD" in run("editor:secret@", *trusted)
        assert "3 documents sent" in run("editor:s%40cret@", *trusted)
        assert is_in_step(stack, opensearch, corpus)
        assert "is in step" in run("", *trusted, opensearch_user="editor", opensearch_password="s@cret")
        assert "3 documents sent" in run("", *trusted, "--again", opensearch_api_key="k")
    assert [one.name for one in stack.client.syncs(corpus)] == [f"https://{place}/{corpus}"]
