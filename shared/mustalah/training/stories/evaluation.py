"""Labelled documents, and how far found stories agree with their labels."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from mustalah.analysis.analyzer import Analyzer, Classified, as_documents
from mustalah.columns import Array, Floats
from mustalah.errors import InputError
from mustalah.store.times import to_micros
from mustalah.stories.index import HOUR_MICROS, Placement, StoryIndex
from mustalah.stories.model import StoryDecisions, StoryModel
from mustalah.stories.placing import LOG_COLUMNS, MOST_COMPARISONS, REACH_HOURS
from mustalah.stories.profiles import make_profiles
from mustalah.text.documents import Document

# A span is analysed as one batch.
MAX_SPAN_DOCUMENTS = 10_000


class LabelledDays(NamedTuple):
    """The documents of some days, in order of time, with the number of each one's story."""

    analysed: Classified
    times: Array
    stories: Array


class StoryScore(NamedTuple):
    """`precision` and `recall` are those of B-cubed."""

    documents: int
    b_cubed: float
    pairwise: float
    precision: float
    recall: float


def labelled_spans(documents: Iterable[Document], analyzer: Analyzer) -> Iterator[LabelledDays]:
    """Cut documents wherever no story can reach across the gap. One with no `story` is a story of its own."""
    usable = [one for one in as_documents(documents) if isinstance(one, Document)]
    if not any("story" in one.metadata for one in usable):
        raise InputError("no document has a `story` field: give the articles of one story the same value there")
    times = times_of(usable)
    order = times.argsort(kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(times[order]) > REACH_HOURS * HOUR_MICROS) + 1):
        if len(rows) > MAX_SPAN_DOCUMENTS:
            raise InputError(f"give at most {MAX_SPAN_DOCUMENTS:,} documents of consecutive days, not {len(rows):,}")
        own = [usable[row] for row in rows]
        given = (one.metadata.get("story") for one in own)
        labels = [f"alone {row}" if label in (None, "") else f"story {label}" for row, label in enumerate(given)]
        yield LabelledDays(
            analyzer.classify(analyzer.candidates(own)), times[rows], np.unique(labels, return_inverse=True)[1]
        )


def times_of(documents: Iterable[Document]) -> Array:
    return np.array([to_micros(one.published) if one.published else 0 for one in documents], np.int64)


def group(profiles: Array, times: Array, decisions: StoryDecisions) -> tuple[Placement, Floats]:
    """Place documents in the order given, as a store does. Also returns the log of the comparisons."""
    numbers, unknown = np.arange(1, len(times) + 1), np.zeros(len(times), np.int64)
    log = np.empty((MOST_COMPARISONS * len(times), LOG_COLUMNS), np.float32)
    index = StoryIndex(len(times))
    return index.add_logging(numbers, times, profiles, Placement(unknown, unknown, {}), numbers, decisions, log)


def evaluate_stories(model: StoryModel, spans: Iterable[LabelledDays]) -> StoryScore:
    return score_groups(
        (span.stories, group(make_profiles(*span.analysed, model), span.times, model.decisions)[0].stories)
        for span in spans
    )


def score_groups(spans: Iterable[tuple[Array, Array]]) -> StoryScore:
    """Compare each span's labelled groups with those found."""
    sizes = [[_group_sizes(*own) for own in ((wanted,), (found,), (wanted, found))] for wanted, found in spans]
    wanted, found, both = np.concatenate(sizes, axis=1)
    precision, recall = float((both / found).mean()), float((both / wanted).mean())
    links = int((wanted + found - 2).sum())
    pairwise = 2 * int((both - 1).sum()) / links if links else 1.0
    return StoryScore(len(both), 2 * precision * recall / (precision + recall), pairwise, precision, recall)


def _group_sizes(*labels: Array) -> Array:
    """For each document, how many have the same labels."""
    _, groups, sizes = np.unique(np.column_stack(labels), axis=0, return_inverse=True, return_counts=True)
    return sizes[groups.ravel()]
