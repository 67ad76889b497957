"""The times that trends and timelines cover where a question names none: those of all documents but a few strays.

A stray has no date or a wrong one. It shows by lying far from the others, with too few beside it to be a stream.
"""

from datetime import UTC, datetime, timedelta

import numpy as np
from msgspec.structs import replace

from mustalah.store.periods import count_undated, outermost_times, time_span
from mustalah.store.times import MICROSECOND, from_micros
from mustalah.store.view import View

_HOUR = timedelta(hours=1) // MICROSECOND
_DAY = 24 * _HOUR
# So many documents within so long are a stream. A small corpus needs a quarter of its documents, and one more.
_STREAM_DOCUMENTS, _STREAM_SPAN = 10, 28 * _DAY
# Scattered strays may be more than make a stream, up to this share of a corpus.
_MOST_STRAYS = 0.01
# A gap is no sign of a stray unless it is this many times the upper quartile of so many gaps.
_GAP_FACTOR, _GAP_SAMPLE = 10, 100


def window_end(view: View) -> datetime:
    """The view's `until`, or else the time of its latest document that is no stray."""
    if view.selection.until is not None:
        return view.selection.until
    so_far = view.of(replace(view.selection, until=datetime.now(UTC) + timedelta(days=1)))
    end = _outermost_time(so_far, latest=True)
    return from_micros((_outermost_time(view, latest=True) or 0) if end is None else end)


def timeline_span(view: View) -> tuple[int, int] | None:
    """The times of the first and last documents. Unless a time is given, undated rows among dated ones don't count."""
    if view.selection.since or view.selection.until:
        return time_span(view)
    undated, total = count_undated(view)
    every = 2 * undated >= total or not undated
    ends = [outermost_times(view, 1, latest, every_undated=every)["time"] for latest in (False, True)]
    return (int(ends[0][0]), int(ends[1][0])) if total else None


def _outermost_time(view: View, latest: bool) -> int | None:
    """The latest or earliest time, strays aside: from a document that is surely none, go outwards up to a wide gap."""
    undated, total = count_undated(view)
    if not total:
        return None
    is_mostly_undated, few = 2 * undated >= total, min(_STREAM_DOCUMENTS - 1, total // 4)
    most_strays = max(few, int(_MOST_STRAYS * total))
    found = outermost_times(view, most_strays + _GAP_SAMPLE, latest, every_undated=is_mostly_undated or not undated)
    times, delays = found["time"], found["arrived"] - found["time"]
    gaps = np.abs(np.diff(times))
    streams = np.flatnonzero(np.abs(times[: len(times) - few] - times[few:]) <= _STREAM_SPAN)
    sure = min(most_strays, len(gaps), *(streams[:1] + few))
    if not sure:
        return int(times[0])

    # Any corpus may skip a weekend. It may pause for weeks if it is live, or resumes with three dated documents in a
    # day. A date after the arrival is suspect at once.
    is_live = np.abs(delays) <= _DAY
    may_pause = is_live & is_live[sure]
    may_pause[2:] |= found["dated"][2:] & (np.abs(times[2:] - times[:-2]) <= _DAY)
    allowed = np.select([delays < -_HOUR, may_pause], [_HOUR, _STREAM_SPAN], 2 * _DAY)
    usual = np.quantile(gaps[: sure + _GAP_SAMPLE], 0.75, method="lower")
    wide = np.flatnonzero(gaps[:sure] > np.maximum(allowed[:sure], _GAP_FACTOR * usual))
    is_kept = np.arange(len(times)) > wide.max(initial=-1)
    return int(times[(is_kept | (is_mostly_undated & ~found["dated"])).argmax()])
