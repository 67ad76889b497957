"""Matching documents in short, as webhooks and Atom feeds announce them."""

from collections.abc import Sequence

import msgspec

from mustalah.results import Result
from mustalah.store.listing import event_documents
from mustalah.store.view import View
from mustalah.watchlists.shapes import Match

_TITLE_CHARACTERS, _EXCERPT_CHARACTERS, _LISTED_KEYPHRASES = 300, 240, 5


def describe_events(view: View, events: Sequence[int]) -> dict[int, Match]:
    """The documents of some events, by event. Those since replaced or deleted are left out."""
    described = {}
    for stored in event_documents(view, events):
        document, result = stored.document, msgspec.json.decode(stored.result, type=Result)
        described[stored.event] = Match(
            document.id, _shorten(document.title, _TITLE_CHARACTERS), _shorten(document.text, _EXCERPT_CHARACTERS),
            document.url, document.source, stored.topic, stored.time, stored.arrived,
            [keyphrase.text for keyphrase in result.keyphrases[:_LISTED_KEYPHRASES]],
        )  # fmt: skip
    return described


def _shorten(text: str, characters: int) -> str:
    head = " ".join(text[: 4 * characters].split())
    if len(head) <= characters and len(text) <= 4 * characters:
        return head
    return f"{head[:characters].rpartition(' ')[0] or head[:characters]}…"
