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
from mustalah.lexicon.word_classes import CALENDAR, TIME_UNITS
from mustalah.store.counts import KeyCounts, count_renamed, most_frequent
from mustalah.store.occurrences import count_documents_with
from mustalah.store.periods import WindowCounts, count_by_window, find_originals, latest_counted_time
from mustalah.store.renames import Renames
from mustalah.store.rows import NAME
from mustalah.store.spelling import name_terms
from mustalah.store.stories import headings_of, stories_of, story_id, typical_documents
from mustalah.store.times import MICROSECOND, from_micros, to_micros
from mustalah.store.view import View
from mustalah.terminology.association import log_likelihood
from mustalah.terminology.candidates import TermCandidates, apply_glossary
from mustalah.terminology.model import TermModel
from mustalah.terminology.stop_lists import StopRules
from mustalah.terminology.termhood import RatedCandidates
from mustalah.terminology.terms import rank
from mustalah.trends.grouping import PhraseSpread
from mustalah.trends.time_range import window_end

SERIES_WINDOWS = 12
MIN_DOCUMENTS = 3

_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
LONGEST_WINDOW = timedelta(days=3660)
# Long enough to have seen whatever comes round every week.
_SHORTEST_BASELINE = timedelta(days=28) // MICROSECOND
# In a stream with so many documents a week, the last week says as much.
AMPLE_BASELINE, _WEEK = 100_000, timedelta(weeks=1) // MICROSECOND
# The least that a baseline may hold, as a share of the window's documents.
_LEAST_BASELINE_SHARE = 0.1
_MAX_CANDIDATES = 3_000
_LEAST_RISE, _LEAST_QUALITY = 1.5, 0.45
# G² at p = 0.05.
_SIGNIFICANT = 3.84
# At p = 0.001: watched terms are tested again and again, and each finding sends an alert.
_SIGNIFICANT_FOR_ALERTS = 10.83
# G² counts up to that of about a tenfold rise, beyond which more documents say more than greater rarity. Against the
# bundled background, rarity says even less.
_MOST_PER_DOCUMENT, _MOST_WITHOUT_PAST = 2.5, 1.0
# A lone name says less than a phrase about the same documents.
_SINGLE_WORD_WEIGHT = 0.6
# For a phrase that belongs to a story, and for one that doesn't.
_LEAST_PROMINENCE, _LEAST_PROMINENCE_ALONE = 0.3, 0.5
# A phrase scores for all of its story's documents, up to so many times its own.
_MOST_REACH = 3
# For what no story, or only one outlet, bears out. With no past, it is more often an everyday subject than news.
_WEIGHT_ALONE, _WEIGHT_WITHOUT_PAST = 0.4, 0.1
SAMPLE_WORDS, _LEAST_SAMPLE = 500_000, 1_000


def parse_window(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,7}) ?([mhdw])", text.strip().lower())
    if not found or not timedelta() < (window := int(found[1]) * _UNITS[found[2]]) <= LONGEST_WINDOW:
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
    expected, g2, has_past = _compare_with_baseline(view, terms.counts, here, end, width)
    spread = PhraseSpread(during, terms.counts.keys)
    stories, scores = _choose(terms, spread, expected, g2, has_past, top)
    headlines = _headlines(during, [doc for row in stories for doc in spread.documents_in_story(row)])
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
            story=story_id(int(spread.story[row])),
            headline=headlines.get(spread.story[row], ""),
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
    expected, g2, _ = _compare_with_baseline(view, counts, during.size[0], end, width)
    return from_micros(end), {
        renames.names[int(counts.keys[row])]: (round(documents[row] * scale), round(float(expected[row] * scale), 3))
        for row in np.flatnonzero((documents >= _LEAST_RISE * expected) & (g2 >= _SIGNIFICANT_FOR_ALERTS))
    }


def _choose(
    terms: RatedCandidates, spread: PhraseSpread, expected: Array, g2: Array, has_past: bool, top: int
) -> tuple[dict[int, list[int]], Array]:
    """The rows to list, best first, each with the others of its story; and every row's score."""
    # News needn't be a fixed term, though the least fixed phrases rise without being news. So do dates.
    qualities, has_story = terms.complete * np.sqrt(terms.fixed), spread.story > 0
    is_date = np.array([key[-1] in CALENDAR or key[-1] in TIME_UNITS for key in terms.words]) & ~terms.is_name
    rising = (terms.documents >= _LEAST_RISE * expected) & (qualities >= _LEAST_QUALITY) & ~is_date
    rising &= g2 >= _SIGNIFICANT
    rising &= spread.prominence >= np.where(has_story, _LEAST_PROMINENCE, _LEAST_PROMINENCE_ALONE)
    rising &= has_story | ~spread.is_one_outlets
    rises = rising * np.minimum(g2, terms.documents * (_MOST_PER_DOCUMENT if has_past else _MOST_WITHOUT_PAST))
    rises *= np.where(has_story, spread.concentration, _WEIGHT_ALONE if has_past else _WEIGHT_WITHOUT_PAST)
    as_names = rises * qualities * spread.prominence**1.5 * np.where(terms.lengths == 1, _SINGLE_WORD_WEIGHT, 1)
    stories = spread.group(rank(terms, _prefer_full_names(terms, as_names))[: int(rising.sum())])
    # Two documents of a story don't speak for the others.
    most = np.clip(terms.documents * spread.concentration - 1, 1, _MOST_REACH)
    reach = np.where(has_story, np.minimum(1 / spread.coverage, most), 1)
    scores = rises * reach * np.sqrt(qualities * spread.prominence) * np.where(spread.is_one_outlets, _WEIGHT_ALONE, 1)
    return {row: stories[row] for row in sorted(stories, key=lambda row: -scores[row])[:top]}, scores


def _compare_with_baseline(view: View, counts: KeyCounts, here: int, end: int, width: int) -> tuple[Array, Array, bool]:
    """For each key, the documents that the past predicts and the G² of those found; and whether there is a past."""
    earlier, total, has_past = _baseline(
        view, counts, here, end - width, max(SERIES_WINDOWS * width, _SHORTEST_BASELINE)
    )
    documents = counts.total("documents")
    return earlier * here / total, log_likelihood(documents, documents + earlier, here, here + total), has_past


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


def _baseline(view: View, counts: KeyCounts, documents: int, end: int, length: int) -> tuple[Array, int, bool]:
    """How many earlier documents have each key, how many there are, and whether they are the corpus's own.

    After a gap they are the last before it. With next to no past, the bundled background stands in for it. A past that
    is smaller than the window has missed much by chance, so the background makes up for what it lacks.
    """
    latest = latest_counted_time(view, end) or end
    before = _between(view, latest - _WEEK, latest)
    if before.size[0] < max(AMPLE_BASELINE, documents):
        before = _between(view, latest - length, latest)
    if before.size[0] < _LEAST_BASELINE_SHARE * documents:
        return *background_documents(counts.keys), False
    earlier = count_documents_with(before, counts.keys)
    if before.size[0] >= documents:
        return earlier, before.size[0], True
    general, size = background_documents(counts.keys)
    own = earlier / before.size[0]
    return earlier + (documents - before.size[0]) * np.maximum(own, general / size), documents, True


def _prefer_full_names(terms: TermCandidates, scores: Array) -> Array:
    """Where most documents with a lone name also have a phrase that holds it, the phrase takes the name's score."""
    inner, outer = terms.nestings
    fuller = (terms.lengths[inner] == 1) & (scores[outer] > 0) & (2 * terms.documents[outer] >= terms.documents[inner])
    raised = scores.copy()
    for name, phrase in zip(inner[fuller], outer[fuller], strict=True):
        raised[phrase], raised[name] = max(raised[phrase], scores[name]), min(raised[name], scores[phrase] / 2)
    return raised


def _headlines(view: View, docs: Sequence[int]) -> dict[int, str]:
    """The title of the most typical of some documents in each of their stories."""
    typical = typical_documents(view, stories_of(view.of(view.selection, np.array(docs, np.int64))))
    headings = headings_of(view, [docs[0] for docs in typical.values()])
    return {story: headings[docs[0]].title or headings[docs[0]].text for story, docs in typical.items()}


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
