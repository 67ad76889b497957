"""Which stories rising phrases come from, and how much their documents are about them."""

from collections import Counter

import numpy as np

from mustalah.columns import Array
from mustalah.store.coverage import document_stories
from mustalah.store.occurrences import first_mentions
from mustalah.store.view import View

# A first mention at this token counts half: the headline and the lead come before it.
_OPENING_TOKENS = 40
# Each further mention closes this share of the gap to 1.
_REPEAT = 0.25
# A phrase belongs to the story that has this share of its documents. Half of it will do if most of the story has it.
_STORY_SHARE = 0.5
_MANY_OUTLETS, _OUTLET_SHARE, _OUTLET_CHANCE = 4, 0.8, 0.001
_MOST_RELATED = 8


class PhraseSpread:
    """Some keys' documents in a view. The keys are in order, and each array has a row for each.

    `prominence` is from 0, for passing mentions, to 1, for headlines. `story` is 0 for a phrase that belongs to none.
    `coverage` is the share of the story's documents that have it, and `concentration` the share of its own that are in
    the story. `is_one_outlets` marks a phrase that only one of many outlets uses, such as the name of a section.
    """

    def __init__(self, view: View, keys: Array) -> None:
        found, documents = first_mentions(view, keys), document_stories(view)
        rows, places = keys.searchsorted(found["key"]), documents["doc"].searchsorted(found["doc"])
        self._bounds, self._stories = rows.searchsorted(np.arange(len(keys) + 1)), documents["story"][places]
        self._docs, sizes = found["doc"], np.diff(self._bounds)
        is_early = 1 / (1 + (found["token"] / _OPENING_TOKENS) ** 2)
        self.prominence = np.bincount(rows, 1 - (1 - is_early) * (1 - _REPEAT) ** (found["mentions"] - 1)) / sizes

        story, inside, size = _commonest(rows, documents["story"], places)
        self.coverage, self.concentration = inside / size, inside / sizes
        least = np.where((self.coverage >= _STORY_SHARE) & (inside > 2), _STORY_SHARE / 2, _STORY_SHARE)
        self.story = np.where((inside >= 2) & (self.concentration >= least), story, 0)
        _, inside, size = _commonest(rows, documents["outlet"], places)
        share = size / len(documents["doc"])
        is_no_chance = (share <= 1 / 3) | (share**inside < _OUTLET_CHANCE)
        has_many = len(np.unique(documents["outlet"])) >= _MANY_OUTLETS
        self.is_one_outlets = has_many & is_no_chance & (inside >= _OUTLET_SHARE * sizes)

    def documents_in_story(self, row: int) -> Array:
        """The documents of a phrase's story that have the phrase."""
        own = slice(self._bounds[row], self._bounds[row + 1])
        docs: Array = self._docs[own][self._stories[own] == self.story[row]]
        return docs

    def group(self, ranked_rows: Array) -> dict[int, list[int]]:
        """The rows to list, one for each story, each with the others that it stands for.

        A phrase of no one story is listed too, unless most of its documents are in the stories of a trend above it.
        """
        listed: dict[int, list[int]] = {}
        heads: dict[int, int] = {}
        touched: dict[int, int] = {}
        for row in ranked_rows.tolist():
            if story := int(self.story[row]):
                stories, head = [story], heads.setdefault(story, row)
            else:
                stories = self._stories[self._bounds[row] : self._bounds[row + 1]].tolist()
                head, count = Counter(touched.get(story, row) for story in stories).most_common(1)[0]
                head = head if count >= _STORY_SHARE * len(stories) else row
            if head == row:
                listed[row] = []
                touched = dict.fromkeys(stories, row) | touched
            elif len(listed[head]) < _MOST_RELATED:
                listed[head].append(row)
        return listed


def _commonest(rows: Array, labels: Array, places: Array) -> tuple[Array, Array, Array]:
    """For each row: the commonest label of its documents, how many of those have it, and how many of all."""
    values, numbers, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    pairs, counts = np.unique(rows * len(values) + numbers[places], return_counts=True)
    owners, numbers = np.divmod(pairs, len(values))
    order = np.lexsort((sizes[numbers], -counts, owners))
    best = order[np.diff(owners[order], prepend=-1) > 0]
    return values[numbers[best]], counts[best], sizes[numbers[best]]
