"""Counts over time."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo

import numpy as np
from msgspec.structs import replace

from mustalah.answers import Interval, Point
from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.readings import corpus_keys
from mustalah.search.matches import StoredMatches
from mustalah.store.hits import searchable_documents
from mustalah.store.periods import count_by_period
from mustalah.store.times import from_micros, to_micros
from mustalah.store.view import View
from mustalah.trends.time_range import timeline_span

MAX_POINTS = 5_000

_HOUR = 3_600_000_000
_LENGTHS: dict[Interval, int] = {"hour": 1, "day": 24, "week": 7 * 24, "month": 28 * 24, "year": 365 * 24}


class TooManyPointsError(InputError): ...


def find_timeline(
    view: View,
    glossary: Glossary,
    subject: str | StoredMatches | dict[str, Array] | None,
    interval: Interval | None,
    zone: tzinfo,
) -> list[Point]:
    """A point for every period of `timeline_span`. It counts a term, matches, a `frequency` by `doc`, or documents."""
    counted: list[str] | dict[str, Array]
    if isinstance(subject, str):
        counted = corpus_keys(view, glossary.aliases, subject)
    elif isinstance(subject, dict):
        counted = subject
    elif subject is None:
        docs = searchable_documents(view)["doc"]
        counted = {"doc": docs, "frequency": np.ones(len(docs), np.int64)}
    else:
        counted = {"doc": subject.docs, "frequency": subject.count(subject.matcher.shown[0])}
    if (span := timeline_span(view.of(replace(view.selection, matching=None)))) is None:
        return []
    first, last = span
    hours = (last - first) / _HOUR
    interval = interval or ("hour" if hours < 24 else "day" if hours < 24_000 else "month" if hours < 1e6 else "year")
    if hours / _LENGTHS[interval] > MAX_POINTS:
        raise TooManyPointsError(
            f"that is over {MAX_POINTS:,} {interval}s: choose a longer interval, or set since and until"
        )
    starts = list(period_starts(from_micros(first).astimezone(zone), last, interval))
    counts = count_by_period(view, counted, np.array([*map(to_micros, starts), last + 1]))
    return [Point(*point) for point in zip(starts, *(column.tolist() for column in counts.values()), strict=True)]


def period_starts(first: datetime, last: int, interval: Interval) -> Iterator[datetime]:
    """In the zone of `first`, from the start of its period. Weeks start on Monday."""
    zone, start = first.tzinfo, first.replace(minute=0, second=0, microsecond=0)
    if interval != "hour":
        days = {"day": 0, "week": start.weekday(), "month": start.day - 1, "year": start.timetuple().tm_yday - 1}
        start = start.replace(hour=0, fold=0) - timedelta(days=days[interval])
    while to_micros(start) <= last:
        yield start.astimezone(timezone(start.utcoffset() or timedelta()))
        if interval == "hour":  # The clocks may repeat an hour, or skip one.
            start = (start.astimezone(UTC) + timedelta(hours=1)).astimezone(zone)
        elif interval in ("day", "week"):
            start += timedelta(hours=_LENGTHS[interval])
        else:
            start = (start + timedelta(days=31 if interval == "month" else 366)).replace(day=1)
