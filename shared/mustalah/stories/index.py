"""The documents of some periods, in memory, for new ones to find their stories among."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from mustalah.columns import Array, Floats, Ints
from mustalah.stories import placing
from mustalah.stories.model import StoryDecisions
from mustalah.stories.placing import COPY_OF, HOUR, LENGTH, PARENT, PERIOD_HOURS, REACH_HOURS, UNDECIDED, VOTES
from mustalah.stories.profiles import PROFILE

HOUR_MICROS = 3_600_000_000
_NO_LOG = np.empty((0, placing.LOG_COLUMNS), np.float32)


class StoryInput(Struct):
    """What a batch brings. A document's `seed` is the number of a story or a wording that it starts."""

    profiles: Array
    seeds: Array
    decisions: StoryDecisions


class Placement(NamedTuple):
    """The `stories` and `wordings` of some documents, and the earlier stories that `merged` into others."""

    stories: Array
    wordings: Array
    merged: dict[int, int]


def periods_near(times: Array) -> set[int]:
    """The periods that may hold neighbours of documents with these times."""
    hours = np.unique(times // HOUR_MICROS)[:, None] + [*range(-REACH_HOURS, REACH_HOURS, PERIOD_HOURS), REACH_HOURS]
    return set(np.unique(hours // PERIOD_HOURS).tolist())


def new_slots(times: Array, profiles: Array) -> Ints:
    """The slots of documents that have yet to be placed."""
    slots = np.full((len(times), placing.COLUMNS), UNDECIDED, np.int32)
    slots[:, HOUR], slots[:, LENGTH] = times // HOUR_MICROS, profiles["length"]
    slots[:, placing.SOURCE], slots[:, VOTES], slots[:, placing.SIZE] = profiles["source"], 0, 0
    return slots


class StoryIndex:
    """Holds up to `capacity` documents. Its owner notes which `periods` it has added."""

    def __init__(self, capacity: int) -> None:
        assert capacity < 1 << placing.SLOT_BITS
        self.capacity, self.size = capacity, 0
        self.periods: set[int] = set()
        self._profiles = np.zeros(capacity, PROFILE)
        self._slots = np.zeros((capacity, placing.COLUMNS), np.int32)
        self._buckets = np.zeros((1 << capacity.bit_length(), placing.BUCKET), np.uint32)
        # Only a root has a story, and only a slot that is its own `COPY_OF` has a wording.
        self._docs, self._stories, self._wordings = np.zeros((3, capacity), np.int64)

    def add(
        self, docs: Array, times: Array, profiles: Array, known: Placement, seeds: Array, decisions: StoryDecisions
    ) -> Placement:
        """Place documents in order. A story or a wording that is `known` stays, and one that is 0 is decided."""
        return self.add_logging(docs, times, profiles, known, seeds, decisions, _NO_LOG)[0]

    def add_logging(
        self, docs: Array, times: Array, profiles: Array, known: Placement, seeds: Array, decisions: StoryDecisions,
        log: Floats,
    ) -> tuple[Placement, Floats]:  # fmt: skip
        """Also return the comparisons that were made, as far as `log` has room, for training to learn from."""
        start, slots = self.size, self._slots
        new = slice(start, start + len(docs))
        self._docs[new], self._profiles[new] = docs, profiles
        slots[new] = new_slots(times, profiles)
        slots[new, PARENT] = _link(self._stories[: new.stop], known.stories, seeds)
        slots[new, COPY_OF] = _link(self._wordings[: new.stop], known.wordings, seeds)
        was_root = np.flatnonzero(self._stories[:start])
        arrays = self._profiles, slots, self._buckets
        logged = placing.place(*arrays, range(start, new.stop), decisions, log)
        self.size, own = new.stop, np.arange(start, new.stop)

        absorbed = np.concatenate([was_root[slots[was_root, PARENT] != was_root], own[slots[new, PARENT] != own]])
        # A story that began among these documents was never stored, so nothing need lead from it.
        stored = absorbed[(absorbed < start) | np.isin(self._stories[absorbed], known.stories)]
        pairs = zip(self._stories[stored].tolist(), self._stories[self._roots(stored)].tolist(), strict=True)
        merged = {old: living for old, living in pairs if old and old != living}
        self._stories[absorbed] = self._wordings[own[slots[new, COPY_OF] != own]] = 0
        return Placement(self._stories[self._roots(own)], self._wordings[slots[new, COPY_OF]], merged), log[:logged]

    def remove(self, docs: Array) -> None:
        self._slots[np.flatnonzero(np.isin(self._docs[: self.size], docs)), LENGTH] = -1

    def _roots(self, members: Array) -> Array:
        while ((parents := self._slots[members, PARENT]) != members).any():
            members = parents
        return members


def _link(numbers: Array, known: Array, seeds: Array) -> Array:
    """For the last slots of `numbers`, the slot that stands for each one's known number. Gives new ones theirs."""
    start, links = len(numbers) - len(known), np.full(len(known), UNDECIDED, np.int32)
    numbers[start:] = np.where(known == 0, seeds, 0)
    (given,) = np.nonzero(known)
    if len(given):
        wanted, firsts, which = np.unique(known[given], return_index=True, return_inverse=True)
        holders, places = start + given[firsts], wanted.searchsorted(numbers[:start]).clip(max=len(wanted) - 1)
        (held,) = np.nonzero(wanted[places] == numbers[:start])
        holders[places[held]] = held
        numbers[holders], links[given] = wanted, holders[which]
    return links
