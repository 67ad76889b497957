"""What watchlists match in a window."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from mustalah.brief.extracts import find_match
from mustalah.brief.shapes import BriefHit, BriefWatchlist
from mustalah.brief.top_stories import describe_article
from mustalah.columns import Array
from mustalah.search.matcher import CompiledQuery
from mustalah.search.matches import StoredMatches
from mustalah.store.coverage import document_stories
from mustalah.store.listing import numbered_documents
from mustalah.store.view import View


class WatchedQuery(NamedTuple):
    id: str
    name: str
    text: str
    compiled: CompiledQuery


def find_hits(view: View, watched: Sequence[WatchedQuery], top: int, zone: tzinfo) -> list[BriefWatchlist]:
    """For each query, one hit from each of the `top` stories in which it matches most."""
    if not watched:
        return []
    found, documents = StoredMatches(view, [one.compiled for one in watched]), document_stories(view)
    stories = documents["story"][documents["doc"].searchsorted(found.docs)]
    times = documents["time"][documents["doc"].searchsorted(found.docs)]
    queries, matching = found.pairs()
    watchlists = []
    for number, one in enumerate(watched):
        rows = matching[queries == number]
        mentions = found.count(found.matcher.shown[number])[rows] if len(rows) else rows
        best, sizes = _best_of_each_story(stories[rows], mentions / np.sqrt(found.words[rows] + 100), times[rows])
        docs, hits = found.docs[rows[best[:top]]], []
        for stored, spans, size in zip(
            numbered_documents(view, docs), found.spans(number, docs.tolist()), sizes.tolist(), strict=False
        ):
            article, lead = describe_article(stored, zone)
            snippet, matches = find_match(stored.document, spans) if spans else (lead, [])
            hits.append(BriefHit(**asdict(article), snippet=snippet, matches=matches, others=size - 1))
        watchlists.append(BriefWatchlist(one.id, one.name, one.text, len(rows), hits))
    return watchlists


def _best_of_each_story(stories: Array, densities: Array, times: Array) -> tuple[Array, Array]:
    """The match of each story that is most about the query, and the story's number of matches. The weightiest first."""
    order = np.lexsort((times, -densities))
    _, firsts, members, sizes = np.unique(stories[order], return_index=True, return_inverse=True, return_counts=True)
    ranked = np.lexsort((firsts, -sizes, -np.bincount(members, densities[order])))
    return order[firsts[ranked]], sizes[ranked]
