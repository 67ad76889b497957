"""Matching documents in short, as webhooks and Atom feeds announce them."""

from collections.abc import Sequence

import msgspec

from mustalah.results import Result
from mustalah.search.matcher import CompiledQuery
from mustalah.search.matches import StoredMatches
from mustalah.search.snippets import PassageFinder
from mustalah.store.listing import numbered_documents
from mustalah.store.view import View
from mustalah.watchlists.shapes import Match

_TITLE_CHARACTERS, _LISTED_KEYPHRASES = 300, 5


def describe_events(view: View, wanted: Sequence[tuple[CompiledQuery, Sequence[int]]]) -> list[list[Match]]:
    """For each query, the documents of its events. Those since replaced or deleted are left out."""
    found = StoredMatches(view, [query for query, _ in wanted], sorted({one for _, events in wanted for one in events}))
    described = {}
    for doc, stored in zip(found.docs.tolist(), numbered_documents(view, found.docs), strict=True):
        document, result = stored.document, msgspec.json.decode(stored.result, type=Result)
        match = Match(
            document.id, _shorten(document.title), "", document.url, document.source, stored.topic, stored.time,
            stored.arrived, [keyphrase.text for keyphrase in result.keyphrases[:_LISTED_KEYPHRASES]], stored.story,
        )  # fmt: skip
        described[stored.event] = doc, match, PassageFinder(document)
    lists = []
    for number, (_, events) in enumerate(wanted):
        own = [described[event] for event in events if event in described]
        pairs = zip(own, found.spans(number, [doc for doc, _, _ in own]), strict=True)
        lists.append(
            [
                msgspec.structs.replace(match, excerpt=" ".join(finder.find(spans).snippet.split()))
                for (_, match, finder), spans in pairs
            ]
        )
    return lists


def _shorten(title: str) -> str:
    head = " ".join(title[: 4 * _TITLE_CHARACTERS].split())
    if len(head) <= _TITLE_CHARACTERS and len(title) <= 4 * _TITLE_CHARACTERS:
        return head
    return f"{head[:_TITLE_CHARACTERS].rpartition(' ')[0] or head[:_TITLE_CHARACTERS]}…"
