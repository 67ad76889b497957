"""What each released version stored opens whole. `write.py` makes a version's folder.

Keys, scores and predictions may change with the tagger and the models, so texts and decisions are compared.
"""

import json
import tarfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest
from standardwebhooks import Webhook

from mustalah import Analyzer
from mustalah.topics.iptc import IPTC_IDS
from tests.articles import ARTICLES
from tests.formats.outside import HOST, SECRET, open_site, rss
from tests.stack import Stack, until

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
# What the analysis decides, and what moves on while a stack runs.
UNCOMPARED = {"key", "result", "fingerprint", "words", "snapshot", "snapshots", "last_poll", "last_success"}
UNCOMPARED |= {"next_poll", "pending", "delivered", "failures", "last_error", "last_delivery"}


def unpack(folder, name, into):
    with tarfile.open(folder / f"{name}.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Debian 12's Python has no filters.
        archive.extractall(into)
    return into / name


def make_recent(store, written):
    """Waiting matches, seen entries and jobs expire, so their times are moved on by the folder's age."""
    age = (datetime.now(UTC) - datetime.fromisoformat(written)) // timedelta(microseconds=1)
    with duckdb.connect(store) as connection:
        # The write-ahead log stays for the stack to replay.
        connection.execute("PRAGMA disable_checkpoint_on_shutdown")
        for table, column in (("outbox", "created"), ("records", "updated"), ("outcomes", "committed")):
            connection.execute(f"UPDATE {table} SET {column} = {column} + {age}")


def cut_to(today, released):
    """Today's answer without the fields that it has gained."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {name: cut_to(today.get(name), value) for name, value in released.items() if name not in UNCOMPARED}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(cut_to, today, released))
    return today


def texts(items):
    return {item["text"] for item in items}


@pytest.fixture(scope="module", params=FOLDERS, ids=lambda folder: folder.name)
def released(request):
    return SimpleNamespace(folder=request.param, **json.loads((request.param / "expected.json").read_text()))


@pytest.fixture(scope="module")
def upgraded(released, tmp_path_factory):
    """A stack on the folder, once it has caught up. `answers` are its first, before any test changes something."""
    folder = tmp_path_factory.mktemp("upgraded")
    make_recent(unpack(released.folder, "data", folder) / "store.duckdb", released.written)
    with open_site() as site:
        site.put("/feed", rss(released.feed))
        site.put("/hook")
        with Stack(folder, feed_allow_hosts=HOST) as stack:

            def get(path):
                answer = stack.http.get(path)
                assert answer.is_success, f"{path}: {answer.text}"
                return answer.json()

            until(lambda: not get("/v1/jobs")["items"], "the jobs in Redis")
            for corpus in get("/v1/corpora")["items"]:
                path = f"/v1/corpora/{corpus['name']}/reindex"
                until(lambda path=path: not (state := get(path))["running"] and not state["stale"], "reindexing")
            answers = {path: get(path) for path in released.answers}
            yield SimpleNamespace(stack=stack, site=site, get=get, answers=answers)


def test_documents_settings_decisions_feeds_and_watchlists_are_as_they_were(released, upgraded):
    for path, answer in released.answers.items():
        if path == "/v1/corpora/followed/documents" and released.folder.name == "1":
            # Its article on a ceasefire was given no topic, and is no longer politics.
            answer = answer | {"items": [one | {"topic": "conflict"} for one in answer["items"]]}
        if not path.endswith(("/terms", "/facets")):
            assert cut_to(upgraded.answers[path], answer) == cut_to(answer, answer), path
    facets = "/v1/corpora/news/facets"
    assert upgraded.answers[facets]["sources"] == released.answers[facets]["sources"]


def test_stored_documents_have_the_new_topics(upgraded):
    [followed] = upgraded.answers["/v1/corpora/followed/documents"]["items"]
    stored = upgraded.get(f"/v1/corpora/followed/documents/{followed['id']}")
    best = stored["result"]["topics"][0]
    assert (stored["topic"], best["id"]) == (best["label"], IPTC_IDS[best["label"]])


def test_stored_documents_have_stories(upgraded):
    stories = upgraded.get("/v1/corpora/followed/stories?top=0")["items"]
    documents = upgraded.get("/v1/corpora/followed/documents")["items"]
    assert {id: one["id"] for one in stories for id in one["documents"]} == {d["id"]: d["story"] for d in documents}


def test_a_pinned_snapshot_is_used(upgraded):
    path = "/v1/corpora/archive/settings"
    pinned = until(lambda: (now := upgraded.get(path))["snapshot"] in now["snapshots"] and now["snapshot"], "the pin")
    result = upgraded.stack.client.extract(ARTICLES[0], corpus="archive")
    assert result.snapshot == pinned


def test_terms_follow_the_settings_the_stop_lists_and_the_glossary(released, upgraded):
    def terms(options=""):
        return {term["text"]: term for term in upgraded.get(f"/v1/corpora/news/terms?top=9999&{options}")["items"]}

    path = "/v1/corpora/news/terms"
    assert len(texts(released.answers[path]["items"][:20]) & texts(upgraded.answers[path]["items"])) >= 15
    listed, every = terms("measure=frequency"), terms("measure=frequency&stop_list=false")
    assert "طويل الأجل" in listed
    assert "غرفة التجارة" not in every
    assert "وزارة الصحة" not in every
    assert "رئيس الوزراء" in every.keys() - listed.keys()
    assert "الكشف المبكر" in listed.keys() - terms("measure=frequency&topic=health").keys()
    assert "المصرف المركزي" in listed["البنك المركزي"]["variants"]


def test_a_dismissed_merge_is_not_suggested(upgraded):
    text = "قال الرئيس الأمريكي دونالد {0} إن بلاده ستفرض رسوما. وأضاف {0} في مؤتمر صحفي رقم {1} أن القرار نهائي."
    documents = [text.format(name, number) for name in ("ترامب", "ترمب") for number in range(3)]
    for corpus, is_suggested in (("undecided", True), ("news", False)):
        upgraded.stack.add(documents, corpus)
        suggestions = upgraded.get(f"/v1/corpora/{corpus}/glossary/suggestions")["items"]
        assert any({one["term"], one["into"]} == {"ترامب", "ترمب"} for one in suggestions) == is_suggested


def test_what_was_deleted_stays_deleted(upgraded):
    for path in ("gone", "news/documents/sport-1"):
        assert upgraded.stack.http.get(f"/v1/corpora/{path}").status_code == 404


def test_the_jobs_in_redis_are_finished(released, upgraded):
    articles = {article.id: article for article in ARTICLES}
    for job in released.unfinished:
        state = upgraded.get(f"/v1/jobs/{job['id']}")
        assert (state["status"], state["succeeded"]) == ("done", len(job["documents"]))
        for id in job["documents"]:
            stored = upgraded.get(f"/v1/corpora/{job['corpus']}/documents/{id}")
            assert stored["text"] == articles[id].text
            assert texts(stored["result"]["keyphrases"]) & set(articles[id].keyphrases)


def test_a_repeated_request_gets_its_first_job(released, upgraded):
    job = released.job
    answer = upgraded.stack.http.post("/v1/jobs", json=job["request"], headers={"Idempotency-Key": job["key"]})
    assert (answer.json().get("id"), answer.json()["status"]) == (job["id"], "done"), answer.text


@pytest.mark.parametrize("name", ["upload.csv", "export.csv"])
def test_a_file_sent_again_adds_nothing(released, upgraded, name):
    before = upgraded.get("/v1/corpora/news")["documents"]
    job = upgraded.stack.http.post("/v1/jobs?corpus=news", files={"files": (name, released.files[name])}).json()
    assert upgraded.get(f"/v1/jobs/{job['id']}?wait=200")["succeeded"] == 2
    assert upgraded.get("/v1/corpora/news")["documents"] == before


def test_a_corpus_keeps_its_model_and_vocabulary(upgraded):
    [result] = upgraded.stack.add([{"text": ARTICLES[0].text}], "desk")
    assert result.topics[0].label == "business"
    assert "energy" in [tag.id for tag in result.tags]


def test_only_the_waiting_match_is_delivered(released, upgraded):
    hooks = until(lambda: upgraded.site.visits_to("/hook"), "the webhook")
    assert {visit.headers["webhook-id"] for visit in hooks} == {released.delivery}
    message = Webhook(SECRET.encode()).verify(hooks[0].body, hooks[0].headers)
    assert [document["id"] for document in message["documents"]] == ["technology-3"]


def test_atom_feeds_keep_their_addresses(released, upgraded):
    for watchlist in released.answers["/v1/corpora/news/watchlists"]["items"]:
        feed = upgraded.stack.http.get(watchlist["feed"]).text
        matches = released.answers[f"/v1/corpora/news/documents?watchlist={watchlist['id']}"]["items"]
        assert matches
        assert all(match["title"] in feed for match in matches)


def test_a_feed_brings_only_its_new_entries(released, upgraded):
    def titles():
        return {one["title"] for one in upgraded.get("/v1/corpora/followed/documents")["items"]}

    new = {"id": "new", "title": ARTICLES[0].title, "text": ARTICLES[0].text}
    upgraded.site.put("/feed", rss([*released.feed, new]))
    until(lambda: new["title"] in titles(), "the new entry")
    assert titles() == {new["title"], released.answers["/v1/corpora/followed/documents"]["items"][0]["title"]}


def test_a_model_folder_answers_as_it_did(released, tmp_path):
    results = list(Analyzer(unpack(released.folder, "model", tmp_path)).analyze(ARTICLES, top=5))
    for field, name in (("keyphrases", "text"), ("topics", "label"), ("tags", "id")):
        kept = [
            old[field][0][name] in [getattr(one, name) for one in getattr(new, field)[:2]]
            for old, new in zip(released.model, results, strict=True)
        ]
        assert sum(kept) >= 0.8 * len(kept), field
