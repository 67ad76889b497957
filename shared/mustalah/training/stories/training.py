"""Learning when groups of documents are one story, from the comparisons that placing them really makes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs
from sklearn.linear_model import LogisticRegression

from mustalah.columns import Array, Floats
from mustalah.errors import InputError
from mustalah.stories.model import STORY_FEATURES, StoryDecisions, StoryModel, story_model
from mustalah.stories.placing import FEATURES
from mustalah.stories.profiles import describe_words, make_profiles
from mustalah.training.stories.evaluation import LabelledDays, group
from mustalah.training.stories.word_weights import find_pairs, fit_word_weights, join_words

LEAST_GROUPED = 100
_ROUNDS, _FREEDOM = 3, 0.1
_OVERLAY = 0.5  # Its weight. Less suits quiet streams slightly better, and busy ones worse.


class _Stream(NamedTuple):
    profiles: Array
    times: Array
    stories: Array
    weight: float = 1


def train_stories(spans: Sequence[LabelledDays]) -> StoryModel:
    """A new model, with the bundled one's weights for reprints."""
    grouped = sum(int((np.bincount(span.stories)[span.stories] > 1).sum()) for span in spans)
    if grouped < LEAST_GROUPED:
        raise InputError(f"training needs {LEAST_GROUPED} documents that share a story with another, not {grouped}")
    # Pairs from different spans teach which words recur in the news without making it one story.
    words = join_words([describe_words(span.analysed.candidates) for span in spans])
    pairs = find_pairs(words, _keep_apart([span.stories for span in spans]))
    start, reprint = np.zeros(FEATURES, np.float32), story_model().decisions.reprint
    start[STORY_FEATURES.index("mean words")], start[STORY_FEATURES.index("bias")] = 1, -0.3
    model = StoryModel(*fit_word_weights(pairs), StoryDecisions(start, reprint))
    streams = [_Stream(make_profiles(*span.analysed, model), span.times, span.stories) for span in spans]
    return replace(model, decisions=_fit_decisions([*streams, _overlay(streams)], model.decisions))


def _keep_apart(stories: Sequence[Array]) -> Array:
    """The stories of several spans in one column."""
    return np.concatenate([own * len(stories) + number for number, own in enumerate(stories)])


def _overlay(streams: Sequence[_Stream]) -> _Stream:
    """All the days as if they were the same days. A busy stream has many events about one place or person at once."""
    times = np.concatenate([one.times - one.times[0] for one in streams])
    stories = _keep_apart([one.stories for one in streams])
    order = times.argsort(kind="stable")
    return _Stream(np.concatenate([one.profiles for one in streams])[order], times[order], stories[order], _OVERLAY)


def _fit_decisions(streams: Sequence[_Stream], decisions: StoryDecisions) -> StoryDecisions:
    """Each round places the documents as the round before has learnt to: in order of time, and shuffled."""
    random, examples = np.random.default_rng(0), []
    for _ in range(_ROUNDS):
        for profiles, times, stories, weight in streams:
            for order in (np.arange(len(times)), random.permutation(len(times))):
                features, shares, moved = _examples(group(profiles[order], times[order], decisions)[1], stories[order])
                examples.append((features, shares, moved * weight))
        weights = _fit(*(np.concatenate(column) for column in zip(*examples, strict=True)))
        decisions = structs.replace(decisions, story=weights)
    return decisions


def _examples(log: Floats, stories: Array) -> tuple[Floats, Array, Array]:
    """Each comparison's features, the share of its pairs that are one story, and the documents that it would move."""
    ones, others = np.split(log[:, FEATURES:].astype(np.int64), 2, axis=1)
    is_pair = (ones >= 0)[:, :, None] & (others >= 0)[:, None]
    is_same = is_pair & (stories[ones][:, :, None] == stories[others][:, None])
    moved = np.minimum((ones >= 0).sum(axis=1), (others >= 0).sum(axis=1))
    return log[:, :FEATURES], is_same.sum(axis=(1, 2)) / is_pair.sum(axis=(1, 2)), moved


def _fit(features: Floats, shares: Array, importance: Array) -> Floats:
    """A logistic model, to which each comparison is partly a yes and partly a no. The last feature is the bias."""
    means, scales = features[:, :-1].mean(axis=0), features[:, :-1].std(axis=0) + 1e-3
    inputs = np.tile((features[:, :-1] - means) / scales, (2, 1))
    parts = np.concatenate([importance * (1 - shares), importance * shares])
    fitted = LogisticRegression(C=_FREEDOM, max_iter=500).fit(inputs, np.repeat([0, 1], len(shares)), parts)
    weights = fitted.coef_[0] / scales
    return np.append(weights, fitted.intercept_ - means @ weights).astype(np.float32)
