"""Where trends and timelines end, if the question doesn't say."""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from mustalah.corpus.api import explore
from mustalah.text.documents import Document
from mustalah.trends.rising import find_rises
from mustalah.trends.time_range import window_end
from tests.corpus.building import RULES, commit
from tests.corpus.test_trends import TODAY, USUAL, reports, rising

NOW = datetime.now(UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
_numbers = count(1)


def every(step, number, last):
    return [last - place * step for place in range(number)]


def live(times):
    return [([time], time) for time in times]


WEEK = every(HOUR, 168, TODAY)
# Each case has its jobs, as their documents' dates and their arrival, and the end.
ENDS = {
    "an undated row": ([([*WEEK, None], NOW)], TODAY),
    "many undated rows": ([(WEEK + 40 * [None], NOW)], TODAY),
    "an undated row a few hours on": ([([*WEEK, None], TODAY + 20 * HOUR)], TODAY),
    "undated documents sent alone": ([(WEEK, NOW - HOUR), *(([None], time) for time in every(HOUR, 3, NOW))], TODAY),
    "an undated row among five": ([([*WEEK[:4], None], NOW)], TODAY),
    "a row dated when it was fetched": ([([*WEEK, NOW], NOW)], TODAY),
    "a row a week late": ([([*WEEK, TODAY + 7 * DAY], NOW)], TODAY),
    "strays on both sides": ([([*WEEK[:20], TODAY - 9000 * DAY, TODAY + 900 * DAY], NOW)], TODAY),
    "scattered strays": ([(every(HOUR, 1500, TODAY) + every(90 * DAY, 14, NOW), NOW)], TODAY),
    "tomorrow's date in a live stream": ([(every(HOUR / 6, 50, NOW), NOW), ([NOW + 20 * HOUR], NOW)], NOW),
    "undated": ([(30 * [None], NOW - 90 * DAY), ([None], NOW)], NOW),
    "mostly undated": ([(WEEK[:20] + 21 * [None], NOW)], NOW),
    "an archive and a stream": ([(WEEK, NOW - DAY), *live(every(HOUR, 10, NOW))], NOW),
    "an archive and a stream in one job": ([(WEEK + every(HOUR, 10, NOW), NOW)], NOW),
    "an archive and an undated stream": ([(WEEK, NOW - DAY), (6 * [None], NOW - HOUR), (6 * [None], NOW)], NOW),
    "a stream, and then its archive": ([(12 * [None], NOW - HOUR), (WEEK, NOW)], NOW - HOUR),
    "an archive and a slow stream": ([(WEEK, NOW - 40 * DAY), *live(every(3 * DAY, 11, NOW))], NOW),
    "a stream after a pause": ([(every(HOUR, 20, NOW - 9 * DAY), NOW - 9 * DAY), ([NOW], NOW)], NOW),
    "three articles after a pause": ([(WEEK + every(HOUR, 3, TODAY + 9 * DAY), NOW)], TODAY + 9 * DAY),
    "three articles years later": ([(WEEK + every(HOUR, 3, TODAY + 900 * DAY), NOW)], TODAY),
    "a monthly": ([(every(30 * DAY, 30, TODAY), NOW)], TODAY),
    "a monthly that was once busy": ([(every(30 * DAY, 30, TODAY) + every(HOUR, 99, TODAY - 999 * DAY), NOW)], TODAY),
    "the first articles of a day": ([(200 * [TODAY - DAY] + 2 * [TODAY], NOW)], TODAY),
    "all in the future": ([(every(HOUR, 20, NOW + 30 * DAY), NOW)], NOW + 30 * DAY),
}


def add(store, corpus, documents, arrived):
    store.commit([commit(documents, [next(_numbers) for _ in documents], corpus, arrived=arrived)])


@pytest.mark.parametrize(("jobs", "end"), ENDS.values(), ids=ENDS)
def test_the_window_ends_at_the_latest_document_that_is_no_stray(store, corpus, jobs, end):
    for dates, arrived in jobs:
        add(store, corpus, [Document("قال", id=str(next(_numbers)), published=date) for date in dates], arrived)
    with store.view(corpus) as view:
        assert window_end(view) == end


def test_an_undated_row_changes_no_trend():
    news = reports(5, "كأس العالم")
    assert rising([*news, Document("قال")]) == rising(news) != []


def test_an_undated_row_silences_no_alert(store, corpus):
    add(store, corpus, [*USUAL, *reports(9, "زار سنغافورة"), Document("قال", id="undated")], NOW)
    with store.view(corpus) as view:
        until, found = find_rises(view, {"سنغافوره": ["سنغافوره"]}, DAY)
    assert (until, list(found)) == (TODAY, ["سنغافوره"])


def test_a_timeline_has_every_dated_document_and_undated_strays_only_with_a_filter():
    near, far = TODAY + 4 * DAY, TODAY - 900 * DAY
    with explore([Document("النفط", published=date) for date in (*WEEK, near, far, None)], RULES) as corpus:
        days = [point.time.date() for point in corpus.timeline("النفط")]
        assert (days[0], days[-1]) == (far.date(), near.date())
        assert sum(point.documents for point in corpus.timeline("النفط", since=far, until=NOW + DAY)) == len(WEEK) + 3
