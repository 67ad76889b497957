from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from mustalah.brief.extracts import find_headline, find_lead
from mustalah.corpus.api import ask, explore
from mustalah.corpus.questions import BriefQuestion
from mustalah.errors import InputError
from mustalah.text.documents import Document
from tests.brief.news import BUDGET, FIRE, NEWS, article

DAY = "2026-11-18"
FIRST, SECOND = "أعلنت الوزارة خطة جديدة لتطوير الموانئ الجنوبية.", "وتبدأ الأعمال في مطلع العام المقبل بحسب البيان."


@pytest.fixture(scope="module")
def news():
    with explore(NEWS) as corpus:
        yield corpus


def test_stories_come_by_size_and_then_public_affairs_first(news):
    brief = news.brief(until=DAY)
    assert (brief.documents, brief.previous, brief.reprints, brief.total_stories) == (8, 2, 1, 4)
    assert [story.articles[0].id.partition("-")[0] for story in brief.stories] == ["fire", "budget", "talks", "match"]
    fire = brief.stories[0]
    assert (fire.documents, fire.reprints, fire.sources) == (4, 1, ["الوكالة", "الصباح", "المساء"])
    assert (fire.id, fire.title) == next((one.id, one.title) for one in news.stories(since=DAY))
    [main] = [one for one in FIRE if one.id == fire.articles[0].id]
    assert main.text.startswith(fire.lead)
    assert fire.lead.endswith(".")
    assert "fire-copy" not in [one.id for one in fire.articles]
    assert [hour for hour, count in enumerate(fire.series) if count] == [3, 4, 7, 9]
    assert (len(brief.periods), sum(brief.series)) == (24, 8)


def test_names_trends_outlets_and_topics_are_those_of_the_other_questions(news):
    brief, window = news.brief(until=DAY), {"since": DAY, "until": DAY}
    assert brief.people == news.entities(type="person", **window)[:2]
    assert [(one.text, one.documents, one.change) for one in brief.people] == [
        ("سالم الورفلي", 4, 4),
        ("هاني المجالي", 2, 2),
    ]
    assert brief.trends == news.trends(until=DAY)
    assert (brief.sources, brief.topics) == (news.facets(**window).sources, news.facets(**window).topics)


def test_a_story_that_began_earlier_is_told_by_the_windows_own_articles(news):
    [fire] = news.brief(since=f"{DAY}T09:00", until=f"{DAY}T10:00").stories
    assert (fire.title, fire.documents, fire.earlier) == (FIRE[-1].title, 1, 3)


def test_a_query_narrows_it_and_shows_one_matching_sentence_of_each_story(news):
    brief = news.brief(query="الإطفاء OR الخبز")
    [found] = brief.watchlists
    assert (brief.documents, found.documents, [hit.others for hit in found.hits]) == (6, 6, [3, 1])
    assert [[hit.snippet[start:end] for start, end in hit.matches] for hit in found.hits] == [["الإطفاء"], ["الخبز"]]
    assert brief.filters == {"q": "الإطفاء OR الخبز"}


def test_the_window_ends_at_the_latest_document_whatever_the_filters(news):
    end = NEWS[-1].published
    assert (news.brief().since, news.brief().until) == (end - timedelta(days=1, microseconds=-1), end)
    quiet = news.brief(query="أمطار")
    assert (quiet.until, quiet.documents, quiet.latest) == (end, 0, NEWS[0].published)
    assert news.brief(since="2030-01-01").documents == 0
    with pytest.raises(InputError, match="since must lie before until"):
        news.brief(since=DAY, until="2026-11-01")


def test_times_are_in_the_zone_and_the_first_day_has_no_changes(news):
    brief = news.brief(until="2026-11-17", tz="Asia/Riyadh")
    assert (brief.since.isoformat(), brief.previous) == ("2026-11-17T00:00:00+03:00", None)
    assert {story.first.hour for story in brief.stories} == {4, 12}


def test_dates_without_times_stand_for_their_days_and_undated_files_are_all_in():
    dated = [replace(one, published=one.published.replace(hour=0, minute=0)) for one in NEWS]
    brief = ask(dated, BriefQuestion())
    assert (brief.since, brief.documents) == (datetime(2026, 11, 18, tzinfo=UTC), 8)
    brief = ask([one.text for one in NEWS], BriefQuestion())
    assert (brief.documents, all(story.title for story in brief.stories)) == (10, True)
    assert ask([], BriefQuestion()).until is None


@pytest.mark.parametrize(
    ("text", "boilerplate", "lead"),
    [
        (f"{FIRST} {SECOND} {FIRST}", [], f"{FIRST} {SECOND}"),
        (f"الرياض (واس) - {FIRST}", [(0, 12)], FIRST),
        (f"سبق- الرياض: {FIRST}", [], FIRST),
        (f"خطة الموانئ\nعنوان فرعي طويل يسبق متن الخبر بلا نقطة\n{FIRST}", [], FIRST),
        (f"<p><b>أعلنت</b> {FIRST[6:]}</p><script>alert(1)</script>", [], FIRST),
        ("وصلت #سفينة_الإغاثة إلى #عدن &amp; أفرغت حمولتها .", [], "وصلت سفينة الإغاثة إلى عدن & أفرغت حمولتها."),
        (f"{FIRST[:-1]}، " * 20, [], f"{FIRST[:-1]}، " * 5 + f"{FIRST[:-1]}…"),
        ("خبر قصير", [], "خبر قصير"),
        ("", [], ""),
    ],
)
def test_a_lead_is_the_opening_of_the_body(text, boilerplate, lead):
    assert find_lead(Document(text, "خطة الموانئ"), boilerplate) == lead


def test_a_headline_is_short_and_never_empty():
    assert len(find_headline(Document("", "كلمة " * 10_000), "")) <= 161
    assert (find_headline(Document(FIRST), FIRST), find_headline(Document("", id="a"), "")) == (FIRST, "a")


@pytest.mark.parametrize("teaser", ["شاهد.. {}", "بالفيديو: {}", "{} (صور)", "هل {}؟"])
def test_a_teaser_gives_way_to_a_statement(teaser):
    first, second = BUDGET
    [story] = ask([replace(first, title=teaser.format(first.title)), second], BriefQuestion()).stories
    assert (story.title, second.text.startswith(story.lead)) == (second.title, True)


def test_names_that_articles_only_cite_are_not_the_most_mentioned():
    def cite(one):
        own = f"وقال مصدر لـ«عكاظ» إن {one.title} أمر مهم. " * (one.source == "المساء")
        text = f"{one.text} {own}وقالت الأمم المتحدة على تويتر إنها تتابع الأمر، بحسب رويترز."
        return replace(one, text=text, topic=one.id.partition("-")[0])

    others = [article(str(n), f"خبر {n}", "", "المساء" if n < 2 else "الصباح", n) for n in range(6)]
    with explore(map(cite, [*NEWS, *others])) as corpus:
        named = {one.text for one in corpus.entities(type="organisation")}
        listed = {one.text for one in corpus.brief(window="7d").organisations}
    assert "الأمم المتحدة" in listed
    assert {text.split()[-1] for text in named - listed} >= {"عكاظ", "تويتر", "رويترز"}
