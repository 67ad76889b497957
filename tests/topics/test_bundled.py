import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import mustalah
from mustalah.corpus.api import explore
from mustalah.text.documents import Document
from mustalah.topics.iptc import IPTC_IDS
from mustalah.topics.model import TopicModel
from mustalah_services import gateway
from tests.articles import ARTICLES
from tests.topics.finding import find, story
from tests.topics.stories import OFF_TOPIC, ON_TOPIC, WEATHER

MODEL = TopicModel.load()


def classify(documents):
    return MODEL.classify(find(documents)).decode()


def test_the_topics_are_iptcs_and_the_page_names_each():
    assert MODEL.labels == sorted({label for label, _ in ON_TOPIC})
    assert sorted(IPTC_IDS.values()) == [f"medtop:{number:02}000000" for number in range(1, 18)]
    for words in (Path(gateway.__file__).parent / "page" / "words").glob("??.js"):
        assert re.findall(r'"topic\.([\w-]+)"', words.read_text(encoding="utf-8")) == MODEL.labels


@pytest.mark.parametrize(
    ("headline", "label", "id"),
    [
        ("زلزال بقوة 6 درجات يضرب جنوب تركيا", "disaster", "medtop:03000000"),
        ("البورصة تغلق على ارتفاع", "economy", "medtop:04000000"),
        ("غارات على مواقع المسلحين", "conflict", "medtop:16000000"),
    ],
)
def test_a_bare_headline_gets_its_topic_and_code(headline, label, id):
    topic = mustalah.extract(headline).topic
    assert (topic.label, topic.id, topic.score > 0.5) == (label, id, True)


def test_articles_get_their_topic():
    for article, topics in zip(ARTICLES, classify(ARTICLES), strict=True):
        # That one is on a ceasefire, and its given topic is its section.
        wanted = "conflict" if article.id == "politics-2" else article.topic
        assert (topics[0].label, topics[0].score > 0.5) == (wanted, True), article.id


@pytest.mark.parametrize(("label", "text"), ON_TOPIC, ids=[label for label, _ in ON_TOPIC])
def test_a_headline_and_lead_are_enough(label, text):
    (topics,) = classify([story(text)])
    assert topics[0].label == label
    assert topics[0].score > 3 * topics[1].score


@pytest.mark.parametrize("kind", OFF_TOPIC)
def test_a_text_that_is_no_news_has_no_topic_but_lists_the_guesses(kind):
    result = mustalah.extract(OFF_TOPIC[kind])
    assert (result.topic, len(result.topics)) == (None, 10)


def test_a_document_without_a_topic_is_filed_under_none():
    with explore([OFF_TOPIC["note"], WEATHER]) as corpus:
        assert corpus.facets().topics == {"weather": 1}


def test_results_carry_the_topics():
    article = ARTICLES[0]
    assert mustalah.extract(article.text, article.title).topics == classify([article])[0]


def test_text_without_arabic_has_no_topic():
    texts = ["", " \n", "Oil prices rose.", "2026 ؟ 😀", "النفط"]
    assert [len(topics) for topics in classify([Document(text) for text in texts])] == [0, 0, 0, 0, 10]
    assert classify([]) == []


def test_neither_a_given_topic_nor_the_rest_of_the_batch_matters():
    assert [classify([replace(article, topic="sport")])[0] for article in ARTICLES] == classify(ARTICLES)


@given(st.sampled_from(ARTICLES), st.randoms(use_true_random=True))
def test_vowel_marks_and_tatweel_change_nothing(article, random):
    marked = "".join(c + random.choice(["", "َ", "ُ", "ِ", "ْ", "ّ", "ـ"]) if "ب" <= c <= "ه" else c for c in article.text)
    assert classify([replace(article, text=marked)]) == classify([article])


@given(st.lists(st.text("ابتلمنهوية .\n5x"), max_size=5))
def test_scores_are_ordered_chances(texts):
    for topics in classify([Document(text) for text in texts]):
        scores = [topic.score for topic in topics]
        assert scores == sorted(scores, reverse=True)
        assert all(0 <= score <= 1 for score in scores)
        assert sum(scores) < 1.005


def test_a_very_long_document_keeps_its_topic():
    article = ARTICLES[0]
    assert classify([Document(f"{article.text}\n" * 1000)])[0][0].label == article.topic


def test_classifying_imports_no_training_library():
    code = "import sys, mustalah; assert mustalah.extract('أسعار النفط').topics; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split()
    assert {"sklearn", "scipy.sparse"}.isdisjoint(loaded)
