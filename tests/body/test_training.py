import json

import pytest

from mustalah import Analyzer, Document, MustalahError
from mustalah.analysis.analyzer import default_analyzer
from mustalah.training.body.training import BodyLabels, train_body
from tests.articles import ARTICLES
from tests.body.test_finding import LEAD
from tests.commands import mustalah

NOTICE = "وهذا ما تيسر لدار الميناء جمعه من أخبار الناس."


def test_a_model_learns_a_house_s_own_boilerplate(tmp_path):
    rows = [{"id": str(n), "title": one.title, "text": f"{one.text} {NOTICE}"} for n, one in enumerate(ARTICLES)]
    labels = [
        {"id": row["id"], "boilerplate": [[row["text"].index(NOTICE), len(row["text"]), "footer"]]} for row in rows
    ]
    for name, lines in (("articles", rows), ("labels", labels)):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    done = mustalah(
        "train", "body", tmp_path / "articles.jsonl", "--labels", tmp_path / "labels.jsonl", "--out", tmp_path
    )
    assert done.returncode == 0, done.stderr
    own, text = Analyzer(tmp_path), f"{LEAD} {NOTICE}"
    assert next(own.analyze([text])).boilerplate == [(len(LEAD) + 1, len(text))]
    assert next(default_analyzer().analyze([text])).boilerplate == []
    assert own.fingerprint != default_analyzer().fingerprint


@pytest.mark.parametrize(
    ("labels", "lines", "message"),
    [
        (BodyLabels("other"), [], "has an id that is in the labels"),
        (BodyLabels("a", [(0, 4, "advert")]), [], "'advert' is no kind"),
        (BodyLabels("a", [(4, 900, "footer")]), [], "4 to 900 is not in the text of 'a'"),
        (BodyLabels("a"), ["[alone body]", "{town}"], "{town}"),
        (BodyLabels("a"), [], "no boilerplate to learn"),
    ],
)
def test_unusable_labels_and_examples_are_named(labels, lines, message):
    with pytest.raises(MustalahError, match=message):
        train_body([Document(LEAD, id="a")], [labels], lines, default_analyzer().tagger)
