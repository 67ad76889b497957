"""Every measure against values worked out by hand."""

from math import log, log2, sqrt
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from mustalah.answers import Measure
from mustalah.corpus.api import explore, terms
from mustalah.errors import InputError
from mustalah.terminology.association import log_likelihood
from mustalah.terminology.measures import MEASURES
from mustalah.text.documents import Document
from tests.corpus.building import RULES

# 30 words. As phrases: البنك المركزي 5 times, of them 2 after رئيس and 1 after محافظ; القطاع الخاص 3; القطاع العام 1.
# As words: بنك 6, مركزي 5, قطاع 4, خاص 3, رئيس 2.
DOCUMENTS = [
    Document("قال رئيس البنك المركزي. قال رئيس البنك المركزي. البنك المركزي", topic="economy"),
    Document("قال محافظ البنك المركزي. البنك المركزي. تراجع البنك. القطاع الخاص", topic="economy"),
    Document("القطاع الخاص. ارتفع القطاع الخاص. القطاع العام", topic="politics"),
    Document("قال. قال. قال", topic="politics"),
]
BANK, SECTOR, HEAD = "البنك المركزي", "القطاع الخاص", "رئيس البنك المركزي"


@pytest.fixture(scope="module")
def scores():
    with explore(DOCUMENTS, RULES) as corpus:
        assert corpus.store.corpus(corpus.corpus).words == 30
        yield lambda measure, **options: {term.text: term.score for term in corpus.terms(measure=measure, **options)}


def g_squared(*cells):
    return 2 * sum(seen * log(seen / expected) for seen, expected in cells)


@pytest.mark.parametrize(
    ("measure", "term", "expected"),
    [
        ("frequency", BANK, 5),
        ("frequency", HEAD, 2),
        ("c-value", BANK, 1 * (5 - (2 + 1) / 2)),
        ("c-value", HEAD, log2(3) * 2),
        ("c-value", "رئيس البنك", 0),
        ("c-value", SECTOR, 3),
        ("pmi", BANK, log2(5 * 30 / (6 * 5))),
        ("pmi", SECTOR, log2(3 * 30 / (4 * 3))),
        ("pmi", HEAD, log2(2 * 30 / (2 * 5))),
        ("t-score", BANK, (5 - 6 * 5 / 30) / sqrt(5)),
        ("dice", BANK, 2 * 5 / (6 + 5)),
        ("dice", SECTOR, 2 * 3 / (4 + 3)),
        ("llr", BANK, g_squared((5, 1), (1, 5), (24, 20))),
        ("llr", SECTOR, g_squared((3, 0.4), (1, 3.6), (26, 23.4))),
    ],
)
def test_by_hand(scores, measure, term, expected):
    assert scores(measure)[term] == pytest.approx(expected, abs=1e-6)


def test_hybrid_merges_the_two_lists_by_rank(scores):
    # By LLR, the bigrams that nothing contains. By C-value (3.5, 3.17, 1.58, 0, 0), the rest.
    by_llr = {SECTOR: 2 / 2, "القطاع العام": 1 / 2}
    by_c_value = {BANK: 5 / 5, HEAD: 4 / 5, "محافظ البنك المركزي": 3 / 5, "رئيس البنك": 2 / 5, "محافظ البنك": 2 / 5}
    assert scores("hybrid") == pytest.approx(by_llr | by_c_value)


def test_keyness_of_a_topic_is_against_the_other_documents(scores):
    found = scores("keyness", topic="economy")
    assert found[BANK] == pytest.approx(g_squared((2, 1), (2, 1)), abs=1e-6)
    assert found[SECTOR] == 0


def test_keyness_against_other_documents():
    reference = [SECTOR, f"قال {SECTOR}", f"ارتفع {SECTOR}", "قال"]
    found = {t.text: t.score for t in terms(DOCUMENTS, measure="keyness", against=reference, analyzer=RULES)}
    assert found[BANK] == pytest.approx(g_squared((2, 1), (2, 3), (4, 3)), abs=1e-6)
    assert found[SECTOR] == 0


def test_keyness_of_a_whole_corpus_is_against_the_background():
    documents = [f"{verb} {SECTOR}. {verb} طقطق الزمزم" for verb in ("قال", "ارتفع", "تراجع")]
    assert [term.text for term in terms(documents, measure="keyness", analyzer=RULES)] == ["طقطق الزمزم", SECTOR]


def test_single_words_count_one_longer_for_c_value(scores):
    found = scores("c-value", single_words=True)
    assert found["القطاع"] == pytest.approx(log2(2) * (4 - (3 + 1) / 2))
    assert found[SECTOR] == pytest.approx(log2(3) * 3)
    with pytest.raises(InputError, match="can't rank single words"):
        scores("llr", single_words=True)


@given(st.lists(st.integers(1, 10**8), min_size=4, max_size=4))
def test_llr_agrees_with_scipy_where_words_attract(cells):
    a, b, c, d = cells
    expected = chi2_contingency([[a, b], [c, d]], correction=False, lambda_="log-likelihood").statistic
    [found] = log_likelihood(np.array([a]), np.array([a + b]), np.array([a + c]), sum(cells))
    assert found == pytest.approx(expected if a * d > b * c else 0, rel=1e-6, abs=1e-5)


def test_an_unknown_measure_lists_the_valid_ones(scores):
    assert set(get_args(Measure)) == set(MEASURES)
    with pytest.raises(InputError, match=r"termhood, c-value, llr, hybrid, pmi, t-score, dice, frequency, keyness"):
        scores("best")
