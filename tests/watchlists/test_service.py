import base64
import io
import json

import feedparser
import httpx
import pytest
from standardwebhooks import Webhook

from mustalah.text.documents import Document
from tests.feeds.site import Site
from tests.stack import Stack, until

OIL = Document(
    "ارتفعت أسعار النفط في الأسواق العالمية.", "النفط يرتفع", "oil", url="https://news.example/oil", topic="economy"
)
SECTOR = Document("تعمل الحكومة على النهوض بالقطاع الخاص.", id="sector", source="Wire", topic="economy")
MATCH = Document("فاز المنتخب في المباراة النهائية.", id="match", topic="sport")


def save(stack, corpus, query, name=None, **webhook):
    body = {"name": name or query, "query": query, "webhook": {"on": ["match"], **webhook} if webhook else None}
    response = stack.http.post(f"/v1/corpora/{corpus}/watchlists", json=body)
    assert response.status_code == 201, response.text
    return {**response.json(), "path": response.headers["location"]}


def state(stack, watchlist):
    return stack.http.get(watchlist["path"]).json()["webhook"]


def delivered(site, path):
    bodies = [json.loads(visit.body) for visit in site.visits_to(path) if visit.status == 200]
    return [document["id"] for body in bodies for document in body["documents"]]


def is_signed(visit, secret):
    return Webhook(secret).verify(visit.body, dict(visit.headers)) == json.loads(visit.body)


def test_a_query_searches_and_filters_the_stream(stack, corpus):
    path, query = f"/v1/corpora/{corpus}", '(نفط OR "القطاع الخاص") NOT source:wire OR topic:sport'
    live = stack.client.events(corpus, query=query)
    watchlist = save(stack, corpus, query)
    stack.add([OIL, SECTOR, MATCH], corpus)
    assert [next(live).result.id for _ in range(2)] == ["oil", "match"]
    live.close()
    replayed = list(stack.client.events(corpus, 0, follow=False, watchlist=watchlist["id"]))
    assert [event.result.id for event in replayed] == ["oil", "match"]
    assert [e.result.id for e in stack.client.events(corpus, replayed[0].number, follow=False, query=query)] == [
        "match"
    ]
    for params in ({"q": query}, {"watchlist": watchlist["id"]}):
        found = stack.http.get(f"{path}/documents", params=params).json()["items"]
        assert {document["id"] for document in found} == {"oil", "match"}
    assert len(stack.http.get(f"{path}/documents", params={"q": query, "topic": "sport"}).json()["items"]) == 1
    facets = stack.http.get(f"{path}/facets", params={"topic": "sport"}).json()
    assert facets == {"topics": {"economy": 2, "sport": 1}, "sources": {}, "total": 1}


def test_a_stream_ends_when_its_watchlist_is_removed(stack, corpus):
    watchlist = save(stack, corpus, "النفط")
    with stack.http.stream("GET", f"/v1/corpora/{corpus}/events", params={"watchlist": watchlist["id"]}) as stream:
        stack.http.delete(watchlist["path"])
        stack.add([OIL], corpus)
        assert b"data:" not in stream.read()


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("GET", "documents?q=نفط AND", None, 422, "at character 8: a term is missing"),
        ("GET", "events?q=(نفط", None, 422, "at character 1: this bracket"),
        ("GET", "events?watchlist=none", None, 404, "no watchlist"),
        ("GET", "documents?q=نفط&watchlist=none", None, 422, "not both"),
        ("DELETE", "watchlists/none", None, 404, "no watchlist"),
        ("POST", "watchlists", {"name": "b", "query": "نفط)"}, 422, "at character 4"),
        ("POST", "watchlists", {"name": " taken ", "query": "نفط"}, 409, "already"),
        ("POST", "watchlists", {"name": " ", "query": "نفط"}, 422, "blank"),
        ("POST", "watchlists", {"name": "b"}, 422, "query"),
        ("POST", "watchlists", {"name": "b", "query": "نفط", "webhook": {"url": "cms"}}, 422, "webhook.url"),
    ],
)
def test_mistakes_are_named_and_save_nothing(stack, corpus, method, path, body, status, cause):
    save(stack, corpus, "الغاز", "taken")
    response = stack.http.request(method, f"/v1/corpora/{corpus}/{path}", json=body)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text
    assert len(stack.http.get(f"/v1/corpora/{corpus}/watchlists").json()["items"]) == 1


def test_a_match_is_signed_and_no_secret_is_listed_back(stack, corpus, site):
    made = save(stack, corpus, "النفط", url=site.put("/made/hidden-path"))
    given = save(stack, corpus, "قطاع", url=site.put("/given"), secret="a secret of the user's own")
    assert made["unseen"] == ["النفط"]
    assert "secret" not in given
    stack.add([OIL, SECTOR, MATCH], corpus)
    until(lambda: state(stack, made)["delivered"] and state(stack, given)["delivered"])
    [visit] = site.visits_to("/made")
    assert is_signed(visit, made["secret"])
    assert is_signed(site.visits_to("/given")[0], "whsec_" + base64.b64encode(b"a secret of the user's own").decode())
    body = json.loads(visit.body)
    assert (body["id"], body["type"], body["corpus"]) == (visit.headers["webhook-id"], "match", corpus)
    assert [(one["id"], one["title"], one["url"]) for one in body["documents"]] == [(OIL.id, OIL.title, OIL.url)]
    changed = stack.http.patch(made["path"], json={"webhook": {"url": site.url + "/made/hidden-path"}}).text
    shown = changed + stack.http.get(f"/v1/corpora/{corpus}/watchlists").text + stack.log
    assert not any(secret in shown for secret in (made["secret"], "user's own", "hidden-path"))
    until(lambda: stack.metric("mustalah_webhook_requests_total", outcome="delivered") >= 2)


def test_failures_are_retried_with_the_same_id_after_growing_pauses(stack, corpus, site):
    watchlist = save(stack, corpus, "النفط OR القطاع", url=site.put("/in", status=500))
    stack.add([OIL], corpus)
    until(lambda: state(stack, watchlist)["failures"] >= 2)
    stack.add([SECTOR], corpus)
    assert (state(stack, watchlist)["pending"], state(stack, watchlist)["last_error"]) == (2, "it answered 500")
    site.put("/in")
    until(lambda: not state(stack, watchlist)["pending"])
    *attempts, last = site.visits
    assert len({(visit.headers["webhook-id"], visit.body) for visit in attempts}) == 1
    assert last.headers["webhook-id"] != attempts[0].headers["webhook-id"]
    assert attempts[1].time - attempts[0].time >= 1
    assert attempts[2].time - attempts[1].time >= 2
    assert delivered(site, "/in") == ["oil", "sector"]
    assert state(stack, watchlist)["last_error"] is None


def test_a_receiver_that_hangs_holds_up_neither_ingestion_nor_others(stack, corpus, site):
    gate = site.gate()
    hung = save(stack, corpus, "النفط", url=site.put("/hung", gate=gate))
    save(stack, corpus, "نفط", url=site.put("/well"))
    stack.add([OIL], corpus)
    until(lambda: site.visits_to("/hung"))
    stack.add([Document(OIL.text, id=str(n)) for n in range(120)], corpus)
    until(lambda: len(set(delivered(site, "/well"))) == 121)
    assert state(stack, hung)["pending"] == 121
    gate.set()
    until(lambda: state(stack, hung)["delivered"] == 121)


def test_a_redirect_is_not_followed_and_a_new_url_gets_the_backlog(stack, corpus, site):
    headers = {"Location": site.put("/elsewhere"), "Retry-After": "3600"}
    watchlist = save(stack, corpus, "النفط", url=site.put("/moved", status=307, headers=headers))
    stack.add([OIL], corpus)
    until(lambda: state(stack, watchlist)["failures"])
    stack.http.patch(watchlist["path"], json={"webhook": {"url": site.put("/new", b"x" * 10**6), "on": ["match"]}})
    until(lambda: state(stack, watchlist)["delivered"])
    assert [visit.path for visit in site.visits] == ["/moved", "/new"]


def test_a_watched_term_that_starts_trending_calls_the_webhook(stack, corpus, site):
    def day(date, subject, size):
        texts = (f"رقم {date}{n} تحدث الخبراء {n} عن {subject} {n} في {n} تقرير {date}{n}" for n in range(size))
        return [{"text": text, "published": f"2026-11-{date}T12:00Z"} for text in texts]

    stack.add(day(10, "الاقتصاد", 80), corpus)
    save(stack, corpus, "زلزال", url=site.put("/in"), on=["trend"])
    stack.add(day(18, "الزلزال", 20), corpus)
    body = json.loads(until(lambda: site.visits)[0].body)
    assert (body["type"], body["trend"]["term"], body["trend"]["expected"]) == ("trend", "زلزال", 0)


def test_the_feed_lists_matches_as_text(stack, corpus):
    watchlist = save(stack, corpus, "النفط", "<نفط> & غاز")
    assert feedparser.parse(io.BytesIO(stack.http.get(watchlist["feed"]).content)).entries == []
    stack.add([OIL, SECTOR], corpus)
    stack.add([Document("تراجع سعر النفط \x00 اليوم", "1 < 2 ]]>", "a b", url="javascript:alert(1)")], corpus)
    response = stack.http.get(watchlist["feed"])
    feed = feedparser.parse(io.BytesIO(response.content))
    assert (feed.bozo, feed.version, feed.feed.title) == (False, "atom10", "<نفط> & غاز")
    assert [entry.title for entry in feed.entries] == ["1 < 2 ]]>", OIL.title]
    assert [[link.href for link in entry.get("links", [])] for entry in feed.entries] == [[], [OIL.url]]
    assert stack.http.get(watchlist["feed"], headers={"if-none-match": response.headers["etag"]}).status_code == 304
    stack.client.delete_corpus(corpus)
    assert stack.http.get(watchlist["feed"]).status_code == 404


def test_the_commands_manage_and_search(stack, corpus, site):
    def run(*arguments):
        return stack.run(*arguments, "--corpus", corpus)

    stack.add([OIL, SECTOR], corpus)
    added = run("watchlists", "add", "طاقة", "النفط OR الفحم", "--webhook", site.put("/in"), "--on", "match")
    assert f"{stack.url}/atom/" in added.stdout
    assert "whsec_" in added.stdout
    assert added.stderr.strip().endswith(": الفحم")
    assert OIL.title in run("search", "--watchlist", "طاقة").stdout
    assert run("watchlists", "change", "طاقة", "--query", "القطاع", "--no-webhook").returncode == 0
    listed = json.loads(run("watchlists", "list", "--json").stdout)
    assert (listed["query"], listed["webhook"]) == ("القطاع", None)
    assert json.loads(run("search", "القطاع", "--json").stdout)["id"] == "sector"
    malformed = run("search", "النفط OR")
    assert malformed.returncode != 0
    assert "النفط OR▸" in malformed.stderr
    assert "Traceback" not in malformed.stderr
    assert run("watchlists", "remove", listed["id"]).returncode == 0
    assert "no watchlist" in run("watchlists", "show", "طاقة").stderr


def test_with_a_key_and_through_a_crash(tmp_path, site):
    with Site() as unlisted, Stack(tmp_path, api_key="k", feed_allow_hosts=site.url.removeprefix("http://")) as stack:
        refused = {"name": "a", "query": "النفط", "webhook": {"url": unlisted.put("/in")}}
        assert "is refused" in stack.http.post("/v1/corpora/news/watchlists", json=refused).json()["detail"]
        named = save(stack, "news", "نفط", url=f"http://localhost:{unlisted.server_port}/in")
        watchlist = save(stack, "news", "النفط", url=site.put("/in", status=503))
        stack.add([OIL], "news")
        until(lambda: state(stack, watchlist)["failures"] and state(stack, named)["failures"])
        assert "is refused" in state(stack, named)["last_error"]

        stack.signal("statistics")
        site.put("/in")
        until(lambda: delivered(site, "/in"))
        assert len({visit.headers["webhook-id"] for visit in site.visits}) == 1
        assert unlisted.visits == []

        stack.wait_until_ready()
        with httpx.Client(base_url=stack.url, trust_env=False, timeout=60) as reader:
            assert reader.get(watchlist["path"]).status_code == 401
            assert OIL.title in reader.get(watchlist["feed"]).text
            renewed = stack.http.patch(watchlist["path"], json={"renew_feed": True}).json()
            assert reader.get(watchlist["feed"]).status_code == 404
            assert reader.get(renewed["feed"]).status_code == 200
