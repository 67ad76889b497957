"""Terms and names that rise in a window, against the time before it."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
from msgspec.structs import replace

from mustalah.answers import Point, Trend
from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.lexicon.word_classes import PREPOSITIONS
from mustalah.store.counts import Tally, count_renamed, most_frequent
from mustalah.store.database import among
from mustalah.store.renames import Renames
from mustalah.store.rows import FIRST, NAME
from mustalah.store.schema import BANDS
from mustalah.store.spelling import name_terms
from mustalah.store.times import MICROSECOND, from_micros, to_micros
from mustalah.store.view import View
from mustalah.terminology.association import log_likelihood
from mustalah.terminology.glossary_counts import apply_glossary
from mustalah.terminology.measures import background_documents
from mustalah.terminology.pool import Pool
from mustalah.terminology.stop_lists import StopRules
from mustalah.terminology.termhood import quality
from mustalah.terminology.terms import rank

SERIES_WINDOWS = 12
MIN_DOCUMENTS = 3

_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_LONGEST_WINDOW = timedelta(days=3660)
# Long enough to have seen whatever comes round every week.
_SHORTEST_BASELINE = timedelta(days=28) // MICROSECOND
# The least that a baseline may hold, as a share of the window's documents.
_LEAST_PAST = 0.1
_POOL_SIZE, _CONTENDERS_PER_TREND = 3_000, 15
_LEAST_RISE, _LEAST_QUALITY = 1.5, 0.1
# G² at p = 0.05.
_SIGNIFICANT = 3.84
# At p = 0.001: watched terms are tested again and again, and each finding calls someone.
_ALARMING = 10.83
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


def find_trends(view: View, rules: StopRules | None, top: int, window: timedelta) -> list[Trend]:
    """The window ends at the view's `until`, or else at its latest document."""
    end, width = _end(view), window // MICROSECOND
    during, originals, reprints = _sample(_between(view, end - width, end))
    names = most_frequent(during, "words", _POOL_SIZE)
    tally = most_frequent(during, "phrases", max(_POOL_SIZE, 10 * top))
    tally += names.only(2 * names.total("frequency", NAME) > names.total("frequency"))
    during, tally = apply_glossary(during, tally, single_words=True)
    view = during.of(view.selection)
    pool = Pool(during, tally.only(tally.total("documents") >= MIN_DOCUMENTS), rules)
    if not len(pool):
        return []
    here = during.size[0]
    (expected, surprise), soundness = _compare(view, pool.tally, here, end, width), quality(pool)
    scores = surprise * soundness * np.where(pool.lengths == 1, _SINGLE_WORD_WEIGHT, 1)
    rising = (pool.documents >= _LEAST_RISE * expected) & (surprise >= _SIGNIFICANT) & (soundness >= _LEAST_QUALITY)
    scores = _prefer_full_names(pool, scores * rising)
    contenders = rank(pool, scores)[: min(int(rising.sum()), 100 + _CONTENDERS_PER_TREND * top)]
    stories = _tell_stories(pool, contenders, top)
    named = sorted({row for leader, followers in stories.items() for row in (leader, *followers)})
    forms = dict(zip(named, name_terms(during, pool.tally, np.array(named, np.int64)), strict=True))
    counts = _count_in_full(view, pool.tally.keys[list(stories)], reprints, end, width)
    return [
        Trend(
            text=forms[row][0],
            key=pool.spellings[row].key,
            score=round(float(scores[row]), 3),
            frequency=frequency,
            documents=documents,
            expected=round(float(expected[row]) * originals / here, 3),
            variants=forms[row][1],
            related=[forms[other][0] for other in followers],
            series=series,
        )
        for (row, followers), (frequency, documents, series) in zip(stories.items(), counts, strict=True)
    ]


def find_rises(
    view: View, terms: Mapping[str, Sequence[str]], window: timedelta
) -> tuple[datetime, dict[str, tuple[int, float]]]:
    """When the window ends, and which of some groups of keys rise in it, with their documents found and expected."""
    end, width, renames = _end(view), window // MICROSECOND, Renames(terms)
    view = dataclasses.replace(view, renames=renames)
    during, originals, _ = _sample(_between(view, end - width, end))
    tally = count_renamed(during, renames.heads)
    if not len(tally := tally.only(tally.total("documents") >= MIN_DOCUMENTS)):
        return from_micros(end), {}
    documents, scale = tally.total("documents"), originals / during.size[0]
    expected, surprise = _compare(view, tally, during.size[0], end, width)
    return from_micros(end), {
        renames.names[int(tally.keys[row])]: (round(documents[row] * scale), round(float(expected[row] * scale), 3))
        for row in np.flatnonzero((documents >= _LEAST_RISE * expected) & (surprise >= _ALARMING))
    }


def _compare(view: View, tally: Tally, here: int, end: int, width: int) -> tuple[Array, Array]:
    """How many of the window's documents the past predicts for each key, and the G² of how many there are."""
    earlier, total = _baseline(view, tally, here, end - width, max(SERIES_WINDOWS * width, _SHORTEST_BASELINE))
    documents = tally.total("documents")
    return earlier * here / total, log_likelihood(documents, documents + earlier, here, here + total)


def _end(view: View) -> int:
    if view.selection.until is not None:
        return to_micros(view.selection.until)
    # One document misdated next year must not carry the window off.
    now = to_micros(datetime.now(UTC) + timedelta(days=1))
    sql = f"SELECT coalesce(max(time) FILTER (time <= {now}), max(time), 0) FROM {view.documents}"
    return int(view.rows(sql)[0][0])


def _between(view: View, start: int, end: int) -> View:
    """The documents after `start`, up to `end`."""
    return view.of(replace(view.selection, since=from_micros(start + 1), until=from_micros(end)))


def _sample(window: View) -> tuple[View, int, Array]:
    """The documents to find trends in, the number of originals that they stand for, and the reprints.

    A reprint's signature shares a band with an earlier document's. Of very many originals, an even sample is enough.
    """
    found = window.columns(f"SELECT doc, words, {', '.join(BANDS)} FROM {window.documents} ORDER BY time, version")
    order = np.arange(len(found["doc"]), dtype=np.uint64)
    original = np.ones(len(order), np.bool_)
    for band in BANDS:
        ranked = np.sort(found[band].astype(np.uint64) << 32 | order)
        original[ranked[1:][ranked[1:] >> 32 == ranked[:-1] >> 32].astype(np.uint32)] = False
    step = min(-(-int(found["words"][original].sum()) // SAMPLE_WORDS), int(original.sum()) // _LEAST_SAMPLE)
    chosen = found["doc"][original][:: max(step, 1)]
    return window.of(window.selection, chosen), int(original.sum()), found["doc"][~original]


def _having(view: View, condition: str = "true") -> str:
    """SQL for the occurrences of the keys in the table `wanted`, be they phrases or words."""
    wanted, renames = f"key IN (FROM wanted) AND {condition}", view.renames
    plain = f"{wanted} AND key NOT IN {among(renames.heads)}" if renames else wanted
    parts = [view.occurrences(kind, plain) for kind in ("phrases", "words")]
    if renames:
        parts.append(f"(FROM {renames.occurrences(view, renames.heads)} WHERE {wanted})")
    return f"({' UNION ALL '.join(parts)})"


def _baseline(view: View, tally: Tally, documents: int, end: int, length: int) -> tuple[Array, int]:
    """How many earlier documents have each key, and how many there are.

    After a gap they are the last before it. With next to no past, the bundled background stands in for it.
    """
    latest = view.rows(f"SELECT max(time) FROM {view.documents} WHERE time <= {end} AND NOT stale")[0][0]
    before = _between(view, (latest or end) - length, latest or end)
    if before.size[0] < _LEAST_PAST * documents:
        return background_documents(tally.keys)
    sql = f"SELECT key, count(*) AS documents FROM {_having(before, f'marks & {FIRST} > 0')} GROUP BY key"
    found, earlier = before.columns(sql, wanted={"key": tally.keys}), np.zeros(len(tally))
    earlier[tally.keys.searchsorted(found["key"])] = found["documents"]
    return earlier, before.size[0]


def _prefer_full_names(pool: Pool, scores: Array) -> Array:
    """Where most documents with a lone name also have a phrase that holds it, the phrase takes the name's score."""
    inner, outer = pool.nestings
    fuller = (pool.lengths[inner] == 1) & (scores[outer] > 0) & (2 * pool.documents[outer] >= pool.documents[inner])
    raised = scores.copy()
    for name, phrase in zip(inner[fuller], outer[fuller], strict=True):
        raised[phrase], raised[name] = max(raised[phrase], scores[name]), min(raised[name], scores[phrase] / 2)
    return raised


def _tell_stories(pool: Pool, contenders: Array, top: int) -> dict[int, list[int]]:
    """The trends to list, best first, each with the phrases of its story that it stands for."""
    sql = f"SELECT key, list(doc) FROM {_having(pool.view, f'marks & {FIRST} > 0')} GROUP BY key"
    found = dict(pool.view.rows(sql, wanted={"key": pool.tally.keys[contenders]}))
    docs = {row: set(found.get(int(pool.tally.keys[row]), ())) for row in contenders.tolist()}
    stories: dict[int, list[int]] = {}
    listed_with: dict[int, int] = {}
    for row, own in docs.items():
        words = set(pool.words[row]) - PREPOSITIONS
        shares = {other: len(own & docs[other]) / max(len(own), 1) for other in stories}
        phrases = [
            other
            for other, share in shares.items()
            if (shared := words & set(pool.words[other]))
            and (share >= _SAME_PHRASE or shared in (words, set(pool.words[other]) - PREPOSITIONS))
        ]
        leaders = [other for other, share in shares.items() if share >= _SAME_STORY]
        if phrases or (leaders and listed_with[leaders[0]] >= _MOST_PER_STORY):
            if len(followers := stories[(phrases or leaders)[0]]) < _MOST_RELATED:
                followers.append(row)
        elif len(stories) < top:
            stories[row], listed_with[row] = [], 1
            for leader in leaders:
                listed_with[leader] += 1
                listed_with[row] = max(listed_with[row], listed_with[leader])
    return stories


def _count_in_full(
    view: View, keys: Array, reprints: Array, end: int, width: int
) -> list[tuple[int, int, list[Point]]]:
    """For each key: its frequency and documents in the window's originals, and its series, reprints included."""
    span = _between(view, end - SERIES_WINDOWS * width, end)
    ages = f"(SELECT doc, ({end} - time) // {width} AS age, doc IN (FROM reprints) AS reprint FROM {span.documents})"
    tables = {"wanted": {"key": keys}, "reprints": {"doc": reprints}}
    totals = dict(span.rows(f"SELECT age, count(*) FROM {ages} GROUP BY age", **tables))
    found = span.rows(
        f"""SELECT key, age, count(*), sum(marks & {FIRST}), count_if(NOT reprint),
            sum(marks & {FIRST}) FILTER (NOT reprint)
        FROM {_having(span)} JOIN {ages} USING (doc) GROUP BY key, age""",
        **tables,
    )
    counts = {(key, age): numbers for key, age, *numbers in found}

    def point(key: int, age: int) -> Point:
        frequency, documents, *_ = counts.get((key, age), (0, 0))
        # To the millisecond, so that a window that ends with a day starts at midnight.
        return Point(
            from_micros(-(-(end - (age + 1) * width) // 1000) * 1000), frequency, documents, totals.get(age, 0)
        )

    return [
        (counts[key, 0][2], counts[key, 0][3], [point(key, age) for age in reversed(range(SERIES_WINDOWS))])
        for key in keys.tolist()
    ]
