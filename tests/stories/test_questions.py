"""What the bundled model makes of some invented news."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from mustalah.corpus.api import ask, explore
from mustalah.corpus.questions import BriefQuestion, DocumentsQuestion, StoriesQuestion, TrendsQuestion
from mustalah.corpus.stories import StoryNotFoundError
from mustalah.errors import DocumentNotFoundError
from mustalah.store.stories import profiles_of, stories_of
from mustalah.stories.headlines import rank_titles
from mustalah.text.documents import Document
from tests.articles import ARTICLES
from tests.brief.news import FIRE, NEWS


@pytest.fixture(scope="module")
def news():
    with explore(NEWS) as corpus:
        yield corpus


def reprints(documents):
    return {one.id: one.reprint_of for one in ask(documents, DocumentsQuestion(limit=99)) if one.reprint_of}


def test_a_story_has_its_articles_outlets_and_subjects(news):
    fire, budget, *lone = news.stories(top=0)
    assert (fire.documents, budget.size, [one.size for one in lone]) == ([one.id for one in FIRE], 2, [1] * 4)
    assert [*fire.sources.items()] == [("الوكالة", 1), ("الصباح", 2), ("المساء", 1)]
    assert (fire.first_source, fire.first, fire.last) == ("الوكالة", FIRE[0].published, FIRE[-1].published)
    assert (fire.typical, fire.title) in {(one.id, one.title) for one in FIRE}
    assert "ميناء طبرق" in fire.keyphrases
    assert "سالم الورفلي" in [one.text for one in fire.entities]
    whole = news.story(fire.id)
    assert [one.reprint_of for one in whole.articles] == [None, "fire-1", None, None]
    assert sum(point.documents for point in whole.timeline) == 4


def test_filters_narrow_a_story_and_a_story_narrows_other_questions(news):
    [fire] = news.stories(source="الصباح", min_size=2)
    assert (fire.documents, fire.reprints) == (["fire-copy", "fire-3"], 0)
    assert {one.id for one in ask(NEWS, DocumentsQuestion(story=fire.id))} == {one.id for one in FIRE}
    for id in ("0" * 16, "1" * 16, "f" * 16, "حريق"):
        with pytest.raises(StoryNotFoundError):
            news.terms(story=id)


@pytest.mark.parametrize("question", [BriefQuestion, TrendsQuestion])
def test_every_question_compares_the_same_profiles(news, question):
    def profiles(corpus):
        with corpus.store.view(corpus.corpus) as view:
            return profiles_of(view, stories_of(view)["doc"]).tobytes()

    with explore(NEWS, detail=question.needs) as own:
        assert profiles(own) == profiles(news)


def test_a_folded_list_has_one_item_for_a_text(news):
    folded = news.documents(query="طبرق", fold=True)
    assert ({one.id: one.reprints for one in folded}, folded.total) == ({"fire-1": 1, "fire-2": 0, "fire-3": 0}, 3)


def test_related_articles_leave_out_reprints_and_other_subjects(news):
    assert {one.id for one in news.related("fire-1")} == {"fire-2", "fire-3"}
    assert {one.id: one.reprints for one in news.related("fire-2")} == {"fire-1": 1, "fire-3": 0}
    assert news.related("match") == []
    with pytest.raises(DocumentNotFoundError):
        news.related("absent")


def test_light_edits_are_reprints_and_shared_background_is_not():
    wire = ARTICLES[0]
    lead, *rest = wire.text.split("\n")
    edits = {
        "dateline": f"الرياض - الصباح: {wire.text}\nحقوق النشر محفوظة.",
        "cut": "\n".join([lead, *rest[:-1]]),
        "reworded": wire.text.replace("أعلنت", "كشفت").replace("وقال", "وأوضح").replace("أمس", "اليوم"),
    }
    later = wire.published + timedelta(hours=5)
    copies = [Document(text, "عنوان آخر", id, later, id) for id, text in edits.items()]
    other = replace(wire, id="other", title=ARTICLES[1].title, text=f"{ARTICLES[1].text[:400]}\n{' '.join(rest)}")
    assert reprints([wire, *copies, other]) == dict.fromkeys(edits, wire.id)


def test_the_same_words_a_month_later_are_another_story():
    again = replace(FIRE[0], id="again", published=FIRE[0].published + timedelta(days=30))
    assert [story.size for story in ask([FIRE[0], again], StoriesQuestion())] == [1, 1]


def test_documents_without_arabic_dates_or_titles_have_stories():
    texts = ["...", "A fire closed the port.", FIRE[0].text, FIRE[0].text, "؟"]
    stories = ask([Document(text, id=str(n)) for n, text in enumerate(texts)], StoriesQuestion(top=0))
    assert sorted(story.documents for story in stories) == [["0"], ["1"], ["2", "3"], ["4"]]
    assert stories[0].title.startswith("اندلع حريق")


def test_a_columns_title_is_not_the_headline():
    titles = ["ماذا بعد؟", *(one.title for one in FIRE[1:])]
    assert rank_titles(titles)[-1] == 0


def test_a_towns_news_is_not_one_story():
    events = ["إجراء عمليات العيون", "إنقاذ صيادين من الغرق", "افتتاح مهرجان المانجو", "إغلاق مطاعم مخالفة"]
    local = [Document(f"{event} في منطقة جازان.", f"{event} في جازان") for event in events]
    assert [story.size for story in ask(local, StoriesQuestion())] == [1] * 4


def test_one_formula_with_other_names_is_no_reprint():
    def greeting(id, country, person, source):
        text = f"""بعث الملك برقية تهنئة إلى الرئيس {person} رئيس {country} بمناسبة ذكرى استقلال بلاده. وأعرب باسمه واسم
            شعبه وحكومته عن أصدق التهاني وأطيب التمنيات بالصحة والسعادة لفخامته، ولحكومة وشعب {country} الشقيق اطراد
            التقدم والازدهار، مشيدا بتميز العلاقات الأخوية التي تربط البلدين، والتي يسعى الجميع إلى تعزيزها."""
        return Document(text, f"الملك يهنئ رئيس {country}", id, FIRE[0].published, source)

    tunisia, senegal = ("تونس", "الباجي السبسي"), ("السنغال", "ماكي سال")
    sent = [greeting("a", *tunisia, "الصباح"), greeting("b", *senegal, "المساء"), greeting("c", *senegal, "الوكالة")]
    assert reprints(sent) == {"c": "b"}


def test_headlines_are_reprints_only_if_equal():
    cities = {"a": "بغداد", "b": "كابول", "c": "بغداد"}
    assert reprints([Document(f"قتلى في انفجار وسط {city}", id=id) for id, city in cities.items()]) == {"c": "a"}
