"""Compiling a brief from the answers to the other questions."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime, time, timedelta, tzinfo

import numpy as np
from msgspec.structs import replace

from mustalah.answers import Interval, Trend
from mustalah.brief.hits import WatchedQuery, find_hits
from mustalah.brief.shapes import Brief
from mustalah.brief.top_stories import find_top_stories
from mustalah.corpus.brief_names import most_mentioned
from mustalah.corpus.entities import CorpusEntities
from mustalah.corpus.questions import BriefQuestion, parameters_of
from mustalah.errors import InputError
from mustalah.glossary.decisions import Glossary
from mustalah.readers.dates import time_zone
from mustalah.search.matcher import CompiledQuery, compile_query
from mustalah.store.coverage import count_coverage, document_stories
from mustalah.store.listing import count_documents, count_labels
from mustalah.store.periods import time_span
from mustalah.store.selection import Selection
from mustalah.store.times import MICROSECOND, from_micros, to_micros
from mustalah.store.view import View
from mustalah.trends.rising import LONGEST_WINDOW, parse_window
from mustalah.trends.time_range import window_end
from mustalah.trends.timeline import period_starts
from mustalah.watchlists.shapes import SavedWatchlist

MAX_BRIEF_WATCHLISTS = 100

_TRENDS, _LABELS = 8, 100
_FILTERS = ("watchlist", "query", "topic", "source", "entity", "story")
# The longest window, in days, that is charted by each.
_INTERVALS: dict[Interval, int] = {"hour": 2, "day": 62, "week": 366, "month": 1_830, "year": 3_660}


def compile_brief(
    question: BriefQuestion,
    view: View,
    glossary: Glossary,
    watchlists: Mapping[str, SavedWatchlist],
    query: CompiledQuery | None,
    find_trends: Callable[[View, int, timedelta], list[Trend]],
) -> Brief:
    """`query` is the question's own, which the view is narrowed to already."""
    zone, length = time_zone(question.tz), parse_window(question.window)
    brief = Brief(title=question.title or "", lang=question.lang, filters=_filters(question, watchlists))
    if (end := view.selection.until or _default_end(view, zone)) is None:
        return brief
    start = view.selection.since or from_micros(to_micros(end) - length // MICROSECOND + 1)
    if view.selection.until is None and end < start:
        end = start + length - MICROSECOND
    if end < start or end - start >= LONGEST_WINDOW:
        raise InputError("since must lie before until, and within ten years of it")
    view = view.of(replace(view.selection, since=start, until=end))
    brief.since, brief.until = start.astimezone(zone), end.astimezone(zone)
    brief.documents, brief.reprints, brief.total_stories, brief.total_sources = count_coverage(view)
    if not brief.documents:
        span = time_span(view.of(replace(view.selection, since=None)))
        return replace(brief, latest=span and from_micros(span[1]).astimezone(zone))

    length = end - start + MICROSECOND
    brief.previous = _count_previous(view, start, length)
    brief.interval = next(name for name, days in _INTERVALS.items() if length <= timedelta(days=days))
    brief.periods = list(period_starts(brief.since, to_micros(end), brief.interval))
    bounds = np.array([*map(to_micros, brief.periods), to_micros(end) + 1])
    brief.series = np.diff(np.sort(document_stories(view)["time"]).searchsorted(bounds)).tolist()
    brief.stories = find_top_stories(view, question.top, bounds, zone)
    brief.people, brief.organisations, brief.places = most_mentioned(
        view, CorpusEntities(view, glossary), [story.title for story in brief.stories], brief.previous is not None
    )
    brief.trends = find_trends(view.of(replace(view.selection, since=None)), _TRENDS, length)
    brief.sources, brief.topics = count_labels(view, "source", _LABELS), count_labels(view, "topic", _LABELS)
    if query:
        own = watchlists.get(question.watchlist or "")
        watched = [WatchedQuery(own.id if own else "", own.name if own else "", question.query or "", query)]
        return replace(brief, watchlists=find_hits(view, watched, question.hits, zone), total_watchlists=1)
    watched = [
        WatchedQuery(one.id, one.name, one.query, compile_query(one.query, glossary.aliases, one.boilerplate))
        for one in sorted(watchlists.values(), key=lambda one: (one.created, one.id))[:MAX_BRIEF_WATCHLISTS]
    ]
    return replace(brief, watchlists=find_hits(view, watched, question.hits, zone), total_watchlists=len(watchlists))


def _filters(question: BriefQuestion, watchlists: Mapping[str, SavedWatchlist]) -> dict[str, str]:
    if question.watchlist:
        question = replace(question, watchlist=watchlists[question.watchlist].name, query=None)
    given = ((one, getattr(question, one.name)) for one in parameters_of(BriefQuestion) if one.name in _FILTERS)
    return {one.http_name: value for one, value in given if value}


def _default_end(view: View, zone: tzinfo) -> datetime | None:
    """The latest document of the whole corpus, so that a query that has gone quiet doesn't pass old matches off as new.

    A date that came with no time stands for its whole day.
    """
    if not count_documents(whole := view.of(Selection())):
        return None
    end = window_end(whole)
    is_date = time() in (end.astimezone(UTC).time(), end.astimezone(zone).time())
    return datetime.combine(end.astimezone(zone), time.max, zone) if is_date else end


def _count_previous(view: View, start: datetime, length: timedelta) -> int | None:
    """The documents of as long a time before, unless the corpus began in its second half."""
    micros, width = to_micros(start), length // MICROSECOND
    span = time_span(view.of(Selection(since=from_micros(micros - 2 * width), until=from_micros(micros - 1))))
    if span is None or span[0] > micros - width // 2:
        return None
    before = replace(view.selection, since=from_micros(micros - width), until=from_micros(micros - 1))
    return count_documents(view.of(before))
