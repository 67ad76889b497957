"""Counting a view by story. A document that has no story yet is one of its own, under a number below 0."""

from typing import NamedTuple

from mustalah.columns import Array
from mustalah.store.database import Columns, among
from mustalah.store.view import View

_STORY, _WORDING = "if(story = 0, -doc, story)", "if(wording = 0, -doc, wording)"


class CoverageTotals(NamedTuple):
    documents: int
    reprints: int
    stories: int
    sources: int


def count_coverage(view: View) -> CoverageTotals:
    counts = f"count(*) - count(DISTINCT {_WORDING}), count(DISTINCT {_STORY}), count(DISTINCT nullif(source, ''))"
    return CoverageTotals(*view.rows(f"SELECT count(*), {counts} FROM {view.documents}")[0])


def count_by_story(view: View, stories: Array) -> dict[int, int]:
    return dict(view.rows(f"SELECT story, count(*) FROM {view.documents} WHERE story IN {among(stories)} GROUP BY 1"))


def document_stories(view: View) -> Columns:
    """The `doc`, in order, `story`, `time` and `event` of each document, and hashes of its `outlet` and `topic`."""
    columns = f"doc, {_STORY} AS story, time, event, hash(source) AS outlet, hash(topic) AS topic"
    return view.columns(f"SELECT {columns} FROM {view.documents} ORDER BY doc")
