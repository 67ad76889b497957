"""The times that trends and timelines cover, where a question names none."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from mustalah.store.periods import time_span
from mustalah.store.times import from_micros
from mustalah.store.view import View


def window_end(view: View) -> datetime:
    """The view's `until`, or else the time of its latest document."""
    if view.selection.until is not None:
        return view.selection.until
    # One document misdated next year must not move the window.
    so_far = view.of(replace(view.selection, until=datetime.now(UTC) + timedelta(days=1)))
    return from_micros((time_span(so_far) or time_span(view) or (0, 0))[1])
