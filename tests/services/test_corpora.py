"""Corpora, their documents, their settings and their events."""

from itertools import islice

import pytest

from mustalah.keyphrases.frequencies import MIN_DOCUMENTS
from mustalah_services.client import ApiError
from tests.articles import ARTICLES
from tests.services.documents import counts, make_documents
from tests.stack import until


def change_settings(stack, corpus, **changes):
    return stack.http.patch(f"/v1/corpora/{corpus}/settings", json=changes)


@pytest.mark.parametrize(
    "name", ["/abs/path.txt:3", "https://example.org/a?b=1#c", "..", "مقال ١", "x'; --", "a%2Fb", "a\nb"]
)
def test_any_id_can_be_read_and_deleted(stack, corpus, name):
    [result] = stack.add([{"id": name, "text": ARTICLES[0].text}], corpus)
    stored = stack.client.document(corpus, name)
    assert (stored.id, stored.text, stored.result) == (name, ARTICLES[0].text, result)
    stack.client.delete_document(corpus, name)
    for action in (stack.client.document, stack.client.delete_document):
        with pytest.raises(ApiError) as refusal:
            action(corpus, name)
        assert refusal.value.status == 404


def test_a_deleted_document_takes_its_counts_along(stack, corpus):
    documents = make_documents(10)
    stack.add(documents, corpus)
    stack.client.delete_document(corpus, documents[0]["id"])
    stack.add(documents[1:], f"{corpus}-clean")
    assert counts(stack, corpus) == counts(stack, f"{corpus}-clean")


def test_a_deleted_corpus_starts_afresh(stack, corpus):
    name = f"أخبار-{corpus}"
    stack.add(ARTICLES, name)
    change_settings(stack, name, never=["النفط"])
    assert name in [listed.name for listed in stack.client.corpora()]
    stack.client.delete_corpus(name)
    assert name not in [listed.name for listed in stack.client.corpora()]
    assert stack.http.delete(f"/v1/corpora/{name}").status_code == 404
    assert stack.http.post(f"/v1/extract?corpus={name}", json={"text": "نص"}).status_code == 404
    stack.add(ARTICLES[:2], name)
    assert stack.client.corpus(name).documents == 2
    assert stack.http.get(f"/v1/corpora/{name}/settings").json()["never"] == []


def test_phrase_lists_reach_jobs_and_extract(stack, corpus):
    text = "زار الوفد مقام النبي يونس عليه السلام. وتحدث الوفد عن النبي يونس عليه السلام. " + ARTICLES[0].text
    best = stack.client.extract(text).keyphrases[0]
    assert change_settings(stack, corpus, never=[best.text], keep=["عليه السلام"]).status_code == 200
    [result] = stack.add([text], corpus)
    assert result == stack.client.extract(text, corpus=corpus)
    assert best.key not in [keyphrase.key for keyphrase in result.keyphrases]
    assert "عليه السلام" in [found.text for found in stack.client.extract(text, corpus=corpus, top=1000).keyphrases]


def test_a_large_corpus_publishes_frequencies_that_can_be_pinned_or_refused(stack, corpus):
    def snapshot():
        [result] = stack.add(ARTICLES[:1], corpus)
        return result.snapshot

    assert snapshot() is None
    stack.add(make_documents(MIN_DOCUMENTS, sentences=1), corpus)
    first = until(snapshot)
    assert stack.add(ARTICLES[:1], corpus) == [stack.client.extract(ARTICLES[0], corpus=corpus)]
    assert change_settings(stack, corpus, snapshot=first + 5).status_code == 422
    change_settings(stack, corpus, snapshot=first)
    stack.add(make_documents(MIN_DOCUMENTS // 2, sentences=1, seed=1), corpus)
    until(lambda: stack.http.get(f"/v1/corpora/{corpus}/settings").json()["snapshots"][-1] > first)
    assert snapshot() == first
    change_settings(stack, corpus, snapshot="latest")
    assert snapshot() > first
    change_settings(stack, corpus, snapshot="none")
    assert snapshot() is None


@pytest.mark.parametrize("change", [{"snapshot": "old"}, {"keep": "one"}, {"never": [5]}, {"nevr": []}])
def test_bad_settings_are_named(stack, corpus, change):
    response = change_settings(stack, corpus, **change)
    assert response.status_code == 422
    assert next(iter(change)) in response.json()["detail"]


def test_events_start_now_and_resume_without_gaps(stack, corpus):
    earlier, first, second = make_documents(3), make_documents(5, seed=1), make_documents(700, 1, seed=2)
    stack.add(earlier, corpus)
    stream = stack.client.events(corpus)
    results = stack.add(first, corpus)
    seen = list(islice(stream, len(first)))
    assert [event.result for event in seen] == results
    stream.close()
    stack.add(second, corpus)
    headers = {"Last-Event-ID": str(seen[-1].number)}
    resumed = stack.http.get(f"/v1/corpora/{corpus}/events?follow=false&after=0", headers=headers)
    assert resumed.headers["content-type"].startswith("text/event-stream")
    assert resumed.text.count("\ndata: ") == len(second)
    assert len(list(stack.client.events(corpus, 0, follow=False))) == len(earlier + first + second)


def test_a_stream_can_be_opened_before_its_corpus_exists(stack, corpus):
    with stack.http.stream("GET", f"/v1/corpora/{corpus}/events") as response:
        lines = response.iter_lines()
        next(line for line in lines if line.startswith(":"))
        stack.client.submit([{"id": "first", "text": "نص"}], corpus)
        assert '"id":"first"' in next(line for line in lines if line.startswith("data: "))
