"""A view's documents and occurrences over time. Times are in microseconds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from mustalah.columns import Array
from mustalah.store.database import Columns
from mustalah.store.occurrences import term_occurrences, wanted_occurrences
from mustalah.store.rows import FIRST
from mustalah.store.stories import are_first
from mustalah.store.view import View


class WindowCounts(NamedTuple):
    """A key's counts in a window. `originals` are the documents that are no reprints."""

    frequency: int = 0
    documents: int = 0
    originals: int = 0


def time_span(view: View) -> tuple[int, int] | None:
    """The times of the earliest and the latest document, if there are any."""
    first, last = view.rows(f"SELECT min(time), max(time) FROM {view.documents}")[0]
    return None if first is None else (first, last)


def count_undated(view: View) -> tuple[int, int]:
    """How many documents have no date, and how many there are."""
    undated, total = view.rows(f"SELECT count(*) FILTER (NOT dated), count(*) FROM {view.documents}")[0]
    return undated, total


def outermost_times(view: View, limit: int, latest: bool, every_undated: bool) -> Columns:
    """The `time`, `arrived` and `dated` of the latest or the earliest documents, from the outermost in.

    Unless `every_undated`, an undated document is left out if most of those that arrived with it have dates.
    """
    undated_jobs = f"SELECT arrived FROM {view.documents} GROUP BY arrived HAVING 2 * count_if(dated) <= count(*)"
    wanted = "true" if every_undated else f"dated OR arrived IN ({undated_jobs})"
    first = f"ORDER BY time {'DESC' if latest else 'ASC'}, arrived LIMIT {limit:d}"
    return view.columns(f"SELECT time, arrived, dated FROM {view.documents} WHERE {wanted} {first}")


def latest_counted_time(view: View, until: int) -> int | None:
    """The time of the latest document up to `until` that isn't waiting to be reindexed."""
    sql = f"SELECT max(time) FROM {view.documents} WHERE time <= {until:d} AND NOT stale"
    latest: int | None = view.rows(sql)[0][0]
    return latest


def find_originals(view: View) -> tuple[Array, Array, Array]:
    """Each document's number and words, in order of time, and whether it is no reprint of an earlier one of them."""
    found = view.columns(f"SELECT doc, words, wording FROM {view.documents} ORDER BY time, version")
    return found["doc"], found["words"], are_first(found["wording"])


def count_by_period(view: View, counted: Sequence[str] | Columns, bounds: Array) -> Columns:
    """The `frequency`, `documents` and `total` of each period between `bounds`.

    What is `counted` is a term in the keys of its spellings, or the `frequency` of each `doc`. The totals are of the
    documents under every filter but the query.
    """
    tables = {"counted": counted} if isinstance(counted, dict) else {}
    rows = (
        "counted"
        if isinstance(counted, dict)
        else f"(SELECT doc, count(*) AS frequency FROM {term_occurrences(view, counted)} GROUP BY doc)"
    )
    found = view.columns(f"SELECT time, frequency FROM {rows} JOIN {view.documents} USING (doc)", **tables)
    whole = view.of(replace(view.selection, matching=None))
    times = whole.columns(f"SELECT time FROM {whole.documents}")["time"]

    def count(times: Array, weights: Array | None = None) -> Array:
        return np.bincount(bounds.searchsorted(times, "right"), weights, len(bounds) + 1)[1:-1].astype(np.int64)

    return {
        "frequency": count(found["time"], found["frequency"]),
        "documents": count(found["time"]),
        "total": count(times),
    }


def count_by_window(
    view: View, keys: Array, reprints: Array, end: int, width: int
) -> tuple[dict[int, int], dict[tuple[int, int], WindowCounts]]:
    """The number of documents by window, and the counts by key and window. Windows are numbered back from `end`."""
    ages = f"(SELECT doc, ({end} - time) // {width} AS age, doc IN (FROM reprints) AS reprint FROM {view.documents})"
    tables = {"wanted": {"key": keys}, "reprints": {"doc": reprints}}
    totals = dict(view.rows(f"SELECT age, count(*) FROM {ages} GROUP BY age", **tables))
    found = view.rows(
        f"""SELECT key, age, count(*), sum(marks & {FIRST}), sum((marks & {FIRST}) * (NOT reprint)::INTEGER)
        FROM {wanted_occurrences(view)} JOIN {ages} USING (doc) GROUP BY key, age""",
        **tables,
    )
    return totals, {(key, age): WindowCounts(*numbers) for key, age, *numbers in found}
