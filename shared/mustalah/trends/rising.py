"""Terms and names that rise in a window, against the time before it."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import chain

import numpy as np
from msgspec.structs import replace

from mustalah.answers import Point, Trend
from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.glossary.decisions import Glossary
from mustalah.keyphrases.knowledge import background_documents
from mustalah.lexicon.word_classes import PREPOSITIONS
from mustalah.store.counts import KeyCounts, count_renamed, most_frequent
from mustalah.store.occurrences import count_documents_with, documents_with
from mustalah.store.periods import WindowCounts, count_by_window, find_originals, latest_counted_time
from mustalah.store.renames import Renames
from mustalah.store.rows import NAME
from mustalah.store.spelling import name_terms
from mustalah.store.times import MICROSECOND, from_micros, to_micros
from mustalah.store.view import View
from mustalah.terminology.association import log_likelihood
from mustalah.terminology.candidates import TermCandidates, apply_glossary
from mustalah.terminology.model import TermModel
from mustalah.terminology.stop_lists import StopRules
from mustalah.terminology.termhood import RatedCandidates
from mustalah.terminology.terms import rank
from mustalah.trends.time_range import window_end

SERIES_WINDOWS = 12
MIN_DOCUMENTS = 3

_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_LONGEST_WINDOW = timedelta(days=3660)
# Long enough to have seen whatever comes round every week.
_SHORTEST_BASELINE = timedelta(days=28) // MICROSECOND
# The least that a baseline may hold, as a share of the window's documents.
_LEAST_BASELINE_SHARE = 0.1
_MAX_CANDIDATES, _ROWS_PER_TREND = 3_000, 15
_LEAST_RISE, _LEAST_QUALITY = 1.5, 0.15
# G² at p = 0.05.
_SIGNIFICANT = 3.84
# At p = 0.001: watched terms are tested again and again, and each finding sends an alert.
_SIGNIFICANT_FOR_ALERTS = 10.83
# A lone name says less than a phrase about the same documents.
_SINGLE_WORD_WEIGHT = 0.6
# A phrase is of a listed trend's story if that share of its documents have the trend: the lower, if a word is shared.
_SAME_STORY, _SAME_PHRASE = 0.7, 0.3
_MOST_PER_STORY, _MOST_RELATED = 2, 8
SAMPLE_WORDS, _LEAST_SAMPLE = 500_000, 1_000


def parse_window(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,7}) ?([mhdw])", text.strip().lower())
    if not found or not timedelta() < (window := int(found[1]) * _UNITS[found[2]]) <= _LONGEST_WINDOW:
        raise InputError(f"window must be like 30m, 24h, 7d or 2w, and at most ten years, not {text[:40]!r}")
    return window


def find_trends(
    view: View, glossary: Glossary, rules: StopRules | None, model: TermModel, top: int, window: timedelta
) -> list[Trend]:
    """What rises in the window that ends at `window_end`, the best first."""
    end, width = to_micros(window_end(view)), window // MICROSECOND
    during, originals, reprints = _sample(_between(view, end - width, end))
    names = most_frequent(during, "words", _MAX_CANDIDATES)
    counts = most_frequent(during, "phrases", max(_MAX_CANDIDATES, 10 * top)).without_fragments()
    counts += names.only(2 * names.total("frequency", NAME) > names.total("frequency"))
    during, counts = apply_glossary(during, glossary, counts, single_words=True)
    view = during.of(view.selection)
    terms = RatedCandidates(during, counts.only(counts.total("documents") >= MIN_DOCUMENTS), rules, model)
    if not len(terms):
        return []
    here = during.size[0]
    expected, g2 = _compare_with_baseline(view, terms.counts, here, end, width)
    # News needn't be a fixed term, though the least fixed phrases, such as dates, rise without being news.
    qualities = terms.complete * np.sqrt(terms.fixed)
    scores = g2 * qualities * np.where(terms.lengths == 1, _SINGLE_WORD_WEIGHT, 1)
    rising = (terms.documents >= _LEAST_RISE * expected) & (g2 >= _SIGNIFICANT) & (qualities >= _LEAST_QUALITY)
    scores = _prefer_full_names(terms, scores * rising)
    ranked_rows = rank(terms, scores)[: min(int(rising.sum()), 100 + _ROWS_PER_TREND * top)]
    stories = _group_by_story(terms, ranked_rows, top)
    forms = name_terms(during, terms.counts, chain(stories, *stories.values()))
    in_full = _count_in_full(view, terms.counts.keys[list(stories)], reprints, end, width)
    return [
        Trend(
            text=forms[row][0],
            key=terms.spellings[row].key,
            score=round(float(scores[row]), 3),
            frequency=latest.frequency,
            documents=latest.documents,
            expected=round(float(expected[row]) * originals / here, 3),
            variants=forms[row][1],
            related=[forms[other][0] for other in related],
            series=series,
            originals=latest.originals,
            since=from_micros(end - width + 1),
            until=from_micros(end),
        )
        for (row, related), (latest, series) in zip(stories.items(), in_full, strict=True)
    ]


def find_rises(
    view: View, terms: Mapping[str, Sequence[str]], window: timedelta
) -> tuple[datetime, dict[str, tuple[int, float]]]:
    """When the window ends, and which of some groups of keys rise in it, with their documents found and expected."""
    end, width, renames = to_micros(window_end(view)), window // MICROSECOND, Renames(terms)
    view = dataclasses.replace(view, renames=renames)
    during, originals, _ = _sample(_between(view, end - width, end))
    counts = count_renamed(during, renames.heads)
    if not len(counts := counts.only(counts.total("documents") >= MIN_DOCUMENTS)):
        return from_micros(end), {}
    documents, scale = counts.total("documents"), originals / during.size[0]
    expected, g2 = _compare_with_baseline(view, counts, during.size[0], end, width)
    return from_micros(end), {
        renames.names[int(counts.keys[row])]: (round(documents[row] * scale), round(float(expected[row] * scale), 3))
        for row in np.flatnonzero((documents >= _LEAST_RISE * expected) & (g2 >= _SIGNIFICANT_FOR_ALERTS))
    }


def _compare_with_baseline(view: View, counts: KeyCounts, here: int, end: int, width: int) -> tuple[Array, Array]:
    """How many of the window's documents the past predicts for each key, and the G² of how many there are."""
    earlier, total = _baseline(view, counts, here, end - width, max(SERIES_WINDOWS * width, _SHORTEST_BASELINE))
    documents = counts.total("documents")
    return earlier * here / total, log_likelihood(documents, documents + earlier, here, here + total)


def _between(view: View, start: int, end: int) -> View:
    """The documents after `start`, up to `end`."""
    return view.of(replace(view.selection, since=from_micros(start + 1), until=from_micros(end)))


def _sample(window: View) -> tuple[View, int, Array]:
    """The documents to find trends in, the number of originals that they stand for, and the reprints.

    Of very many originals, an even sample is enough.
    """
    docs, words, is_original = find_originals(window)
    originals = int(is_original.sum())
    step = min(-(-int(words[is_original].sum()) // SAMPLE_WORDS), originals // _LEAST_SAMPLE)
    return window.of(window.selection, docs[is_original][:: max(step, 1)]), originals, docs[~is_original]


def _baseline(view: View, counts: KeyCounts, documents: int, end: int, length: int) -> tuple[Array, int]:
    """How many earlier documents have each key, and how many there are.

    After a gap they are the last before it. With next to no past, the bundled background stands in for it.
    """
    latest = latest_counted_time(view, end) or end
    before = _between(view, latest - length, latest)
    if before.size[0] < _LEAST_BASELINE_SHARE * documents:
        return background_documents(counts.keys)
    return count_documents_with(before, counts.keys), before.size[0]


def _prefer_full_names(terms: TermCandidates, scores: Array) -> Array:
    """Where most documents with a lone name also have a phrase that holds it, the phrase takes the name's score."""
    inner, outer = terms.nestings
    fuller = (terms.lengths[inner] == 1) & (scores[outer] > 0) & (2 * terms.documents[outer] >= terms.documents[inner])
    raised = scores.copy()
    for name, phrase in zip(inner[fuller], outer[fuller], strict=True):
        raised[phrase], raised[name] = max(raised[phrase], scores[name]), min(raised[name], scores[phrase] / 2)
    return raised


def _group_by_story(terms: TermCandidates, ranked_rows: Array, top: int) -> dict[int, list[int]]:
    """The trends to list, best first, each with the phrases of its story that it stands for."""
    found = documents_with(terms.view, terms.counts.keys[ranked_rows])
    docs = {row: set(found.get(int(terms.counts.keys[row]), ())) for row in ranked_rows.tolist()}
    stories: dict[int, list[int]] = {}
    listed_with: dict[int, int] = {}
    for row, own in docs.items():
        words = set(terms.words[row]) - PREPOSITIONS
        shares = {other: len(own & docs[other]) / max(len(own), 1) for other in stories}
        phrases = [
            other
            for other, share in shares.items()
            if (shared := words & set(terms.words[other]))
            and (share >= _SAME_PHRASE or shared in (words, set(terms.words[other]) - PREPOSITIONS))
        ]
        same_story = [other for other, share in shares.items() if share >= _SAME_STORY]
        if phrases or (same_story and listed_with[same_story[0]] >= _MOST_PER_STORY):
            if len(related := stories[(phrases or same_story)[0]]) < _MOST_RELATED:
                related.append(row)
        elif len(stories) < top:
            stories[row], listed_with[row] = [], 1
            for listed in same_story:
                listed_with[listed] += 1
                listed_with[row] = max(listed_with[row], listed_with[listed])
    return stories


def _count_in_full(
    view: View, keys: Array, reprints: Array, end: int, width: int
) -> list[tuple[WindowCounts, list[Point]]]:
    """For each key: its counts in all of the window's documents, and its series, reprints included."""
    totals, counts = count_by_window(_between(view, end - SERIES_WINDOWS * width, end), keys, reprints, end, width)

    def point(key: int, age: int) -> Point:
        frequency, documents, *_ = counts.get((key, age), WindowCounts())
        # To the millisecond, so that a window that ends with a day starts at midnight.
        return Point(
            from_micros(-(-(end - (age + 1) * width) // 1000) * 1000), frequency, documents, totals.get(age, 0)
        )

    return [(counts[key, 0], [point(key, age) for age in reversed(range(SERIES_WINDOWS))]) for key in keys.tolist()]
