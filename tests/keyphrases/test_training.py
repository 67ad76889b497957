import csv
import random
import shutil

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from mustalah import Analyzer
from mustalah.errors import InputError, ModelError
from mustalah.keyphrases.ranker import Ranker
from mustalah.model_files import BUNDLED, make_part, save_part
from mustalah.results import Keyphrase
from mustalah.text.documents import Document
from mustalah.training.keyphrases.evaluation import evaluate_keyphrases, score_keyphrases
from mustalah.training.keyphrases.training import base_analyzer, train_keyphrases, without_documents
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.commands import mustalah

SUBJECTS = ["الطاقة الشمسية", "كرة القدم", "التعليم العالي", "أسعار النفط", "الأمن الغذائي", "الذكاء الاصطناعي"]
PLACES = ["الميناء القديم", "الساحة الكبرى", "السوق المركزية", "الجسر الجديد", "الحديقة العامة", "المتحف الوطني"]


def archive(size, seed):
    """A newsroom with a habit of its own: it tags only where things happened, which it mentions last."""
    chooser, sentences = random.Random(seed), [s for article in ARTICLES for s in article.text.split(".")[:-1]]
    for _ in range(size):
        subject, place = chooser.choice(SUBJECTS), chooser.choice(PLACES)
        text = ". ".join([f"تحدث الخبراء عن {subject}", *chooser.sample(sentences, 4), f"وجرى ذلك في {place}."])
        yield Document(text, subject, keyphrases=[place])


def f1_at_5(documents, model):
    return evaluate_keyphrases(documents, Analyzer(model)).summary()[0][3]


def test_a_newsroom_trains_on_its_spreadsheet(tmp_path):
    with (tmp_path / "archive.csv").open("w", encoding="cp1256", newline="") as file:
        rows = [(d.title, d.text, "، ".join(d.keyphrases)) for d in archive(150, 0)]
        csv.writer(file, delimiter=";").writerows([("العنوان", "النص", "الوسوم"), *rows])
    run = mustalah("train", "keyphrases", tmp_path / "archive.csv", "--out", tmp_path / "model")
    assert run.returncode == 0, run.stderr
    assert "150 held out" in run.stdout
    assert "bundled" in run.stdout
    unseen = list(archive(60, 1))
    assert f1_at_5(unseen, tmp_path / "model") > 0.3 > 0.15 > f1_at_5(unseen, None)
    assert Analyzer(tmp_path / "model").version != Analyzer().version


def test_labels_that_teach_nothing_leave_the_bundled_model(tmp_path):
    bundled = Analyzer()
    results = bundled.analyze(ARTICLES, top=5)
    pairs = zip(ARTICLES, results, strict=True)
    echoed = [replace(article, keyphrases=[phrase.text for phrase in result.keyphrases]) for article, result in pairs]
    training = train_keyphrases([echoed], base_analyzer(tmp_path), bundled=bundled.ranker, adapt=True)
    training.ranker.save(tmp_path)
    assert training.kept_bundled
    assert list(Analyzer(tmp_path).analyze(ARTICLES)) == list(bundled.analyze(ARTICLES))


def test_documents_that_the_base_has_learnt_give_no_false_gain(tmp_path):
    """Their labels are random, so only remembering the answers could score well."""
    chooser = random.Random(0)
    words = iter({"".join(chooser.choices("بتجدرسغقمن", k=6)): None for _ in range(2000)})
    documents = []
    for _ in range(40):
        names = [f"شركة {next(words)}" for _ in range(20)]
        documents.append(Document("، ".join(names), keyphrases=chooser.sample(names, 2)))
    base = train_keyphrases([documents], base_analyzer(tmp_path)).ranker
    again = train_keyphrases([documents], base_analyzer(tmp_path), bundled=base, adapt=True)
    assert again.held_out.summary()[0][2] < 0.5
    assert len(base.memory.documents) == 40
    assert not len(without_documents(base, documents, base_analyzer(tmp_path)).memory.phrases.keys)


@pytest.mark.parametrize("classifier", ["network", "logistic", "lda", "svm"])
def test_each_classifier_learns_from_nothing(classifier, tmp_path):
    train_keyphrases([list(archive(60, 0))], base_analyzer(tmp_path), classifier).ranker.save(tmp_path)
    assert f1_at_5(list(archive(40, 1)), tmp_path) > 0.3


def test_the_statistical_ranking_needs_no_labels_to_work(tmp_path):
    train_keyphrases([list(archive(10, 0))], base_analyzer(tmp_path), "statistical").ranker.save(tmp_path)
    assert len(Ranker.load(tmp_path).reranker.features) == 5
    assert f1_at_5(ARTICLES, tmp_path) > 0.2


def test_every_part_can_come_from_a_users_own_text(tmp_path):
    path, model = tmp_path / "archive.jsonl", tmp_path / "model"
    path.write_bytes(msgspec.json.Encoder().encode_lines(list(archive(220, 0))))
    for part in ("background", "keyphrases"):
        run = mustalah("train", part, path, "--out", model)
        assert run.returncode == 0, run.stderr
    assert Ranker.load(model).background.documents == 220
    assert f1_at_5(list(archive(40, 1)), model) > 0.3
    shutil.copy(BUNDLED / "background.npz", model)
    with pytest.raises(ModelError, match="has changed"):
        Ranker.load(model)


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ([replace(article, keyphrases=[]) for article in ARTICLES], "no document has labels"),
        ([replace(article, keyphrases=["غابات الأمازون"]) for article in ARTICLES], "none of the given keyphrases"),
        ([Document("لبنان", keyphrases=["لبنان"])] * 12, "one class"),
        (ARTICLES[:3], "at least 10"),
    ],
)
def test_data_that_cannot_train_gets_a_reason(documents, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        train_keyphrases([documents], base_analyzer(tmp_path))


def test_a_model_is_never_a_pickle_or_of_a_later_format(tmp_path):
    np.savez(tmp_path / "keyphrases.npz", header=np.array([{}], object))
    with pytest.raises(ModelError, match="damaged"):
        Ranker.load(tmp_path)
    save_part(tmp_path, "keyphrases", make_part({}), 99)
    with pytest.raises(ModelError, match="format 99"):
        Ranker.load(tmp_path)


def test_precision_recall_and_f1_by_hand():
    found = [Keyphrase(key, key, 0.5, [], []) for key in "abcdefg"]
    marks = score_keyphrases([[["a"], ["x", "g"], ["z"], ["y"]], []], [found, found])
    assert marks.summary() == [(5, 1 / 5, 1 / 4, pytest.approx(2 / 9)), (10, 2 / 10, 2 / 4, pytest.approx(4 / 14))]


def test_evaluate_prints_both_cuts():
    lines = mustalah("evaluate", "keyphrases", ARTICLES_PATH).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["top", "5", "10", str(len(ARTICLES))]
