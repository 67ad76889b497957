"""Which of a corpus's documents a question is about."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from msgspec import Struct

from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.readers.dates import parse_date
from mustalah.store.times import MICROSECOND

_NAMES_A_TIME = re.compile(r"\d:\d|\dT\d|\d{9}")


@dataclass(frozen=True, eq=False)
class Matching:
    """The numbers of the documents that a query matches, in order."""

    docs: Array


class Selection(Struct, frozen=True):
    """Filters on documents. The times are inclusive, and apply to the publication, or else to the arrival."""

    topic: str | None = None
    source: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    matching: Matching | None = None
    story: int | None = None


def select(
    topic: str | None = None,
    source: str | None = None,
    since: datetime | str | None = None,
    until: datetime | str | None = None,
    zone: tzinfo = UTC,
) -> Selection:
    """A selection from what a user typed. A date with no time means the whole of that day, in `zone`."""
    start, end = _moment("since", since, zone), _moment("until", until, zone)
    if end and isinstance(until, str) and not _NAMES_A_TIME.search(until) and end.year < datetime.max.year:  # noqa: DTZ901
        end += timedelta(days=1) - MICROSECOND
    return Selection(topic or None, source or None, start, end)


def _moment(name: str, given: datetime | str | None, zone: tzinfo) -> datetime | None:
    if isinstance(given, datetime):
        return given if given.tzinfo else given.replace(tzinfo=zone)
    if not given:
        return None
    moment = parse_date(re.sub(r"(T[\d:.]+) (\d\d:?\d\d)$", r"\1+\2", given), zone=zone)
    if moment is None:
        raise InputError(f"{name}: {given[:80]!r} is not a date; write it like 2026-11-18 or 2026-11-18T13:00+03:00")
    return moment
