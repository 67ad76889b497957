import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from mustalah.store.commits import JobRecord
from mustalah.text.documents import Document
from tests.articles import EXAMPLES
from tests.corpus.building import ARRIVED, commit

FIRST, SECOND = [json.loads(line) for line in (EXAMPLES / "articles.jsonl").read_text().splitlines()[:2]]
OLD = Document(FIRST["text"], FIRST["title"], "1", url="https://news.example/1")
OTHER = Document(SECOND["text"], SECOND["title"], "1", url="https://news.example/2")
UNTITLED = replace(OLD, title="", url="")


def send(store, *documents, on_conflict="fail", version=None, corpus="news"):
    version = version or store.highest_version() + 1
    job = JobRecord(f"job {version}", len(documents), on_conflict=on_conflict)
    store.commit([commit(documents, range(version, version + len(documents)), corpus, job)])
    [done] = store.jobs.find([job.id])
    return done.added, done.replaced, done.unchanged, done.failed


@pytest.mark.parametrize(
    ("old", "new", "is_clash"),
    [
        (OLD, OTHER, True),
        (UNTITLED, replace(OTHER, title="", url=""), True),
        (Document("", "خبر أول", "1"), Document("", "خبر ثان", "1"), True),
        (OLD, replace(OTHER, url=OLD.url), False),
        (OLD, replace(OTHER, title=f"{OLD.title}!"), False),
        (OLD, replace(OTHER, text=OLD.text.replace(" في ", " إلى ")), False),
        (replace(UNTITLED, text=OLD.text[:120]), UNTITLED, False),
    ],
)
def test_only_another_article_clashes(store, old, new, is_clash):
    send(store, old)
    assert send(store, new) == ((0, 0, 0, 1) if is_clash else (0, 1, 0, 0))
    assert store.document("news", "1").document == (old if is_clash else new)
    assert send(store, new, on_conflict="replace")[3] == 0
    assert store.document("news", "1").document == new


def test_a_clash_within_a_job_or_out_of_order_fails_one_of_the_two(store):
    assert send(store, OLD, OTHER, version=5) == (1, 0, 0, 1)
    assert "another article has the id '1'" in json.loads(store.jobs.results("job 5", 1, 1)[0][1])["error"]
    assert send(store, OTHER, version=2) == (0, 0, 0, 1)
    assert (store.document("news", "1").document, store.failures()) == (OLD, [])


def test_a_repeat_is_no_news_but_still_outranks_an_older_text(store):
    send(store, OLD)
    events = store.event_numbers("news", 0, 99, 9)
    assert send(store, OLD, version=9) == (0, 0, 1, 0)
    send(store, OTHER, on_conflict="replace", version=5)
    assert (store.event_numbers("news", 0, 99, 9), store.document("news", "1").document) == (events, OLD)


@pytest.mark.parametrize("id", ["/news/export.csv:2", "export.xlsx:Sheet 2!7", "a/b.jsonl.gz:1"])
def test_a_rows_number_never_displaces_another_article(store, id):
    send(store, replace(OLD, id=id))
    assert send(store, replace(OTHER, id=id), on_conflict="replace") == (0, 0, 0, 1)


@pytest.mark.parametrize("id", ["/news/export.csv:2", OLD.text_id()])
def test_a_row_is_known_again_under_the_id_that_it_was_stored_with(store, id):
    send(store, replace(OLD, id=id))
    assert send(store, replace(OLD, id=OLD.content_id())) == (0, 0, 1, 0)
    assert json.loads(store.jobs.results("job 2", 0, 1)[0][1])["id"] == id
    dated = replace(OLD, published=ARRIVED)
    assert send(store, replace(dated, id=OLD.content_id())) == (0, 1, 0, 0)
    assert send(store, replace(dated, id=OLD.content_id())) == (0, 0, 1, 0)
    assert (store.corpus("news").documents, store.document("news", id).document) == (1, replace(dated, id=id))


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([OLD, OTHER])), min_size=1, max_size=4)))
def test_no_document_is_confirmed_and_then_displaced(store, jobs):
    corpus, stored = f"corpus-{store.highest_version()}", {}
    for rows in jobs:
        expected = [0, 0, 0, 0]
        for id, document in rows:
            expected[0 if id not in stored else 2 if stored[id] is document else 3] += 1
            stored.setdefault(id, document)
        assert list(send(store, *(replace(document, id=id) for id, document in rows), corpus=corpus)) == expected
    assert {id: store.document(corpus, id).document.text for id in stored} == {id: d.text for id, d in stored.items()}
