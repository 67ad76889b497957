"""`mustalah export`, and reading it back."""

import gzip
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from mustalah import Document, read_documents
from tests.archive.rows import as_results
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.commands import json_lines, mustalah

ODD = [
    Document("=سطر\r\nثان\u2028 😀\0 " + ARTICLES[0].text, id="007", metadata={"title": 1, "وسوم": [{"a": None}, 1.5]}),
    Document(
        "", "عنوان وحده", "a/b:2", datetime(2026, 11, 18, 1, 2, 3, 456789, UTC), "وكالة", "https://example.org/?a"
    ),
]
# A stack keeps a document's topic, and not its keyphrases.
DOCUMENTS = [replace(one, topic=one.topic * (n % 2), keyphrases=[]) for n, one in enumerate([*ARTICLES[:6], *ODD])]


@pytest.fixture(scope="module")
def results(stack):
    return stack.add(DOCUMENTS, "exported")


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_an_export_has_the_results_and_reads_back_as_what_was_submitted(
    stack, results, suffix, corpus, tmp_path, request
):
    pa = suffix == "parquet" and request.getfixturevalue("pa")
    path = tmp_path / f"أرشيف.{suffix}"
    stack.run("export", "--corpus", "exported", "--out", path).check_returncode()
    rows = pa.parquet.read_table(path).to_pylist() if pa else json_lines(path.read_text("utf-8"))
    assert as_results(rows) == results
    stored = [stack.client.document("exported", one.id) for one in DOCUMENTS]
    assert [(row["topic"] or "", row["story"]) for row in rows] == [(one.topic, one.story) for one in stored]

    assert list(read_documents(path)) == DOCUMENTS
    assert f"{len(DOCUMENTS)} unchanged" in stack.run("submit", path, "--corpus", "exported").stderr
    stack.run("submit", path, "--corpus", corpus).check_returncode()
    (copy := tmp_path / "copy.jsonl.gz").write_bytes(stack.http.get(f"/v1/corpora/{corpus}/export").content)
    assert list(read_documents(copy)) == DOCUMENTS


def test_parquet_goes_through_a_pipe(stack, results, pa):
    options = ("--url", stack.url, "--corpus", "exported", "--format", "parquet")
    data = mustalah("export", *options, encoding=None).stdout
    assert pa.parquet.read_table(pa.BufferReader(data))["id"].to_pylist() == [one.id for one in DOCUMENTS]
    empty = mustalah("export", *options, "--source", "none", encoding=None).stdout
    assert pa.parquet.read_table(pa.BufferReader(empty)).num_rows == 0


def test_an_export_takes_the_filters_of_a_question_and_files_too(stack, results, tmp_path):
    found = gzip.decompress(stack.http.get("/v1/corpora/exported/export", params={"q": '"عنوان وحده"'}).content)
    assert [row["id"] for row in json_lines(found.decode())] == ["a/b:2"]
    mustalah("export", ARTICLES_PATH, "--topic", "sport", "--out", path := tmp_path / "sport.jsonl")
    assert list(read_documents(path)) == [one for one in ARTICLES if one.topic == "sport"] != []


def test_a_refused_export_leaves_no_file(stack, results, tmp_path):
    (path := tmp_path / "kept.jsonl").write_text("yesterday's")
    for wrong, cause in (
        (("--corpus", "absent"), "no corpus"),
        (("--corpus", "exported", "--since", "x"), "not a date"),
    ):
        done = stack.run("export", *wrong, "--out", path)
        assert (done.returncode, cause in done.stderr, path.read_text()) == (1, True, "yesterday's")
    assert [*tmp_path.iterdir(), *(stack.data / "scratch").glob("export-*")] == [path]
