"""Counting a view by story. A document that has no story yet is one of its own, under a number below 0."""

from typing import NamedTuple

from mustalah.columns import Array
from mustalah.store.database import Columns, among
from mustalah.store.stories import profiles_of, rows_by_story
from mustalah.store.view import View
from mustalah.stories.cohesion import cohesion

_STORY, _WORDING = "if(story = 0, -doc, story)", "if(wording = 0, -doc, wording)"
# Below this cohesion a story is more and more a heap of items. It is judged on a sample, of at least so many.
_FULL_COHESION, _COHESION_SAMPLE, _LEAST_JUDGED = 0.12, 30, 3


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


def event_shares(view: View, members: Columns) -> dict[int, float]:
    """How far each larger story among the columns of `stories_of` is one event, from 0 to 1."""
    docs, stories = (members[name][~members["is_reprint"]] for name in ("doc", "story"))
    samples = [own[:: -(-len(own) // _COHESION_SAMPLE)] for own in rows_by_story(stories).values()]
    rows = [row for sample in samples if len(sample) >= _LEAST_JUDGED for row in sample]
    profiles = profiles_of(view, docs[rows])
    return {
        story: min(cohesion(profiles[own]) / _FULL_COHESION, 1) ** 3
        for story, own in rows_by_story(stories[rows]).items()
    }


def document_stories(view: View) -> Columns:
    """The `doc`, in order, `story`, `time` and `event` of each document, and hashes of its `outlet` and `topic`."""
    columns = f"doc, {_STORY} AS story, time, event, hash(source) AS outlet, hash(topic) AS topic"
    return view.columns(f"SELECT {columns} FROM {view.documents} ORDER BY doc")
