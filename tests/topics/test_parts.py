from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.text.documents import Document
from mustalah.topics.bags import LEAD_TOKENS, OPENING, OPENING_TOKENS, PAIR, WORD, Bags, kinds, word_bags
from mustalah.topics.calibration import probability
from mustalah.topics.weights import Weights, rounded
from mustalah.training.topics.calibrating import calibrate
from mustalah.training.topics.evaluation import Confusion
from tests.topics.finding import find

WORDS = st.lists(st.sampled_from(["oil", "gas", "bank", "cup", "5"]), max_size=70)


def bags(*documents):
    bounds = np.cumsum([0, *map(len, documents)], dtype=np.int32)
    keys = np.array([key for document in documents for key in document], np.uint64)
    return Bags(bounds, keys, np.array([count for document in documents for count in document.values()], np.int32))


@given(st.lists(st.tuples(WORDS, WORDS), max_size=4), st.integers(1, 150))
def test_bags_count_what_plain_counting_does(fields, length):
    tagged = find([Document(" ".join(text), " ".join(title)) for title, text in fields]).tagged
    found = word_bags(tagged, np.full(len(fields), length))
    for (title, text), (start, end) in zip(fields, pairwise(found.bounds), strict=True):
        words = (title + text)[:length]
        expected = {
            WORD: Counter(words + words[:LEAD_TOKENS] + title[:length]),
            PAIR: Counter(pairwise(words)),
            OPENING: Counter(words[:OPENING_TOKENS]),
        }
        for kind, counts in expected.items():
            assert found.counts[start:end][kinds(found.keys[start:end]) == kind].tolist() == list(counts.values())


def test_margins_are_the_unit_vector_times_the_weights():
    weights = np.array([[1.0, -0.5], [0.002, 0.001], [-30.0, 20.0]])
    table = Weights.quantise(np.array([10, 20, 30], np.uint64), np.array([4.0, 2.0, 1.0]), weights)
    margins = table.margins(bags({10: 1, 20: 3, 99: 5}, {20: 1}, {99: 1}, {}))
    vector = np.array([4, 2 * 3**0.7])
    assert margins.evidence == pytest.approx([np.linalg.norm(vector), 2, 0, 0])
    expected = [vector / np.linalg.norm(vector) @ weights[:2], weights[1], [0, 0], [0, 0]]
    assert margins.values == pytest.approx(np.array(expected), rel=0.02)


def test_rounding_an_importance_twice_changes_nothing():
    once = rounded(np.geomspace(0.01, 100, 500))
    assert (rounded(once) == once).all()


def test_overlaps_are_jaccard_indexes():
    table = Weights.quantise(np.array([1, 2, 3], np.uint64), np.ones(3), np.array([[1.0, 0], [1, 1], [1, 0]]))
    found = table.overlaps(bags({1: 4, 2: 1, 9: 1}, {}, {2: 1})).values
    assert found == pytest.approx(np.array([[2 / 4, 1 / 3], [0, 0], [1 / 3, 1]]))


def test_calibration_recovers_the_chances_that_made_the_labels():
    random = np.random.default_rng(0)
    margins, evidence = random.normal(size=(20_000, 1)) * [1, -1], random.uniform(1, 50, 20_000)
    chances = probability(5 * margins)
    topics = (random.random(len(margins)) < chances[:, 1]).astype(int)
    calibration = calibrate(margins, evidence, topics, np.ones(len(topics)))
    assert np.abs(probability(calibration.log_odds(margins, evidence)) - chances).mean() < 0.01


def test_figures_worked_by_hand():
    confusion = Confusion(Counter({("a", "a"): 3, ("a", "b"): 1, ("b", "b"): 1, ("b", "c"): 1}))
    first = confusion.figures("a")
    assert (first.precision, first.recall, first.documents) == (1, 0.75, 4)
    assert confusion.accuracy == pytest.approx(4 / 6)
    assert confusion.macro_f1 == pytest.approx((6 / 7 + 1 / 2) / 2)
