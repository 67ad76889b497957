"""Part of the step to format 2, when the bundled model's seven topics became 17.

Watchlists and stop lists that name one of the seven also get the topics that were split from it.
"""

import logging
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from mustalah.store.database import Transaction

# A new topic is with the old one that most of its news used to be filed under. The other four were scattered.
_SPLIT_FROM = {
    "politics": ("conflict", "crime", "disaster", "society", "weather"),
    "culture": ("human-interest",),
    **dict.fromkeys(("economy", "health", "religion", "sport", "technology"), ()),
}

# The query language as it was at this step. Every value is matched, so that none is looked into.
_GAPS, _QUOTES = r"\s\u200b\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069\ufeff", '"«»“”„'
_PART = re.compile(
    rf"[()]|(?:([^{_GAPS}():{_QUOTES}]+):[{_GAPS}]*)?([{_QUOTES}].*?[{_QUOTES}]|[^{_GAPS}(){_QUOTES}]+)", re.S
)

_log = logging.getLogger("mustalah.store")


def widen_topics(sql: Transaction) -> None:
    found = sql.rows("SELECT rowid, kind, corpus, value FROM records WHERE kind IN ('watchlist', 'stop-list')")
    splits = {corpus: _splits(sql, corpus) for corpus in {corpus for _, _, corpus, _ in found}}
    for place, kind, corpus, packed in found:
        value = msgspec.msgpack.decode(packed)
        (_widen_watchlist if kind == "watchlist" else _widen_stop_list)(value, splits[corpus])
        if (new := msgspec.msgpack.encode(value)) != packed:
            sql.rows("UPDATE records SET value = $new WHERE rowid = $place", new=new, place=place)


def _splits(sql: Transaction, corpus: str) -> dict[str, list[str]]:
    """What each old topic of a corpus was split into: nothing, unless the bundled model filed its documents."""
    filed = sql.rows(
        "SELECT DISTINCT lower(topic), labelled FROM documents JOIN corpora USING (corpus) WHERE name = $name",
        name=corpus,
    )
    given = {topic for topic, labelled in filed if labelled}
    predicted = {topic for topic, labelled in filed if topic and not labelled}
    models = sql.rows("SELECT value FROM records WHERE kind = 'model model' AND corpus = $name", name=corpus)
    has_own_model = any("topics" in msgspec.msgpack.decode(files) for (files,) in models)
    # A label beyond the seven comes from a model that the whole stack was started with.
    if has_own_model or predicted - _SPLIT_FROM.keys() or (given and not predicted):
        return {}
    # Documents that were given a new topic's label were never under the old one.
    return {old: [topic for topic in new if topic not in given] for old, new in _SPLIT_FROM.items()}


def _widen_stop_list(stop_list: dict[str, Any], splits: Mapping[str, list[str]]) -> None:
    topics = stop_list.get("topics", {})
    for old in [topic for topic in splits if topic in topics]:
        for new in splits[old]:
            topics.setdefault(new, topics[old])


def _widen_watchlist(watchlist: dict[str, Any], splits: Mapping[str, list[str]]) -> None:
    def widened(part: re.Match[str]) -> str:
        field, value = part[1] or "", part[2] or ""
        added = splits.get(value.strip(_QUOTES).strip().lower()) if field.lower() in ("topic", "موضوع") else None
        return f"({' OR '.join([part[0], *(f'{field}:{topic}' for topic in added)])})" if added else part[0]

    query = _PART.sub(widened, watchlist["query"])
    if _is_within_limits(query):
        watchlist["query"] = query
    else:
        advice = "is too long to take the topics that were split from its own: shorten it, and add them"
        _log.warning("the watchlist %r of %s %s", watchlist["name"], watchlist["corpus"], advice)


def _is_within_limits(query: str) -> bool:
    conditions = depth = deepest = 0
    brackets = [0]
    for part in (found[0].lower() for found in _PART.finditer(query)):
        if part in ("(", "not", "ليس"):
            depth += 1
            deepest = max(deepest, depth)
            brackets += [depth] * (part == "(")
            continue
        if part == ")":
            brackets.pop()
        depth = brackets[-1]
        conditions += part not in (")", "and", "or", "و", "أو", "او")
    return len(query) <= 4_000 and conditions <= 200 and deepest <= 16
