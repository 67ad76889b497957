import csv
import shutil
from datetime import timedelta

import msgspec
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from mustalah import Analyzer, Document
from mustalah.errors import InputError, ModelError
from mustalah.model_files import load_part, make_part, save_part
from mustalah.training.tags.evaluation import TagScores, evaluate_tags
from mustalah.training.tags.training import train_tags
from mustalah.training.tags.vocabulary import learn_vocabulary
from mustalah.vocabulary.entries import Entry
from mustalah.vocabulary.names import EntryIndex, checked, name_key
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.commands import json_lines, mustalah
from tests.tags.archive import VOCABULARY_PATH, archive, story


def groups(tag_lists):
    return [entry.names for entry in checked(learn_vocabulary(tag_lists)) if entry.label != "سياسة"]


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("ترامب", "ترمب"),
        ("الولايات المتحدة الأميركية", "الولايات المتحدة الأمريكية"),
        ("عبد الله الثاني", "عبدالله الثاني"),
        ("خان يونس", "خانيونس"),
        ("الأونروا", "أونروا"),
        ("الألعاب", "ألعاب"),
        ("اللاجئون السوريون", "اللاجئين السوريين"),
    ],
)
def test_spellings_of_one_tag_are_merged_under_the_commonest(usual, other):
    assert groups([[other, "سياسة"], [usual, "سياسة"], [usual]]) == [[usual, other]]


@pytest.mark.parametrize(
    "tag_lists",
    [
        [["مصر", "سياسة"], ["مصير", "سياسة"]],
        [["الأسير محمد", "سياسة"], ["الأسير محمود", "سياسة"]],
        [["وزارة الخارجية", "سياسة"], ["وزيرة الخارجية", "سياسة"]],
        [["غينيا", "سياسة"], ["غانا", "سياسة"]],
        [["سلمان", "سليمان", "سياسة"]],
        [["ماكرون", "سياسة"], ["مكرون"]],
    ],
)
def test_tags_that_only_look_alike_stay_apart(tag_lists):
    assert [len(names) for names in groups(tag_lists)] == [1, 1]


@given(st.lists(st.lists(st.text("األمنيةه ـ-", min_size=1, max_size=6), min_size=1, max_size=3), max_size=8))
@example([["ألمانيا"], ["المانيا"]])
def test_a_learnt_vocabulary_could_be_imported_and_has_every_tag(tag_lists):
    entries = learn_vocabulary([*tag_lists, ["مصر"]])
    assert checked(entries) == entries
    directory = EntryIndex(entries)
    assert all(directory.entry(name) for names in tag_lists for name in names if name_key(name))


def test_ids_survive_a_growing_archive_and_one_that_forgets():
    old = [["ترمب", "سياسة"], ["مصر"]]
    new = [["لبنان"], *[["ترامب", "سياسة"]] * 3]
    first, grown = learn_vocabulary(old), learn_vocabulary(old + new)
    ids = {entry.label: entry.id for entry in first}
    assert {entry.label: entry.id for entry in grown}.items() >= {"ترامب": ids["ترمب"], "مصر": ids["مصر"]}.items()
    assert learn_vocabulary(new, earlier=grown)[0] == Entry(ids["ترمب"], "ترامب")


def test_an_id_never_passes_to_another_tag():
    [egypt] = learn_vocabulary([["مصر"]])
    assert learn_vocabulary([["مصر"]], earlier=[Entry(egypt.id, "لبنان")])[0].id != egypt.id


def test_training_beats_matching_and_its_scores_are_chances(tag_model):
    later, trained = archive(150, seed=1), Analyzer(tag_model)
    scores, matched = (evaluate_tags(later, one) for one in (trained, Analyzer(vocabulary=trained.assigner.entries)))
    assert scores.by_cut()[0][3] > matched.by_cut()[0][3] + 0.2
    for _, _, mean_score, precision, _ in scores.by_threshold():
        assert mean_score == pytest.approx(precision, abs=0.1)


def test_a_large_archive_trains_a_network_even_without_dates_or_titles():
    documents = [replace(one, published=None, title="") for one in archive(1800)]
    documents.sort(key=lambda one: one.keyphrases)
    trained = train_tags(documents)
    assert len(trained.model.classifier.network.weights) == 2
    assert trained.held_out.by_cut()[0][2] > 0.9


def test_one_article_from_years_later_doesnt_unsettle_a_model(tmp_path):
    documents = archive(300)
    documents[1].published += timedelta(days=3000)
    train_tags(documents).model.save(tmp_path)
    for _, _, mean_score, precision, _ in evaluate_tags(archive(150, seed=1), Analyzer(tmp_path)).by_threshold():
        assert mean_score == pytest.approx(precision, abs=0.1)


def test_marks_are_means_over_documents_and_count_every_given_tag():
    scores = TagScores([2, 4], [[(0.9, True), (0.6, False), (0.1, True)], [(0.3, True)]])
    assert scores.by_cut()[1] == pytest.approx((5, 0.3, 0.625, (4 / 7 + 2 / 9) / 2))
    assert scores.by_threshold()[1] == pytest.approx((0.5, 1, 0.75, 0.5, 1 / 6))


def test_a_given_vocabulary_is_kept_to_and_its_ids_serve_as_tags(tmp_path):
    vocabulary = [
        Entry("unused", "الزراعة"),
        Entry("7", "رياضة", ["ملف الرياضة"]),
        Entry("8", "علوم"),
        Entry("9", "بيروت"),
    ]
    documents = [
        replace(one, keyphrases=[{"ملف العلوم": "8"}.get(tag, tag) for tag in one.keyphrases]) for one in archive(400)
    ]
    trained = train_tags(documents, vocabulary=vocabulary)
    trained.model.save(tmp_path)
    results = Analyzer(tmp_path).analyze([story("كرة السلة", "دمشق", -1), story("تغير المناخ", "دمشق", -2)])
    assert [result.tags[0].id for result in results] == ["7", "8"]
    assert sorted(entry.id for entry in trained.model.entries) == ["7", "8", "9", "unused"]
    assert trained.unknown.most_common(1)[0][0] == "ملف الاقتصاد"


@pytest.mark.parametrize("documents", [ARTICLES[:1], ARTICLES, [Document(f"{n}", keyphrases=["أ"]) for n in range(30)]])
def test_too_small_an_archive_leaves_a_vocabulary_that_matches(documents, tmp_path):
    trained = train_tags(documents)
    trained.model.save(tmp_path)
    [result] = Analyzer(tmp_path).analyze([f"تحدثنا عن {documents[0].keyphrases[0]}"])
    assert trained.model.classifier is None
    assert {tag.label for tag in result.tags} <= {documents[0].keyphrases[0]}


def test_a_later_copy_of_a_text_replaces_its_tags():
    trained = train_tags([ARTICLES[0], replace(ARTICLES[0], keyphrases=["الكهرباء"])])
    assert [entry.label for entry in trained.model.entries] == ["الكهرباء"]


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([Document("نص")], {}, "no document has tags"),
        ([Document("نص", keyphrases=["؟"])], {}, "no tag with a letter"),
        (ARTICLES, {"min_articles": 50}, "on 50 or more documents"),
        (ARTICLES, {"vocabulary": [Entry("1", "الزراعة")]}, "none of the documents' tags"),
    ],
)
def test_unusable_training_data_is_explained(documents, options, message):
    with pytest.raises(InputError, match=message):
        train_tags(documents, **options)


def test_a_damaged_or_newer_model_is_refused(tag_model, tmp_path):
    part = load_part(tag_model, "tags", 1)
    save_part(
        tmp_path,
        "tags",
        make_part(part.arrays | {"carried.columns": part.arrays["carried.columns"] + np.int32(999)}),
        1,
    )
    with pytest.raises(ModelError, match=r"tags\.npz is damaged"):
        list(Analyzer(tmp_path).analyze(ARTICLES))
    save_part(tmp_path, "tags", part, 2)
    with pytest.raises(ModelError, match="has format 2"):
        list(Analyzer(tmp_path).analyze(ARTICLES))


def test_a_newsroom_trains_evaluates_extracts_and_exports(tag_model, tmp_path):
    with (tmp_path / "archive.csv").open("w", encoding="cp1256", newline="") as file:
        rows = [(one.title, one.text, "، ".join(one.keyphrases)) for one in archive(200, seed=2)]
        csv.writer(file, delimiter=";").writerows([("العنوان", "النص", "الوسوم"), *rows])
    (tmp_path / "later.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(archive(20, seed=4)))
    model = shutil.copytree(tag_model, tmp_path / "model")

    trained = mustalah("train", "tags", tmp_path / "archive.csv", "--out", model)
    assert "from 200 documents" in trained.stdout, trained.stderr
    assert "20 documents" in mustalah("evaluate", "tags", tmp_path / "later.jsonl", "--model", model).stdout
    results = json_lines(mustalah("extract", tmp_path / "later.jsonl", "--model", model, "--format", "jsonl").stdout)
    for document, result in zip(archive(20, seed=4), results, strict=True):
        assert document.keyphrases[0] in [tag["label"] for tag in result["tags"][:3]]

    (tmp_path / "tags.csv").write_text(mustalah("vocabulary", "export", "--model", model).stdout, encoding="utf-8")
    before, after = Analyzer(tag_model).assigner.entries, Analyzer(vocabulary=tmp_path / "tags.csv").assigner.entries
    assert {entry.id: entry.label for entry in after} == {entry.id: entry.label for entry in before}


def test_the_command_line_matches_a_vocabulary_and_explains_mistakes(tmp_path):
    run = mustalah("extract", ARTICLES_PATH, "--vocabulary", VOCABULARY_PATH, "--format", "jsonl")
    assert json_lines(run.stdout)[0]["tags"][0]["id"] == "energy"
    (tmp_path / "bad.csv").write_text("id,label\n1,مصر\n1,لبنان\n", encoding="utf-8")
    for arguments, message in (
        (("extract", ARTICLES_PATH, "--vocabulary", tmp_path / "bad.csv"), "bad.csv: row 2 and row 3 have the same id"),
        (("evaluate", "tags", ARTICLES_PATH), "no tags to evaluate"),
        (("train", "tags", "--out", tmp_path / "model"), "give the tagged documents"),
    ):
        run = mustalah(*arguments)
        assert run.returncode != 0
        assert message in run.stderr
        assert "Traceback" not in run.stderr
