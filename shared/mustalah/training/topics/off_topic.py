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
from mustalah.errors import InputError
from mustalah.text.documents import Document
from mustalah.topics.bags import WORD, kinds, word_bags
from mustalah.training.topics.examples import Finder, TopicExamples, presence, to_matrix
from mustalah.training.topics.linear import FittedTopics, unit_vectors

# A story is on a theme if it has this many of its words, and they are this share of all its different words.
LEAST_WORDS, LEAST_SHARE = 4, 0.045
# A story with this many exception words is on topic. Such stories are the hard cases, so each counts for several.
LEAST_EXCEPTIONS, EXCEPTION_SHARE = 2, 5
# Stories that come this close to the mark teach nothing either way.
DOUBTFUL = 0.66
# Each theme also teaches through made-up stories, since the documents may have none on it.
MADE_UP, MADE_UP_WORDS, FILLER = 100, (3, 12), 4
ROUNDS, SUSPECT = 3, -1.0
# A loose fit generalises from the words to the stories, but its log-odds are too timid.
COST, SHARPNESS = 0.7, 2.5


@dataclass(frozen=True)
class Themes:
    """The features of each theme's words, and of the words that show a story to be on topic after all."""

    words: list[Hashes]
    exceptions: Hashes

    @classmethod
    def from_lines(cls, lines: Sequence[str], find: Finder) -> "Themes":
        """A line is a theme, unless it starts with a minus: then its words are exceptions."""
        exceptions = " ".join(line for line in lines if line.startswith("-"))
        themes = [_features(line, find) for line in lines if not line.startswith("-")]
        return cls([words for words in themes if len(words)], _features(exceptions.replace("-", " "), find))

    @property
    def keys(self) -> Hashes:
        return np.unique(np.concatenate([self.exceptions, *self.words]))

    def closeness(self, examples: TopicExamples) -> Array:
        """For each document, 1 or more if it is on some theme, and -1 if it is an exception."""
        held = presence(examples.counts)
        needed = np.maximum(LEAST_WORDS, LEAST_SHARE * (held @ (kinds(examples.keys) == WORD)))
        hits = [held @ np.isin(examples.keys, words) for words in self.words]
        excepted = held @ np.isin(examples.keys, self.exceptions) >= LEAST_EXCEPTIONS
        return np.where(excepted, -1, np.max([np.zeros(len(needed)), *hits], axis=0) / needed)


def fit_off_topic(
    themes: Themes, examples: TopicExamples, closeness: Array, fitted: FittedTopics
) -> tuple[Array, float]:
    """Weights over the fitted columns, and a bias, for the log-odds that a story is on one of the themes."""
    keys = examples.keys[fitted.columns]
    stories, openings = examples.counts[:, fitted.columns], to_matrix(examples.openings, keys)
    made_up = _made_up(themes, keys, stories)
    vectors = unit_vectors(vstack([stories, openings, made_up], format="csr"), fitted.importance)
    off, on = closeness >= 1, closeness < DOUBTFUL
    always = np.ones(made_up.shape[0], bool)
    shares = np.concatenate([np.tile(np.where(closeness < 0, EXCEPTION_SHARE, 1), 2), always])
    # Both sides count the same, however rare such stories are among the documents.
    regression = LogisticRegression(
        C=COST, class_weight="balanced", solver="liblinear", dual=True, tol=0.1, max_iter=1000, random_state=0
    )
    for _ in range(ROUNDS):
        is_off = np.concatenate([off, np.zeros_like(off), always])
        taught = np.concatenate([off | on, on, always])
        if is_off[taught].all():
            raise InputError("every document is on or near an off-topic theme: the themes' words are too common")
        regression.fit(vectors[taught], is_off[taught], shares[taught])
        # The words miss many stories on the themes. Those that now look like one stop counting as on topic.
        on &= (closeness < 0) | (regression.decision_function(vectors[: len(on)]) < SUSPECT)
    return SHARPNESS * regression.coef_[0], SHARPNESS * float(regression.intercept_[0])


def _features(line: str, find: Finder) -> Hashes:
    keys = word_bags(find([Document(word) for word in line.split()]).tagged).keys
    return np.unique(keys[kinds(keys) == WORD])


def _made_up(themes: Themes, keys: Hashes, stories: csr_matrix) -> csr_matrix:
    """A few of a theme's words, among features drawn from all the stories."""
    random = np.random.default_rng(0)
    rows = [
        np.union1d(random.choice(keys.searchsorted(words), size), random.choice(stories.indices, FILLER * size))
        for words in themes.words
        for size in random.integers(*MADE_UP_WORDS, MADE_UP)
    ]
    bounds = np.cumsum([0, *map(len, rows)])
    return csr_matrix((np.ones(bounds[-1], np.float32), np.concatenate(rows), bounds), (len(rows), len(keys)))
