import json
import subprocess

import pytest

import mustalah
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.stack import MUSTALAH


def run(*arguments):
    return subprocess.run([*MUSTALAH, *map(str, arguments)], capture_output=True, text=True)


def rows(process):
    assert process.returncode == 0, process.stderr
    return [json.loads(line) for line in process.stdout.splitlines()]


def test_terms_agree_with_python_and_obey_a_stop_list(tmp_path):
    expected = [term.text for term in mustalah.terms(ARTICLES, 6, topic="economy", measure="llr")]
    (tmp_path / "stop.txt").write_text(f"[economy]\n{expected[0]}\n")
    options = ("--topic", "economy", "--measure", "llr", "--stop-list", tmp_path / "stop.txt", "--format", "jsonl")
    found = [term["text"] for term in rows(run("terms", ARTICLES_PATH, "--top", 3, *options))]
    assert found == [text for text in expected if expected[0] not in text][:3]


def test_a_bad_row_is_reported_and_the_rest_are_counted(tmp_path):
    (tmp_path / "news.jsonl").write_text('{"text": "تراجع نمو القطاع الخاص"}\n{"text": \n')
    process = run("terms", tmp_path / "news.jsonl")
    assert (process.returncode, "news.jsonl" in process.stderr) == (1, True)
    assert process.stdout.split()[:4] == ["score", "frequency", "documents", "kind"]
    assert "القطاع الخاص" in process.stdout


@pytest.mark.parametrize(
    ("arguments", "message"), [(("terms", "--measure", "best"), "c-value"), (("trends", "--window", "soon"), "24h")]
)
def test_a_mistake_gets_a_message(arguments, message):
    process = run(*arguments, ARTICLES_PATH)
    assert process.returncode
    assert message in process.stderr
    assert "Traceback" not in process.stderr


def test_trends_and_concordance():
    [trend] = rows(run("trends", ARTICLES_PATH, "--window", "7d", "--top", 1, "--format", "jsonl"))
    lines = rows(run("concordance", trend["text"], ARTICLES_PATH, "--format", "jsonl"))
    assert len(lines) == trend["frequency"] == trend["series"][-1]["frequency"]


def test_evaluation_is_the_share_of_the_top_terms_that_are_listed(tmp_path):
    best = mustalah.terms(ARTICLES, 200, measure="frequency")
    # Ten of the top 25 and one more at rank 100, as their keys: an entry needs no article.
    (tmp_path / "list.txt").write_text("\n".join(term.key for term in [*best[:10], best[99]]))
    options = ("--reference", tmp_path / "list.txt", "--measure", "frequency", "--format", "jsonl")
    with_list, without = rows(run("evaluate", "terms", ARTICLES_PATH, *options))
    assert with_list["precision"] == pytest.approx({"25": 10 / 25, "50": 10 / 50, "100": 11 / 100, "200": 11 / 200})
    assert (with_list["stop_list"], without["stop_list"]) == (True, False)
