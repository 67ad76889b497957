from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace

from mustalah.corpus.api import explore, trends
from mustalah.errors import InputError
from mustalah.terminology.stop_lists import StopList
from mustalah.text.documents import Document
from tests.brief.news import NEWS
from tests.corpus.building import RULES

TODAY = datetime(2018, 6, 12, 12, tzinfo=UTC)
_ids = count()


def reports(number, text, days_ago=0, **fields):
    """Documents that have a text in common, each with much else of its own."""
    documents = []
    for name in (next(_ids) for _ in range(number)):
        own = ". ".join("".join(Random(f"{name} {n}").choices("سصطدرزمكح", k=6)) for n in range(80))
        documents.append(Document(f"{text}. {own}", id=str(name), published=TODAY - timedelta(days=days_ago), **fields))
    return documents


USUAL = [document for days_ago in range(15) for document in reports(6, "البنك المركزي", days_ago)]


def rising(documents, **options):
    return trends([*USUAL, *documents], analyzer=RULES, **options)


def test_what_rises_is_listed_with_its_series_and_what_is_usual_is_not():
    [trend] = rising(reports(5, "كأس العالم. قال كأس العالم") + reports(1, "كأس العالم", 2), until="2018-06-12")
    assert (trend.text, trend.frequency, trend.documents) == ("كأس العالم", 10, 5)
    assert trend.expected == pytest.approx(1 * 11 / 85, abs=1e-3)
    assert [(point.documents, point.total) for point in trend.series[-3:]] == [(1, 7), (0, 6), (5, 11)]
    assert trend.series[-1].time == TODAY.replace(hour=0)


def test_the_window_and_the_filters_choose_the_trend():
    documents = reports(5, "كأس العالم", 0, source="north") + reports(5, "زار سنغافورة", 5)
    documents += reports(9, "قال", 3, source="north")
    assert [trend.text for trend in rising(documents)] == ["كأس العالم"]
    assert [trend.text for trend in rising(documents, until="2018-06-07")] == ["سنغافورة"]
    assert {trend.text for trend in rising(documents, window="1w")} == {"سنغافورة", "كأس العالم"}
    assert [trend.series[-1].total for trend in rising(documents, source="north")] == [5]
    assert rising(documents, stop_list=StopList(add=["كأس"])) == []


def test_a_reprinted_article_is_no_trend():
    [article] = reports(1, "صندوق النقد")
    reprints = [
        Document(f"قال مصدر {n}. {article.text}. خدمة {n}", f"عنوان {n}", f"copy-{n}", TODAY) for n in range(40)
    ]
    assert rising(reprints) == []


def test_originals_leave_out_reprints_and_counts_are_exact_when_the_window_is_sampled(monkeypatch):
    monkeypatch.setattr("mustalah.trends.rising.SAMPLE_WORDS", 1000)
    monkeypatch.setattr("mustalah.trends.rising._LEAST_SAMPLE", 10)
    documents = reports(30, "كأس العالم")
    [trend] = rising([*documents, Document(documents[0].text, id="copy", published=TODAY)])
    assert (trend.text, trend.originals, trend.documents, trend.series[-1].documents) == ("كأس العالم", 30, 31, 31)


def test_one_story_does_not_fill_the_list():
    story = "قمة سنغافورة. زار سنغافورة. نزع السلاح. وقف التجارب. رفع العقوبات. معاهدة السلام. فندق القمة"
    found = rising(reports(12, story) + reports(4, "كأس العالم"), top=3)
    assert [trend.text for trend in found[1:]] == ["كأس العالم"]
    assert len(found[0].related) >= 4


def test_a_trend_names_its_story_and_stands_for_its_other_phrases():
    with explore(NEWS) as corpus:
        [trend], story = corpus.trends(), corpus.stories()[0]
    assert (trend.text, trend.story, trend.headline) == ("ميناء طبرق", story.id, story.title)
    assert "سالم الورفلي" in trend.related


def test_passing_mentions_dates_and_one_outlets_labels_are_no_news():
    passing = [replace(one, text=f"{one.text}. محض المصادفة") for one in reports(8, "قال")]
    assert rising(passing) == trends(passing, analyzer=RULES) == []
    assert rising(reports(8, "نهاية الأسبوع")) == []
    outlets = [one for name in "abc" for one in reports(4, "قال", source=name)]
    assert rising([*outlets, *reports(5, "دنيا الرياضة", source="d")]) == []
    assert rising([*outlets, *(one for name in "abcde" for one in reports(1, "دنيا الرياضة", source=name))])


def test_a_lone_name_gives_way_to_the_phrase_that_most_documents_have():
    [trend] = rising(reports(6, "قمة سنغافورة") + reports(5, "زار سنغافورة"))
    assert (trend.text, trend.related) == ("قمة سنغافورة", ["سنغافورة"])


def test_a_misdated_document_does_not_move_the_window():
    stray = Document("قال", published=datetime.now(UTC) + timedelta(days=400))
    assert [trend.text for trend in rising([stray, *reports(5, "كأس العالم")])] == ["كأس العالم"]


def test_corpora_with_little_or_no_past():
    assert trends([], analyzer=RULES) == trends(["كأس العالم"], analyzer=RULES) == []
    assert [trend.text for trend in trends(reports(4, "طقطق الزمزم"), analyzer=RULES)] == ["طقطق الزمزم"]
    assert rising([], until="1999-01-01") == []


@pytest.mark.parametrize("window", ["", "0h", "24", "-1d", "9999999w", "a day"])
def test_a_bad_window(window):
    with pytest.raises(InputError, match="window must be like"):
        trends([], window=window)


def test_a_week_of_a_large_stream_is_baseline_enough(monkeypatch):
    with explore([*USUAL, *reports(6, "كأس العالم"), *reports(2, "كأس العالم", 10)], RULES) as corpus:
        assert corpus.trends()[0].expected > 0
        monkeypatch.setattr("mustalah.trends.rising.AMPLE_BASELINE", 40)
        assert corpus.trends(top=1)[0].expected == 0
