"""Jobs, from the request to their results."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from mustalah import Analyzer
from mustalah.results import Failure, Result
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.services.documents import assert_alike, counts, make_documents
from tests.stack import until


def post(stack, corpus, documents, **options):
    return stack.http.post("/v1/jobs", json={"corpus": corpus, "documents": documents}, **options)


def test_a_job_gives_the_librarys_results(stack, corpus):
    assert_alike(stack.add(ARTICLES, corpus), list(Analyzer().analyze(ARTICLES)))
    assert stack.client.corpus(corpus).documents == len(ARTICLES)


def test_a_job_of_many_batches_is_paged_in_order(stack, corpus):
    documents = make_documents(900, sentences=6)
    response = post(stack, corpus, documents)
    assert response.status_code == 202
    job = stack.http.get(response.headers["location"], params={"wait": 200}).json()
    assert job.items() >= {"status": "done", "total": 900, "succeeded": 900, "failed": 0}.items()
    results = stack.client.pages(f"/v1/jobs/{job['id']}/results", Result, limit=250)
    assert [result.id for result in results] == [document["id"] for document in documents]


def test_a_bad_document_fails_alone_in_its_place(stack, corpus):
    first, last = make_documents(2)
    job = stack.client.wait(post(stack, corpus, [first, {"id": "bad", "text": 5}, None, last]).json()["id"])
    assert (job.succeeded, job.failed) == (2, 2)
    results = list(stack.client.results(job))
    assert [type(result) for result in results] == [Result, Failure, Failure, Result]
    assert (results[1].id, "documents[1]" in results[1].error, "text" in results[1].error) == ("bad", True, True)
    assert list(stack.client.failures(corpus)) == []


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({}, "documents"),
        ([], "documents"),
        ({"documents": "text"}, "documents"),
        ({"documents": []}, "documents"),
        ({"documents": [{"title": "only"}]}, "text"),
        ({"documents": [{"text": "a"}], "corpus": "a/b"}, "corpus"),
        ({"documents": [{"text": "a"}], "corpus": "x'; DROP TABLE documents; --"}, "corpus"),
        ({"documents": [{"text": "a"}], "corpus": 7}, "corpus"),
        ({"documents": [{"text": "a"}], "corpus": ""}, "corpus"),
    ],
)
def test_a_malformed_job_is_told_its_field(stack, body, named):
    response = stack.http.post("/v1/jobs", json=body)
    assert response.status_code == 422
    assert named in response.json()["detail"]


def test_json_lines_and_uploads_give_the_same_results(stack, corpus):
    expected, lines = stack.add(ARTICLES, corpus), ARTICLES_PATH.read_bytes()
    streamed = stack.http.post(
        f"/v1/jobs?corpus={corpus}", content=lines, headers={"content-type": "application/x-ndjson"}
    )
    assert list(stack.client.results(streamed.json()["id"])) == expected
    files = [("files", ("a.jsonl.gz", gzip.compress(lines))), ("files", ("b.pdf", b"%PDF-1.7\n\0\0"))]
    *results, refused = stack.client.results(stack.http.post(f"/v1/jobs?corpus={corpus}", files=files).json()["id"])
    assert (results, refused.id) == (expected, "b.pdf")
    assert stack.client.corpus(corpus).documents == len(ARTICLES)


def test_a_key_makes_a_job_safe_to_repeat(stack, corpus):
    documents, headers = make_documents(3), {"Idempotency-Key": corpus}
    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda _: post(stack, corpus, documents, headers=headers), range(8)))
    [job] = {answer.json()["id"] for answer in answers}
    stack.client.wait(job)
    assert post(stack, corpus, documents, headers=headers).json()["status"] == "done"
    assert stack.log.count(f'"jobs accepted", "jobs": ["{job}"]') == 1
    other = post(stack, corpus, documents[:2], headers=headers)
    assert (other.status_code, "Idempotency-Key" in other.json()["detail"]) == (422, True)


def test_concurrent_jobs_each_get_their_own_result(stack, corpus):
    documents = make_documents(120)

    def run(number):
        return list(stack.client.results(stack.client.submit_job([documents[number]], f"{corpus}-{number % 2}")))

    with ThreadPoolExecutor(24) as threads:
        results = list(threads.map(run, range(len(documents))))
    assert_alike([result for [result] in results], list(Analyzer().analyze(documents)))
    assert [stack.client.corpus(f"{corpus}-{half}").documents for half in (0, 1)] == [60, 60]


def test_the_newest_text_of_an_id_is_the_only_one_counted(stack, corpus):
    old, new = make_documents(40), make_documents(40, seed=1)
    renamed = [{**after, "id": before["id"]} for before, after in zip(old, new, strict=True)]
    stack.add(old + renamed[:20], corpus)
    stack.add(renamed[20:], corpus)
    stack.add(new, f"{corpus}-clean")
    assert counts(stack, corpus) == counts(stack, f"{corpus}-clean")


def test_an_unknown_job_or_route_is_a_problem(stack):
    for path in ("/v1/jobs/nothing", "/v1/jobs/nothing/results", "/v1/nothing"):
        response = stack.http.get(path)
        assert (response.status_code, response.headers["content-type"]) == (404, "application/problem+json")
        assert "nothing" in response.json()["detail"]


def test_logs_are_json_and_carry_the_job(stack, corpus):
    job = stack.client.wait(stack.client.submit_job(make_documents(1), corpus))
    lines = until(lambda: len(found := [line for line in stack.log.splitlines() if job.id in line]) > 1 and found)
    assert {json.loads(line)["service"] for line in lines} == {"gateway", "statistics"}


def test_a_job_says_what_it_added_replaced_and_left_unchanged(stack, corpus):
    def upload(rows, **params):
        table = "id,date,text\n" + "".join(f'{id},{date},"{ARTICLES[n].text}{more}"\n' for id, date, n, more in rows)
        accepted = stack.http.post("/v1/jobs", params={"corpus": corpus, **params}, files={"files": ("a.csv", table)})
        return stack.client.wait(accepted.json()["id"])

    def effects(job):
        return job.added, job.replaced, job.unchanged, job.failed

    january = upload([(1, "2026-01-05", 0, ""), (2, "أمس", 1, ""), (3, "2026-01-05", 2, "")])
    assert (effects(january), "أمس" in january.warnings[0]) == ((3, 0, 0, 0), True)
    february = [(1, "2026-02-05", 3, ""), (2, "", 1, ""), (3, "2026-01-05", 2, " تصحيح."), (4, "", 4, "")]
    job = upload(february)
    assert (effects(job), job.succeeded) == ((1, 1, 1, 1), 3)
    assert "on_conflict=replace" in next(stack.client.results(job)).error
    assert stack.client.document(corpus, "1").text == ARTICLES[0].text
    assert effects(upload(february, on_conflict="replace")) == (0, 1, 3, 0)
    assert effects(stack.client.wait(stack.client.submit_job([{"id": "1", "text": "نص آخر"}], corpus))) == (0, 1, 0, 0)
