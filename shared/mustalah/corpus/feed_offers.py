"""What a poller offers to a corpus, and what it is told. Kept apart from the store, which a poller doesn't load."""

from typing import Literal

from msgspec import Struct

from mustalah.text.documents import Document


class EntryOffer(Struct):
    """An entry. `view` is a digest of what the feed says of it, and `alias` finds it again if its link changes.

    Its text is the whole article, a `teaser` whose page can still be fetched, or the `summary` left if that failed.
    """

    document: Document
    view: str
    alias: str
    text: Literal["whole", "teaser", "summary"]


class OfferOutcome(Struct):
    """How many articles were new or edited, and the ids of the teasers whose pages are wanted."""

    articles: int
    wanted: list[str]
