"""Where and when a term occurs: its documents, its concordance and its timeline."""

from typing import get_args

import numpy as np

from mustalah.answers import Interval, Line, Order, Point
from mustalah.candidates.matching import possible_keys
from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.search.matcher import SLIP, term_keys
from mustalah.store.commits import Kind, StoredDocument
from mustalah.store.counts import count
from mustalah.store.database import among
from mustalah.store.renames import Renames
from mustalah.store.selection import Selection
from mustalah.store.spelling import find_places
from mustalah.store.store import stored_documents
from mustalah.store.times import from_micros
from mustalah.store.view import View
from mustalah.text.hashing import hash_keys
from mustalah.text.letters import fold
from mustalah.text.tokens import clean_words

MAX_TERM_CHARACTERS = 200
MAX_POINTS = 5_000
# Sorting by a neighbour reads each line's document, so it sorts this many of the latest lines.
MAX_SORTED_LINES = 2_000

_CONTEXT_CHARACTERS = 60
_HOUR = 3_600_000_000
_LENGTHS: dict[Interval, int] = {"hour": 1, "day": 24, "week": 7 * 24, "month": 28 * 24, "year": 365 * 24}


def resolve(view: View, term: str) -> tuple[Kind, Array]:
    """The table and the key that a written form has in this corpus. There is no key if it never occurs."""
    if len(term) > MAX_TERM_CHARACTERS:
        raise InputError(f"term has {len(term):,} characters; the limit is {MAX_TERM_CHARACTERS}")
    texts = possible_keys(term)
    if not texts:
        raise InputError(f"term {term!r} has no word")
    kind: Kind = "phrases" if " " in texts[0] else "words"
    keys = hash_keys(texts).view(np.int64)
    frequencies = count(view.of(Selection()), kind, keys).look_up("frequency", keys)
    return kind, keys[frequencies > SLIP * frequencies.max()][:1]


def occurrences_of(view: View, term: str) -> str:
    """SQL for a term's occurrences in the view, in all the spellings that are merged with it."""
    kind, keys = resolve(view, term)
    if (aliases := view.glossary.aliases) and any(map(aliases.touches, readings := term_keys(term, aliases))):
        renames = Renames({readings[0]: readings})
        return renames.occurrences(view, renames.heads)
    return view.occurrences(kind, f"key IN {among(keys)}")


def find_documents(view: View, term: str | None, start: int, limit: int) -> list[StoredDocument]:
    """The latest first."""
    having = "true" if term is None else f"doc IN (SELECT doc FROM {occurrences_of(view, term)})"
    page = f"ORDER BY time DESC, version DESC LIMIT {limit:d} OFFSET {start:d}"
    return stored_documents(view, f"{view.documents} WHERE {having} {page}")


def find_lines(view: View, term: str, order: Order, start: int, limit: int) -> list[Line]:
    """The latest first, or in the alphabetical order of the words before or after the term."""
    if order not in get_args(Order):
        raise InputError(f"sort must be one of {', '.join(get_args(Order))}, not {order!r}")
    page = f"LIMIT {limit:d} OFFSET {start:d}" if order == "time" else f"LIMIT {MAX_SORTED_LINES}"
    found = view.columns(f"""SELECT doc, spot, time FROM {occurrences_of(view, term)} JOIN {view.documents} USING (doc)
        ORDER BY time DESC, version DESC, spot {page}""")
    lines = {}
    for batch, rows, firsts, lasts in find_places(view, found["doc"], found["spot"]):
        for row, field, begin, end in zip(rows, *(part.tolist() for part in batch.locate(firsts, lasts)), strict=True):
            document = batch.tagged.documents[field // 2]
            text = document.text if field % 2 else document.title
            lines[row] = Line(
                document.id, document.title, document.source, document.url, from_micros(found["time"][row]),
                "text" if field % 2 else "title", begin, end, *_in_context(text, begin, end),
            )  # fmt: skip
    ordered = [lines[row] for row in sorted(lines)]
    if order == "time":
        return ordered
    return sorted(ordered, key=lambda line: _neighbours(line, order))[start : start + limit]


def find_timeline(view: View, term: str, interval: Interval | None) -> list[Point]:
    """A point for every period from the view's first document to its last, in UTC. Weeks start on Monday."""
    if interval is not None and interval not in _LENGTHS:
        raise InputError(f"interval must be one of {', '.join(_LENGTHS)}, not {interval!r}")
    occurrences = occurrences_of(view, term)
    first, last = view.rows(f"SELECT min(time), max(time) FROM {view.documents}")[0]
    if first is None:
        return []
    hours = (last - first) / _HOUR
    interval = interval or ("hour" if hours < 24 else "day" if hours < 24_000 else "month" if hours < 1e6 else "year")
    if hours / _LENGTHS[interval] > MAX_POINTS:
        raise InputError(f"that is over {MAX_POINTS:,} {interval}s: choose a longer interval, or set since and until")

    def period(time: object) -> str:
        return f"date_trunc('{interval}', make_timestamp({time}::BIGINT))"

    points = view.rows(f"""
        SELECT epoch_us(period), coalesce(sum(frequency), 0), count(frequency), count(doc)
        FROM generate_series({period(f"({first})")}, {period(f"({last})")}, INTERVAL 1 {interval}) AS periods(period)
        LEFT JOIN (SELECT doc, {period("time")} AS period FROM {view.documents}) USING (period)
        LEFT JOIN (SELECT doc, count(*) AS frequency FROM {occurrences} GROUP BY doc) USING (doc)
        GROUP BY period ORDER BY period""")
    return [Point(from_micros(time), *counts) for time, *counts in points]


def _in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """What stands before, at and after a span, cut between words."""
    before, after = text[max(0, start - _CONTEXT_CHARACTERS) : start], text[end : end + _CONTEXT_CHARACTERS]
    if start > _CONTEXT_CHARACTERS:
        before = before.partition(" ")[2] or before
    if end + _CONTEXT_CHARACTERS < len(text):
        after = after.rpartition(" ")[0] or after
    return before, text[start:end], after


def _neighbours(line: Line, order: Order) -> list[str]:
    """The words on one side, nearest first. A clitic on the term itself is not one."""
    if order == "after":
        return [fold(word) for word in clean_words(line.after)]
    words = clean_words(line.before)
    return [fold(word) for word in reversed(words[:-1] if line.before[-1:].isalpha() else words)]
