import random
from statistics import mean

import pytest
from msgspec.structs import replace

from mustalah.errors import InputError, ModelError
from mustalah.model_files import load_part, save_part
from mustalah.text.documents import Document
from mustalah.topics.model import CLASSIFIERS, TopicModel
from mustalah.training.topics.trainer import train, train_with_archive
from tests.articles import ARTICLES
from tests.topics.finding import find, story
from tests.topics.stories import OFF_TOPIC, WEATHER


def made_up(topic, count, source="", label=None):
    """Stories made of snatches of a topic's example articles."""
    words = " ".join(article.text for article in ARTICLES if article.topic == topic).split()
    chance = random.Random(topic + source)
    starts = (chance.sample(range(len(words) - 8), 5) for _ in range(count))
    texts = (". ".join(" ".join(words[at : at + 8]) for at in picked) for picked in starts)
    return [Document(text, topic=label or topic, source=source) for text in texts]


def best(model, documents):
    return [topics[0] for topics in model.classify(find(documents)).decode()]


THREE = (
    made_up("economy", 10, label="اقتصاد") + made_up("sport", 10, label="رياضة") + made_up("health", 10, label="صحة")
)
NEW = made_up("economy", 3, "new", "اقتصاد") + made_up("sport", 3, "new", "رياضة") + made_up("health", 3, "new", "صحة")


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_thirty_documents_make_a_model_that_survives_saving(classifier, tmp_path):
    training = train(THREE, find, classifier)
    training.model.save(tmp_path)
    model = TopicModel.load(tmp_path)
    assert (training.held_out.documents, training.by_outlet) == (30, False)
    assert training.held_out.accuracy > 0.9
    assert model.version == training.model.version == train(THREE, find, classifier).model.version
    assert best(model, NEW) == best(training.model, NEW)
    assert [topic.label for topic in best(model, NEW)] == [one.topic for one in NEW]
    assert mean(topic.score for topic in best(model, NEW)) > 0.6
    assert best(model, [story(OFF_TOPIC["knitting"])])[0].score < 0.5


def test_an_archive_teaches_words_that_no_labelled_document_has():
    rare = {"economy": "السمسرة", "sport": "التزلج", "health": "الجذام"}
    # Its sections aren't the topics, and half of it has none.
    archive = [
        replace(one, text=f"{word}. {one.text}", topic="محليات" * (number % 2))
        for topic, word in rare.items()
        for number, one in enumerate(made_up(topic, 20, "archive"))
    ]
    training = train_with_archive([*THREE, THREE[0], Document("بلا موضوع")], archive, find)
    assert (training.documents, training.passed_over, training.held_out.documents) == (30, 2, 30)
    topics = best(training.model, [*map(Document, rare.values()), *NEW])
    assert [topic.label for topic in topics] == ["اقتصاد", "رياضة", "صحة", *(one.topic for one in NEW)]
    assert {topic.id for topic in topics} == {None}
    with pytest.raises(InputError, match="has a topic"):
        train_with_archive([Document("بلا موضوع")], archive, find)


def test_labels_that_mean_nothing_get_a_low_held_out_score_and_no_confidence():
    chance = random.Random(0)
    documents = [replace(document, topic=chance.choice("abc")) for document in made_up("sport", 150)]
    training = train(documents + documents, find)
    assert training.passed_over == 150
    assert training.held_out.accuracy < 0.5
    assert max(topic.score for topic in best(training.model, made_up("sport", 20, "new"))) < 0.6


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_the_least_that_can_be_learned_from(classifier):
    documents = made_up("economy", 2) + made_up("sport", 2) + made_up("health", 1)
    training = train([*documents, Document("نص بلا موضوع"), Document("No Arabic", topic="culture")], find, classifier)
    assert (training.model.labels, training.passed_over) == (["economy", "health", "sport"], 2)
    assert [topic.label for topic in best(training.model, documents)] == [one.topic for one in documents]


def test_outlets_are_held_out_whole_if_they_share_topics():
    shared = [one for source in "abc" for topic in ("economy", "sport") for one in made_up(topic, 50, source)]
    assert train(shared, find).by_outlet
    one_each = [one for topic in ("economy", "sport", "health") for one in made_up(topic, 100, topic)]
    training = train(one_each, find)
    assert not training.by_outlet
    assert training.held_out.accuracy > 0.9


def test_a_topic_is_inferred_at_outlets_without_its_section():
    documents = [one for topic in ("health", "technology", "sport") for one in made_up(topic, 15, "a")]
    documents += made_up("health", 90, "b", "technology") + made_up("technology", 30, "b") + made_up("sport", 30, "b")
    health, technology = made_up("health", 10, "new"), made_up("technology", 10, "new")
    assert "technology" in {topic.label for topic in best(train(documents, find).model, health)}
    found = best(train(documents, find, infer=["health"]).model, health + technology)
    assert [topic.label for topic in found] == ["health"] * 10 + ["technology"] * 10


def test_off_topic_themes_lower_scores_unless_a_story_is_an_exception():
    weather = [story(WEATHER)]
    documents = THREE + [story(f"{WEATHER} {number}", "اقتصاد") for number in range(5)]
    theme = "طقس الأرصاد أمطار الرياح الحرارة الضباب غيوم"
    assert best(train(documents, find).model, weather)[0].score > 0.5
    model = train(documents, find, off_topic=[theme]).model
    assert best(model, weather)[0].score < 0.5
    assert all(topic.score > 0.5 for topic in best(model, NEW))
    assert best(train(documents, find, off_topic=[theme, "- العاصمة دائرة"]).model, weather)[0].score > 0.5


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "no documents"),
        ([Document("نص"), Document("نص آخر")], {}, "none of the 2 documents has a topic"),
        (made_up("sport", 5), {}, "at least two topics"),
        (made_up("sport", 5) + made_up("health", 1), {}, "too few documents"),
        ([Document("oil", topic="a"), Document("cup", topic="b")], {}, "any Arabic"),
        ([Document(f"نص {number}", topic=str(number)) for number in range(201)], {}, "the limit is 200"),
        (THREE, {"classifier": "forest"}, "choose linear, tov-jaccard, tov-tfidf"),
        (THREE, {"classifier": "tov-tfidf", "off_topic": ["طقس"]}, "need the linear classifier"),
        (THREE, {"infer": ["طقس"]}, "choose from اقتصاد, رياضة, صحة"),
        (THREE, {"infer": ["صحة"]}, "one that never does"),
        (
            [Document(word, topic=topic) for word, topic in zip(["نفط", "بنك", "كرة", "هدف"], "aabb", strict=True)],
            {"classifier": "tov-jaccard"},
            "no multi-word terms",
        ),
    ],
)
def test_unusable_input_is_explained(documents, options, message):
    with pytest.raises(InputError, match=message):
        train(documents, find, **options)


def test_a_newer_format_is_refused(tmp_path):
    save_part(tmp_path, "topics", load_part(None, "topics", 1), 2)
    with pytest.raises(ModelError, match="format 2"):
        TopicModel.load(tmp_path)
