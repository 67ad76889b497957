"""`POST /v1/extract`, and bad input to it."""

import json

import pytest

from mustalah import Analyzer
from tests.articles import ARTICLES
from tests.services.documents import assert_alike

TEXT = "ارتفعت أسعار النفط في الأسواق العالمية بعد اجتماع منظمة أوبك."
AWKWARD_TEXTS = {
    "empty": "",
    "no Arabic": "Plain English, 123.",
    "replacement characters": "\ufffd" * 50,
    "lone marks": "\u064b \u064e\u0651 \u0640",
    "NUL": f"\0{TEXT}\0",
    "lone surrogate": f"\ud83d {TEXT}",
    "long word": "ب" * 10_000,
    "line separators": f"{TEXT}\u2028{TEXT}\x85\n\n{TEXT}",
}


def test_it_gives_the_librarys_answer(stack):
    assert_alike([stack.client.extract(article) for article in ARTICLES], list(Analyzer().analyze(ARTICLES)))


def test_options_shorten_the_list(stack):
    everything = stack.client.extract(ARTICLES[0]).keyphrases
    assert stack.client.extract(ARTICLES[0], top=2).keyphrases == everything[:2]
    least = everything[2].score - 1e-3
    assert 3 <= len(sure := stack.client.extract(ARTICLES[0], min_score=least).keyphrases) <= len(everything)
    assert all(keyphrase.score >= least for keyphrase in sure)


@pytest.mark.parametrize("text", AWKWARD_TEXTS.values(), ids=AWKWARD_TEXTS)
def test_awkward_text_gets_a_result_with_true_spans(stack, text):
    response = stack.http.post("/v1/extract", content=json.dumps({"text": text}))
    assert response.status_code == 200
    keyphrases = response.json()["keyphrases"]
    assert bool(keyphrases) == (TEXT in text)
    assert all(text[start:end] == found["text"] for found in keyphrases for start, end in found["spans"])


def test_awkward_texts_pass_through_a_job_beside_a_huge_one(stack, corpus):
    huge = (TEXT + " ") * (5_000_000 // len(TEXT.encode()))
    texts = [*(text for text in AWKWARD_TEXTS.values() if text.strip()), huge, TEXT]
    results = stack.add(texts, corpus)
    assert [bool(result.keyphrases) for result in results] == [TEXT in text for text in texts]
    assert [event.result for event in stack.client.events(corpus, 0, follow=False)].count(results[-1]) == 1


@pytest.mark.parametrize(
    ("query", "body", "status", "named"),
    [
        ("", b"", 400, "JSON"),
        ("", b'{"text": ', 400, "JSON"),
        ("", b'{"text": "\xff"}', 400, "body"),
        ("", b"[" * 100_000, 413, "nested"),
        ("", b"[]", 422, "text"),
        ("", b"{}", 422, "text"),
        ("", b'{"text": 5}', 422, "text"),
        ("", b'{"text": null}', 422, "text"),
        ("", b'{"text": "a", "title": {}}', 422, "title"),
        ("", b'{"text": "%s"}' % (b"a" * 10_000_001), 422, "limit"),
        ("?top=0", b'{"text": "a"}', 422, "top"),
        ("?min_score=nan", b'{"text": "a"}', 422, "min_score"),
        ("?corpus=../x", b'{"text": "a"}', 422, "corpus"),
        ("?corpus=unknown", b'{"text": "a"}', 404, "unknown"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_malformed_request_is_told_its_fault(stack, query, body, status, named):
    response = stack.http.post(f"/v1/extract{query}", content=body)
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert named in response.json()["detail"]
