"""What a poller offers to a corpus, and what it is told. Kept apart from the store, which a poller doesn't load."""

from typing import Literal

from msgspec import Struct

from mustalah.text.documents import Document


class EntryOffer(Struct):
    """An entry. `view` is a digest of what the feed says of it, and `alias` finds it again if its link changes.

    Its text is the whole article, a `teaser` whose page can still be fetched, or the `summary` left if that failed.
    The `uncut` digests are what `view` and the text's digest would be with captions and links left in. Version 0.1
    read entries so, and an article that it stored has not been edited if one of them matches.
    """

    document: Document
    view: str
    alias: str
    text: Literal["whole", "teaser", "summary"]
    has_own_link: bool = True
    uncut_views: list[str] = []
    uncut_texts: list[str] = []


class OfferOutcome(Struct):
    """How many articles were new or edited, and the teasers whose pages are wanted: by id, whether it is stored."""

    articles: int
    wanted: dict[str, bool]
