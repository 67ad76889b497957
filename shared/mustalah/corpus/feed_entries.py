"""Counting each article of the feeds once. One process decides, so two feeds can't both take an article for new."""

from collections.abc import Callable
from copy import deepcopy
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from mustalah.corpus.feed_offers import EntryOffer, OfferOutcome
from mustalah.corpus.feeds import current_subscription
from mustalah.readers.feeds import digest
from mustalah.store.collections import Collection
from mustalah.store.store import Store
from mustalah.text.documents import Document

# An entry that a feed still lists after this is analysed again, and replaces itself.
SEEN_DAYS = 400


class SeenArticle(Struct):
    """An article: a digest of the text last queued, and what each feed said of it when last looked at."""

    first_seen: datetime
    text: str = ""
    is_whole: bool = False
    revision: int = 0
    views: dict[str, str] = {}

    def is_outdated_by(self, feed_id: str, view: str) -> bool:
        """Feeds word one article differently, so only a change within one feed is an edit."""
        return self.views[feed_id] != view if feed_id in self.views else not self.is_whole

    def take(self, offer: EntryOffer) -> bool:
        """Make the offer's text the article's, unless it is no different or only a part of it."""
        text = digest(offer.document.title, offer.document.text)
        is_whole = offer.text == "whole"
        if text == self.text or (self.is_whole and not is_whole):
            return False
        self.text, self.is_whole, self.revision = text, is_whole, self.revision + 1
        return True


_SEEN, _ALIASES = Collection("feed-entries-1", SeenArticle), Collection("feed-aliases", str)


def accept_entries(
    store: Store, corpus: str, key: str, offers: list[EntryOffer], queue: Callable[[list[Document], list[str]], None]
) -> OfferOutcome:
    """`queue` the new and edited articles of a subscription, with a name for each version. Then mark them."""
    with store.change(corpus) as change:
        subscription = current_subscription(store, corpus, key)
        ids = [offer.document.id for offer in offers]
        aliases = store.get_many(_ALIASES, corpus, [*ids, *(offer.alias for offer in offers)])
        known = store.get_many(_SEEN, corpus, [*ids, *aliases.values()])
        changes: dict[str, SeenArticle] = {}
        new_aliases: dict[str, str] = {}
        documents, revisions, wanted = [], [], []
        for offer in offers:
            document, given_id = offer.document, offer.document.id
            # An article keeps the id of its first link, although a new headline often changes the link.
            if given_id not in known:
                document.id = aliases.get(given_id) or aliases.get(offer.alias) or given_id
            seen = changes.get(document.id) or deepcopy(known.get(document.id)) or SeenArticle(datetime.now(UTC))
            if seen.is_outdated_by(subscription.id, offer.view):
                if offer.text == "teaser":
                    wanted.append(given_id)
                    continue
                if seen.take(offer):
                    document.published = document.published or seen.first_seen
                    documents.append(document)
                    revisions.append(f"{document.id} {seen.revision} {seen.text}")
            seen.views[subscription.id] = offer.view
            changes[document.id] = seen
            new_aliases |= dict.fromkeys({offer.alias, given_id} - {"", document.id}, document.id)
        if documents:
            queue(documents, revisions)
        change.put_many(_SEEN, {key: seen for key, seen in changes.items() if known.get(key) != seen})
        change.put_many(_ALIASES, {key: name for key, name in new_aliases.items() if aliases.get(key) != name})
    return OfferOutcome(len(documents), wanted)


def forget_old_entries(store: Store) -> None:
    for corpus in store.corpora():
        with store.change(corpus.name) as change:
            for collection in (_SEEN, _ALIASES):
                change.expire(collection, datetime.now(UTC) - timedelta(days=SEEN_DAYS))
