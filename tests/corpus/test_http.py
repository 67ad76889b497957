import io

import pytest
from openpyxl import load_workbook

from tests.articles import ARTICLES
from tests.brief.news import FIRE

SECTOR = "القطاع الخاص"
BASE = "/v1/corpora/term-articles"


@pytest.fixture(scope="module")
def http(stack):
    stack.add(ARTICLES, "term-articles")
    return stack.http


def items(http, path, **parameters):
    response = http.get(path, params=parameters)
    assert response.status_code == 200, response.text
    return response.json()["items"]


@pytest.mark.parametrize("path", ["documents", "concordance"])
def test_pages_add_up_to_the_whole_list(http, path):
    collected, cursor = [], "0"
    while cursor:
        page = http.get(f"{BASE}/{path}", params={"term": SECTOR, "limit": 2, "cursor": cursor}).json()
        collected, cursor = collected + page["items"], page["next"]
    assert collected == items(http, f"{BASE}/{path}", term=SECTOR)
    assert len(collected) > 2


def test_a_listed_document_is_as_when_fetched_alone(http):
    [listed] = items(http, f"{BASE}/documents", topic="health", limit=1)
    assert listed["text"].startswith(listed.pop("snippet"))
    assert listed == http.get(f"{BASE}/documents/{listed['id']}").json() | {
        "matches": [],
        "title_matches": [],
        "score": None,
        "reprints": 0,
    }


def test_a_reprint_fetched_alone_names_its_original(stack, corpus):
    stack.add(FIRE, corpus)
    fetched = [stack.client.document(corpus, one.id) for one in FIRE]
    assert {one.id: one.reprint_of for one in fetched if one.reprint_of} == {"fire-copy": "fire-1"}


@pytest.mark.parametrize(("name", "start"), [("csv", '\ufeff"text"'), ("tbx", "<?xml"), ("jsonl", '{"text"')])
def test_exports(http, name, start):
    response = http.get(f"{BASE}/terms", params={"format": name})
    assert response.content.decode().startswith(start)
    assert response.headers["content-disposition"] == f'attachment; filename="terms.{name}"'


def test_stop_lists_take_effect_at_once(stack, corpus):
    def has_sector(**parameters):
        return SECTOR in [term["text"] for term in items(stack.http, f"/v1/corpora/{corpus}/terms", **parameters)]

    stack.add(ARTICLES[:3], corpus)
    path = f"/v1/corpora/{corpus}/stop-list"
    assert has_sector()
    stack.http.put(path, content="# للاقتصاد\nالقطاع\n".encode("cp1256"), headers={"content-type": "text/plain"})
    assert (has_sector(), has_sector(stop_list=False)) == (False, True)
    stack.http.put(path, params={"topic": "economy"}, json={"exempt": [SECTOR]})
    assert (has_sector(), has_sector(topic="economy")) == (False, True)
    expected = {"add": ["القطاع"], "exempt": [], "topics": {"economy": {"add": [], "exempt": [SECTOR]}}}
    assert stack.http.get(path).json() == expected
    assert "unknown field `remove`" in stack.http.put(path, json={"remove": []}).json()["detail"]
    assert stack.http.delete(path).status_code == 204
    assert has_sector()


def test_keyness_against_another_corpus(http, stack, corpus):
    stack.add([article for article in ARTICLES if article.topic != "sport"], corpus)
    best = items(http, f"{BASE}/terms", measure="keyness", against=corpus, top=1)[0]
    assert {document["topic"] for document in items(http, f"{BASE}/documents", term=best["text"])} == {"sport"}


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/v1/corpora/absent/terms", 404, "term-articles"),
        (f"{BASE}/terms?measure=best", 422, "c-value"),
        (f"{BASE}/trends?topic=weather", 422, "culture, economy"),
        (f"{BASE}/terms?top=0", 422, "top"),
        (f"{BASE}/terms?since=soon", 422, "since"),
        (f"{BASE}/concordance", 422, "term"),
        (f"{BASE}/trends?window=1y", 422, "window"),
    ],
)
def test_mistakes_are_named(http, path, status, message):
    response = http.get(path)
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert message in response.json()["detail"]


def test_a_list_has_its_total_and_exports_whole(http):
    page = http.get(f"{BASE}/documents", params={"q": "NOT topic:sport", "limit": 2}).json()
    every = items(http, f"{BASE}/documents", q="NOT topic:sport", limit=500)
    assert page["total"] == len(every) > 2
    file = http.get(f"{BASE}/documents", params={"q": "NOT topic:sport", "format": "xlsx"})
    header, *rows = load_workbook(io.BytesIO(file.content)).active.values
    assert [row[header.index("id")] for row in rows] == [one["id"] for one in every]
    assert http.get(f"{BASE}/documents", params={"q": "النفط NEAR الغاز"}).status_code == 422
