"""Learning when groups of documents are one story, from the comparisons that placing them really makes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs
from sklearn.linear_model import LogisticRegression

from mustalah.columns import Array, Floats
from mustalah.errors import InputError
from mustalah.stories.model import STORY_FEATURES, StoryDecisions, StoryModel, story_model
from mustalah.stories.placing import FEATURES
from mustalah.stories.profiles import describe_words, make_profiles
from mustalah.training.stories.evaluation import LabelledSpan, group
from mustalah.training.stories.word_weights import find_pairs, fit_word_weights

LEAST_GROUPED = 100
_ROUNDS, _FREEDOM = 3, 0.1
# Taken from the log-odds, as a wrong merge is never undone. Chosen by cross-validation.
_CAUTION = {"bias": 0.3, "merge": 0.3}


def train_stories(spans: Sequence[LabelledSpan]) -> StoryModel:
    """A new model, with the bundled one's weights for reprints."""
    grouped = sum(int((np.bincount(span.stories)[span.stories] > 1).sum()) for span in spans)
    if grouped < LEAST_GROUPED:
        raise InputError(f"training needs {LEAST_GROUPED} documents that share a story with another, not {grouped}")
    pairs = [find_pairs(describe_words(span.analysed.candidates), span.stories) for span in spans]
    start, reprint = np.zeros(FEATURES, np.float32), story_model().decisions.reprint
    start[STORY_FEATURES.index("mean words")], start[STORY_FEATURES.index("bias")] = 1, -0.3
    model = StoryModel(*fit_word_weights(pairs), StoryDecisions(start, reprint))
    profiles = [make_profiles(*span.analysed, model) for span in spans]
    return replace(model, decisions=fit_decisions(spans, profiles, model.decisions))


def fit_decisions(
    spans: Sequence[LabelledSpan], profiles: Sequence[Array], decisions: StoryDecisions
) -> StoryDecisions:
    """Each round places the documents as the round before has learnt to: in order of time, and shuffled."""
    random, examples = np.random.default_rng(0), []
    for _ in range(_ROUNDS):
        for span, own in zip(spans, profiles, strict=True):
            for order in (np.arange(len(own)), random.permutation(len(own))):
                examples.append(_examples(group(own[order], span.times[order], decisions)[1], span.stories[order]))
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
    weights = np.append(weights, fitted.intercept_ - means @ weights)
    return np.array(weights - [_CAUTION.get(name, 0) for name in STORY_FEATURES], np.float32)
