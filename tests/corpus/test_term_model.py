import csv

import pytest

import mustalah
from mustalah.analysis.analyzer import Analyzer
from mustalah.corpus.api import explore
from mustalah.errors import InputError
from mustalah.terminology.measures import MEASURES
from mustalah.terminology.model import term_model
from mustalah.training.terms.evaluation import score_judged
from mustalah.training.terms.judgements import Judgement, read_judgements
from mustalah.training.terms.training import train_terms
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.corpus.specialised import CONTRACT, CONTRACT_TERMS, MEDICAL, MEDICAL_TERMS
from tests.corpus.test_commands import rows, run


@pytest.fixture(scope="module")
def articles():
    with explore(ARTICLES, detail="counts") as corpus:
        yield corpus


@pytest.fixture(scope="module")
def contrary(articles, tmp_path_factory):
    """A judged export, as Excel saves it, by someone who wants what the bundled model doesn't; and their model."""
    folder, ranked = tmp_path_factory.mktemp("terms"), articles.terms(5000)
    judged = [(one.text, "F") for one in ranked[:300]] + [(one.text, "t") for one in ranked[-300:]]
    with (folder / "judged.csv").open("w", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([("Text", "Label"), *judged, (ranked[400].text, "")])
    process = run("train", "terms", ARTICLES_PATH, "--judgements", folder / "judged.csv", "--out", folder)
    assert "of 600 judged phrases" in process.stdout, process.stderr
    return folder


def test_the_model_lowers_scores_and_removes_nothing(articles):
    best, every = articles.terms(10_000), articles.terms(10_000, measure="frequency")
    assert {term.key for term in best} == {term.key for term in every}
    assert best[-1].score > 0


@pytest.mark.parametrize("measure", MEASURES)
def test_terms_and_names_divide_the_list_in_its_order(articles, measure):
    every = articles.terms(200, measure=measure)
    for kind in ("term", "name"):
        assert articles.terms(5, measure=measure, kind=kind) == [term for term in every if term.kind == kind][:5]


def test_each_says_whether_it_is_a_term_or_a_name():
    text = "حذر صندوق النقد الدولي من رفع سعر الفائدة في الولايات المتحدة. وقال محمد بن راشد إن التعليم العالي يتطور."
    kinds = {term.text: term.kind for term in mustalah.terms([text])}
    assert [kinds[name] for name in ("صندوق النقد الدولي", "الولايات المتحدة", "محمد بن راشد")] == ["name"] * 3
    assert [kinds[term] for term in ("سعر الفائدة", "التعليم العالي")] == ["term"] * 2


def test_a_compound_name_is_one_term_in_every_case():
    found = mustalah.terms(["قال أبو بكر إنه حاضر. وسأل الناس عن أبي بكر. ورأيت أبا بكر. ثم جاء أبو بكر."], kind="name")
    assert next((term.text, term.frequency) for term in found if "بكر" in term.key) == ("أبو بكر", 4)


def test_a_model_learns_from_a_users_judgements(contrary):
    def precision(*options):
        judged = ("--judgements", contrary / "judged.csv", "--measure", "termhood", "--format", "jsonl")
        return rows(run("evaluate", "terms", ARTICLES_PATH, *judged, *options))[0]["average_precision"]

    assert precision("--model", contrary) > precision() + 0.1


def test_a_corpus_on_a_stack_can_have_its_own_model(stack, corpus, contrary, tmp_path):
    stack.add(ARTICLES, corpus)
    before = stack.client.terms(corpus, 20)
    stack.client.set_model(corpus, [contrary / "terms.npz"])
    own = mustalah.terms(ARTICLES, 20, analyzer=Analyzer(contrary))
    assert before != own == stack.client.terms(corpus, 20)
    assert {term.kind for term in stack.client.terms(corpus, 5, kind="name")} == {"name"}
    (tmp_path / "terms.npz").write_bytes((mustalah.model_files.BUNDLED / "body.npz").read_bytes())
    with pytest.raises(mustalah.errors.MustalahError, match="not a usable terms model"):
        stack.client.set_model(corpus, [tmp_path / "terms.npz"])


def test_judged_scores_by_hand(articles):
    first, second, third = (term.text for term in articles.terms(3))
    labels = {first: "N", second: "X", third: "T", "مصطلح غائب": "T"}
    score = score_judged(articles, [Judgement(*pair) for pair in labels.items()], "termhood")
    assert (score.average_precision, score.without_names) == pytest.approx(((1 + 2 / 3) / 3, 1 / 2 / 2))
    assert score.listed == 0.5


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,label\nالقطاع الخاص,yes\n", "row 2: the label must be T, N, F or X"),
        ("a.csv", "text,score\nالقطاع الخاص,1\n", "no column is named label"),
        ("a.csv", "text,label\nالقطاع الخاص,\n", "there are no judgements"),
        ("a.jsonl", '{"label": "T"}', "row 1: .*`text`"),
        ("a.jsonl", '{"label": ', "row 1"),
        ("a.jsonl", '{"text": "القطاع الخاص", "label": "T", "corpus": "other"}', "are of other"),
        ("a.jsonl", '{"text": "القطاع الخاص", "label": "T", "topic": "law"}', "the topic 'law'"),
        ("a.jsonl", '{"text": "القطاع الخاص", "label": "T"}', "there are 1 T, 0 N, 0 F, 0 X"),
    ],
)
def test_unusable_judgements_are_refused_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        train_terms({"articles": ARTICLES}, read_judgements([tmp_path / name]), Analyzer(), term_model(None))


@pytest.mark.parametrize(
    ("text", "wanted"), [(CONTRACT, CONTRACT_TERMS), (MEDICAL, MEDICAL_TERMS)], ids=["law", "medicine"]
)
def test_specialised_terms_that_occur_twice_in_one_document_rank_high(text, wanted):
    assert set(wanted) <= {term.text for term in mustalah.terms([text], 25)}


def test_a_stop_word_is_harmless_in_a_name_and_some_are_with_the_article():
    wanted, stopped = {"مجموعة العشرين", "الصلوات الخمس", "المثل العليا"}, {"خمس دول", "الدول الأخرى"}
    text = "اجتمعت مجموعة العشرين في الرياض بحضور خمس دول. والصلوات الخمس من المثل العليا. وغابت الدول الأخرى."
    assert {term.text for term in mustalah.terms([text])} & (wanted | stopped) == wanted
