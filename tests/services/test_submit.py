"""`mustalah submit` says what became of the documents, and loses none to a repeated id."""

import csv
import json

import pytest

from tests.articles import ARTICLES


def write_export(path, articles):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(
            [("id", "title", "text"), *((n, a.title, a.text) for n, a in enumerate(articles, 1))]
        )
    return path


@pytest.mark.parametrize("wait", [(), ("--wait",)], ids=["jobs", "results"])
def test_two_files_that_share_ids_are_not_passed_off_as_stored(stack, corpus, tmp_path, wait):
    january, february = (
        write_export(tmp_path / "jan.csv", ARTICLES[:2]),
        write_export(tmp_path / "feb.csv", ARTICLES[5:7]),
    )

    def submit(*arguments):
        run = stack.run("submit", *arguments, "--corpus", corpus, "--format", "jsonl", *wait)
        return run, stack.client.document(corpus, "1").title

    run, title = submit(january, february)
    assert (run.returncode, title) == (1, ARTICLES[0].title)
    assert run.stderr.count("another article has the id") == 2
    assert run.stderr.endswith("2 added, 0 replaced, 0 unchanged, 2 failed\n")
    printed = [json.loads(line) for line in run.stdout.splitlines()]
    assert [one.get("failed", "error" in one) for one in printed] == ([False, False, True, True] if wait else [2])

    run, title = submit(january)
    assert (run.returncode, run.stderr.splitlines()[-1]) == (0, "0 added, 0 replaced, 2 unchanged, 0 failed")
    run, title = submit(february, "--replace")
    assert (run.returncode, run.stderr.splitlines()[-1]) == (0, "0 added, 2 replaced, 0 unchanged, 0 failed")
    assert title == ARTICLES[5].title


def test_no_wait_claims_only_that_the_documents_were_accepted(stack, corpus, tmp_path):
    run = stack.run("submit", write_export(tmp_path / "jan.csv", ARTICLES[:2]), "--corpus", corpus, "--no-wait")
    assert (run.returncode, run.stderr) == (0, "Accepted: 2\n")
    assert stack.client.wait(run.stdout.splitlines()[1].split()[0]).added == 2


def test_the_client_replaces_unless_told_to_fail(stack, corpus):
    first, second, third = ([{"id": "1", "title": one.title, "text": one.text}] for one in ARTICLES[:15:5])
    stack.add(first, corpus)
    assert stack.client.wait(stack.client.submit_job(second, corpus, on_conflict="fail")).failed == 1
    assert stack.client.wait(stack.client.submit(third, corpus)[0]).replaced == 1
