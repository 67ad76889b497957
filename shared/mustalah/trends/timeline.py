"""A term's counts over time."""

from mustalah.answers import Interval, Point
from mustalah.errors import InputError
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.readings import corpus_keys
from mustalah.store.periods import count_by_interval
from mustalah.store.view import View
from mustalah.trends.time_range import timeline_span

MAX_POINTS = 5_000

_HOUR = 3_600_000_000
_LENGTHS: dict[Interval, int] = {"hour": 1, "day": 24, "week": 7 * 24, "month": 28 * 24, "year": 365 * 24}


def find_timeline(view: View, glossary: Glossary, term: str, interval: Interval | None) -> list[Point]:
    """A point for every period of `timeline_span`, in UTC. Weeks start on Monday."""
    spellings = corpus_keys(view, glossary.aliases, term)
    if (span := timeline_span(view)) is None:
        return []
    first, last = span
    hours = (last - first) / _HOUR
    interval = interval or ("hour" if hours < 24 else "day" if hours < 24_000 else "month" if hours < 1e6 else "year")
    if hours / _LENGTHS[interval] > MAX_POINTS:
        raise InputError(f"that is over {MAX_POINTS:,} {interval}s: choose a longer interval, or set since and until")
    return count_by_interval(view, spellings, interval, first, last)
