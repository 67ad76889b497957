"""Learning what a story that fits no topic looks like, from a few words for each such kind of story.

Outlets file a storm or a road accident under some section, so their labels teach a model to be sure of it. The
stories that use a theme's words densely are found, and what else they share is learned from them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from mustalah.columns import Array, Hashes
from mustalah.text.documents import Document
from mustalah.topics.bags import WORD, kinds, word_bags
from mustalah.training.topics.examples import Examples, Finder, presence, to_matrix
from mustalah.training.topics.linear import Fitted, unit_vectors

# A story is on a theme if it has this many of its words, and they are this share of all its different words.
LEAST_WORDS, LEAST_SHARE = 5, 0.06
# Stories that come this close to the mark teach nothing either way.
DOUBTFUL = 0.66
# Each theme also teaches through made-up stories, since the documents may have none on it.
MADE_UP, MADE_UP_WORDS = 150, 8
COST, SHARPNESS = 30.0, 1.0


@dataclass(frozen=True)
class Themes:
    """The features of each theme's words."""

    words: list[Hashes]

    @classmethod
    def from_lines(cls, lines: Sequence[str], find: Finder) -> "Themes":
        themes = []
        for line in lines:
            keys = word_bags(find([Document(word) for word in line.split()]).tagged).keys
            themes.append(np.unique(keys[kinds(keys) == WORD]))
        return cls([words for words in themes if len(words)])

    @property
    def keys(self) -> Hashes:
        return np.unique(np.concatenate([np.empty(0, np.uint64), *self.words]))

    def closeness(self, examples: Examples) -> Array:
        """For each document, 1 or more if it is on some theme."""
        held = presence(examples.counts)
        needed = np.maximum(LEAST_WORDS, LEAST_SHARE * (held @ (kinds(examples.keys) == WORD)))
        hits = [held @ np.isin(examples.keys, words) for words in self.words]
        return np.asarray(np.max([np.zeros(len(needed)), *hits], axis=0) / needed)


def fit_off_topic(themes: Themes, examples: Examples, closeness: Array, fitted: Fitted) -> tuple[Array, float]:
    """Weights over the fitted columns, and a bias, for the log-odds that a story is on one of the themes."""
    keys = examples.keys[fitted.columns]
    off, on = np.flatnonzero(closeness >= 1), np.flatnonzero(closeness < DOUBTFUL)
    stories, openings = examples.counts[:, fitted.columns], to_matrix(examples.openings, keys)
    made_up = _made_up(themes, keys)
    vectors = unit_vectors(vstack([made_up, stories[off], stories[on], openings[on]], format="csr"), fitted.importance)
    is_off = np.arange(vectors.shape[0]) < made_up.shape[0] + len(off)
    # Both sides count the same, however rare such stories are among the documents.
    regression = LogisticRegression(
        C=COST, class_weight="balanced", solver="liblinear", dual=True, tol=0.1, max_iter=1000, random_state=0
    ).fit(vectors, is_off)
    return SHARPNESS * regression.coef_[0], SHARPNESS * float(regression.intercept_[0])


def _made_up(themes: Themes, keys: Hashes) -> csr_matrix:
    random = np.random.default_rng(0)
    rows = [random.permutation(keys.searchsorted(words))[:MADE_UP_WORDS] for words in themes.words * MADE_UP]
    bounds = np.cumsum([0, *map(len, rows)])
    return csr_matrix((np.ones(bounds[-1], np.float32), np.concatenate(rows), bounds), (len(rows), len(keys)))
