"""Giving documents their stories, in the transaction that stores them."""

import numpy as np
from cachetools import LRUCache

from mustalah.columns import Array
from mustalah.store.change import Change
from mustalah.store.database import Columns, among
from mustalah.stories.index import HOUR_MICROS, Placement, StoryIndex, StoryInput, periods_near
from mustalah.stories.model import StoryDecisions
from mustalah.stories.placing import PERIOD_HOURS
from mustalah.stories.profiles import read_profiles, similarities

# The most stored documents to bring into one index, and the most room that all corpora's indexes have together.
MOST_LOADED, MOST_HELD = 250_000, 350_000
_LEAST_ROOM, _ROWS_AT_ONCE = 4_000, 30_000
# A replacement stays in its story if it is this similar to what it replaces.
_SAME_SUBJECT = 0.4
_PERIOD_MICROS = PERIOD_HOURS * HOUR_MICROS


def read_replaced(change: Change, docs: list[int]) -> dict[int, tuple[int, int, bytes]]:
    """The story, the wording and the profile of those documents that have them."""
    where = f"doc BETWEEN {min(docs)} AND {max(docs)} AND doc IN {among(docs)} AND story != 0"
    return {
        row[0]: row[1:] for row in change.sql.rows(f"SELECT doc, story, wording, profile FROM documents WHERE {where}")
    }


class StoryWriter:
    """Keeps an index of each corpus's documents around the times that arrive. The store can always rebuild it."""

    def __init__(self) -> None:
        self._indexes = LRUCache[int, StoryIndex](MOST_HELD, lambda index: min(index.capacity, MOST_HELD))

    def place(
        self,
        change: Change,
        docs: Array,
        times: Array,
        given: StoryInput,
        replaced: list[tuple[int, int, bytes] | None],
    ) -> Columns:
        """The story columns of some documents that are about to be appended. Stories that merge are rewritten."""
        self.forget_removed(change)
        index = self._index_near(change, times, given.decisions)
        profiles = given.profiles
        placed = index.add(docs, times, profiles, _inherited(profiles, replaced), given.seeds, given.decisions)
        if placed.merged:
            _write_merges(change, placed.merged)
        return {"story": placed.stories, "wording": placed.wordings}

    def forget_removed(self, change: Change) -> None:
        if change.removed and (index := self._indexes.get(change.corpus.number)):
            index.remove(np.concatenate(change.removed))
        change.removed.clear()
        if change.cleared:
            self._indexes.pop(change.corpus.number, None)

    def reset(self) -> None:
        """Drop the indexes, which hold what a failed transaction never stored."""
        self._indexes.clear()

    def _index_near(self, change: Change, times: Array, decisions: StoryDecisions) -> StoryIndex:
        """An index with the stored documents near some times, and with room for as many more as there are times."""
        periods, index = periods_near(times), self._indexes.get(change.corpus.number)
        docs = _docs_in(change, periods - index.periods if index else periods)
        if index is None or index.size + len(docs) + len(times) > index.capacity:
            docs = _docs_in(change, periods) if index else docs
            self._indexes.pop(change.corpus.number, None)
            room = min(max(len(docs), _LEAST_ROOM), MOST_HELD - MOST_LOADED)
            index = self._indexes[change.corpus.number] = StoryIndex(len(docs) + len(times) + room)
        for start in range(0, len(docs), _ROWS_AT_ONCE):
            part = docs[start : start + _ROWS_AT_ONCE]
            sql = f"""SELECT doc, time, story, wording, profile FROM documents
                WHERE doc BETWEEN {part[0]} AND {part[-1]} AND doc IN (FROM part) ORDER BY doc"""
            found = change.sql.columns(sql, part={"doc": part})
            known = Placement(found["story"], found["wording"], {})
            index.add(part, found["time"], read_profiles(found["profile"]), known, known.stories, decisions)
        index.periods |= periods
        return index


def _docs_in(change: Change, periods: set[int]) -> Array:
    """The last stored documents of some periods, in order."""
    if not periods:
        return np.empty(0, np.int64)
    first, end = min(periods) * _PERIOD_MICROS, (max(periods) + 1) * _PERIOD_MICROS
    sql = f"""SELECT doc FROM documents WHERE corpus = {change.corpus.number} AND time >= {first} AND time < {end}
        AND story != 0 AND (time - {first}) // {_PERIOD_MICROS} + {min(periods)} IN {among(periods)}"""
    return np.sort(change.sql.columns(sql)["doc"])[-MOST_LOADED:]


def _inherited(profiles: Array, replaced: list[tuple[int, int, bytes] | None]) -> Placement:
    """What documents keep of those that they replace: a correction its story, and the same text its wording too."""
    stories, wordings = np.zeros((2, len(profiles)), np.int64)
    if earlier := {row: one for row, one in enumerate(replaced) if one}:
        rows, (old_stories, old_wordings, packed) = np.array([*earlier]), zip(*earlier.values(), strict=True)
        old, new = read_profiles(packed), profiles[rows]
        is_same = (old["sketch"] == new["sketch"]).all(axis=1)
        is_alike = similarities(new, rows, old, rows) >= _SAME_SUBJECT
        stories[rows], wordings[rows] = (is_same | is_alike) * old_stories, is_same * old_wordings
    return Placement(stories, wordings, {})


def _write_merges(change: Change, merged: dict[int, int]) -> None:
    corpus, last = change.corpus.number, change.counters.last_number
    pairs = {"old": np.array([*merged], np.int64), "living": np.array([*merged.values()], np.int64)}
    change.sql.rows(
        f"""UPDATE documents SET story = living FROM pairs WHERE corpus = {corpus} AND story = old;
        UPDATE merges SET target = living FROM pairs WHERE corpus = {corpus} AND target = old;
        INSERT INTO merges SELECT {corpus}, old, living, {last} FROM pairs""",
        pairs=pairs,
    )
