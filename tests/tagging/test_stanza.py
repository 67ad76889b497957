import json
import os
import sys
from importlib.util import find_spec

import pytest

from mustalah.errors import ModelError
from mustalah.tagging import load_tagger
from mustalah.text.documents import Document
from tests.articles import ARTICLES, EXAMPLES
from tests.tagging.checks import AWKWARD, answers, check_protocol, cuts, lemma_of, mustalah

needs_model = pytest.mark.skipif(not os.environ.get("MUSTALAH_STANZA_DIR"), reason="MUSTALAH_STANZA_DIR is not set")


@pytest.fixture(scope="module")
def stanza():
    return load_tagger("stanza")


def test_a_missing_extra_names_the_fix(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(ModelError, match=r"pip install 'mustalah\[stanza\]'"):
        load_tagger("stanza")


@pytest.mark.skipif(not find_spec("stanza"), reason="Stanza is not installed")
@pytest.mark.parametrize("resources", [None, "{}", "not JSON"])
def test_a_missing_model_names_the_fix(monkeypatch, tmp_path, resources):
    if resources:
        (tmp_path / "resources.json").write_text(resources)
    monkeypatch.setenv("MUSTALAH_STANZA_DIR", str(tmp_path))
    with pytest.raises(ModelError, match=r"stanza.download\('ar', model_dir="):
        load_tagger("stanza")


@needs_model
def test_it_keeps_to_the_protocol(stanza):
    check_protocol(stanza, [*ARTICLES[:3], *map(Document, AWKWARD)])
    assert len(check_protocol(stanza, []).tags) == 0


@needs_model
def test_its_words_become_our_columns(stanza):
    text = "قدمت الحكومة قروضا للشركات، وارتفعت قيمتها بالدولار و اليورو بعد التزام البنك."
    found = cuts(stanza, text)
    wanted = ["ل|ل|شركات|", "||قيمت|ها", "ب|ال|دولار|", "و|ال|يورو|", "||التزام|"]
    assert [found[cut.replace("|", "")] for cut in wanted] == wanted
    assert lemma_of(stanza, text, "للشركات") == "شركه"


@needs_model
def test_it_mostly_agrees_with_the_fast_tagger(stanza, fast):
    assert (stanza.tag(ARTICLES[:5]).stems == fast.tag(ARTICLES[:5]).stems).mean() > 0.9
    assert stanza.version != fast.version


@needs_model
def test_answers_do_not_depend_on_neighbours(stanza):
    alone = answers(stanza.tag(ARTICLES[:1]))
    assert [column[: len(alone[0])] for column in answers(stanza.tag(ARTICLES[:3]))] == alone


@needs_model
def test_the_environment_selects_it_for_extraction():
    arguments = "extract", EXAMPLES / "article.txt", "--format", "jsonl"
    done = mustalah(*arguments, MUSTALAH_TAGGER="stanza")
    assert "القطاع الخاص" in [phrase["text"] for phrase in json.loads(done.stdout)["keyphrases"]]
    assert "stanza.download" in mustalah(*arguments, MUSTALAH_TAGGER="stanza", MUSTALAH_STANZA_DIR=str(EXAMPLES)).stderr
