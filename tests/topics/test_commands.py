import csv

import pytest

from tests.articles import ARTICLES, ARTICLES_PATH
from tests.commands import json_lines, mustalah
from tests.topics.stories import OFF_TOPIC

LABELS = {"economy": "اقتصاد", "sport": "رياضة", "religion": "دين"}
OWN = [article for article in ARTICLES if article.topic in LABELS]


def as_folders(place):
    for article in OWN:
        (place / LABELS[article.topic]).mkdir(parents=True, exist_ok=True)
        (place / LABELS[article.topic] / f"{article.id}.txt").write_text(article.text, encoding="utf-8")
    return place


def as_csv(place):
    with place.with_suffix(".csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([("Text", "Topic"), *((article.text, LABELS[article.topic]) for article in OWN)])
    return place.with_suffix(".csv")


@pytest.mark.parametrize("save", [as_folders, as_csv])
def test_training_on_a_users_own_labels(save, tmp_path):
    data, model = save(tmp_path / "data"), tmp_path / "model"
    run = mustalah("train", "topics", data, "--out", model)
    assert run.returncode == 0, run.stderr
    assert "3 topics from 9 documents" in run.stdout
    assert "Held out, at random: macro F1" in run.stdout
    results = json_lines(mustalah("extract", ARTICLES_PATH, "--model", model, "--format", "jsonl").stdout)
    found = {result["id"]: result["topics"][0]["label"] for result in results}
    assert [found[article.id] for article in OWN] == [LABELS[article.topic] for article in OWN]


def test_training_with_an_archive(tmp_path):
    run = mustalah("train", "topics", as_csv(tmp_path / "own"), "--archive", ARTICLES_PATH, "--out", tmp_path / "model")
    assert "3 topics from 9 documents" in run.stdout, run.stderr


def test_tables_show_no_topic_where_the_best_is_unlikely(tmp_path):
    (path := tmp_path / "note.txt").write_text(OFF_TOPIC["knitting"], encoding="utf-8")
    [result] = json_lines(mustalah("extract", path, "--format", "jsonl").stdout)
    rows = csv.DictReader(mustalah("extract", path, "--format", "csv").stdout.splitlines())
    assert {(row["topic"], row["topic_score"]) for row in rows} == {("", "")}
    assert result["topics"][0]["id"].startswith("medtop:")
    assert mustalah("extract", path, "--format", "table").stdout.splitlines()[0].endswith("note.txt")


def test_evaluating_prints_each_topic_and_the_confusion():
    run = mustalah("evaluate", "topics", ARTICLES_PATH, "--rename", "culture=arts")
    rows = [line.split() for line in run.stdout.splitlines()]
    assert f"accuracy {17 / 21:.4f}, 21 documents" in run.stdout
    assert ["1.000", "1.000", "1.000", "3", "sport"] in rows
    assert [*"000000003", "[1]", "arts"] in rows
    assert "The model lacks arts" in run.stdout


def test_mistakes_get_a_message(tmp_path):
    for arguments, message in [
        (("train", "topics", ARTICLES_PATH, "--out", tmp_path / "model", "--rename", "sport"), "OLD=NEW"),
        (("train", "topics", "a", "--out", tmp_path / "model", "--archive", "b", "--infer", "c"), "--archive needs"),
        (("train", "topics", tmp_path / "absent.csv", "--out", tmp_path / "model"), "absent.csv"),
        (("evaluate", "topics", ARTICLES_PATH.with_name("article.txt")), "no document has a topic"),
        (("evaluate", "topics", as_csv(tmp_path / "own")), "knows none of the documents' topics"),
    ]:
        run = mustalah(*arguments)
        assert run.returncode == 1
        assert message in run.stderr
        assert "Traceback" not in run.stderr
    assert not (tmp_path / "model").exists()
