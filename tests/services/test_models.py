"""A corpus moved to another model or tagger, through real workers."""

import os

import pytest

from mustalah import Analyzer
from mustalah.training.keyphrases.training import base_analyzer, train_keyphrases
from tests.articles import ARTICLES
from tests.stack import Stack, until

SAMPLE = ARTICLES[:4]


def test_workers_load_a_trained_model_and_reindexing_applies_it(tmp_path):
    model = tmp_path / "model"
    train_keyphrases([ARTICLES], base_analyzer(model), "logistic").ranker.save(model)
    with Stack(tmp_path) as stack:
        assert stack.add(SAMPLE, "news") == list(Analyzer().analyze(SAMPLE))
    expected = list(Analyzer(model).analyze(SAMPLE))
    with Stack(tmp_path, model=model) as stack:
        assert stack.client.extract(SAMPLE[0]) == expected[0]
        assert stack.run("reindex", "news").returncode == 0
        assert [stack.client.document("news", article.id).result for article in SAMPLE] == expected


@pytest.mark.skipif(not os.environ.get("MUSTALAH_STANZA_DIR"), reason="MUSTALAH_STANZA_DIR is not set")
def test_a_corpus_moves_to_stanza(tmp_path):
    with Stack(tmp_path) as stack:
        stack.add(SAMPLE, "news")
    stanza = Analyzer(tagger="stanza")
    with Stack(tmp_path, tagger="stanza", stanza_dir=os.environ["MUSTALAH_STANZA_DIR"]) as stack:
        until(lambda: stack.client.corpus("news").fingerprint == stanza.fingerprint)
        until(lambda: not stack.client.corpus("news").stale)
        corpus = stack.client.corpus("news")
        assert (corpus.documents, corpus.fingerprint) == (len(SAMPLE), stanza.fingerprint)
        assert stack.add(SAMPLE[:1], "news") == list(stanza.analyze(SAMPLE[:1]))
