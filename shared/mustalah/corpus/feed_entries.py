"""Counting each article of the feeds once. One process decides, so two feeds can't both take an article for new."""

from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from mustalah.corpus.feed_offers import EntryOffer, OfferOutcome
from mustalah.corpus.feeds import SUBSCRIPTIONS, Subscription, current_subscription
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

    def is_outdated_by(self, feed_id: str, offer: EntryOffer) -> bool:
        """Whether the offer may improve the text. Feeds word an article differently, so an edit is within one feed."""
        if feed_id not in self.views:
            return not self.is_whole
        return self.views[feed_id] not in (offer.view, *offer.uncut_views)

    def take(self, offer: EntryOffer) -> bool:
        """Make the offer's text the article's, unless it is no different or only a part of it."""
        text, is_whole = _text_digest(offer), offer.text == "whole"
        if self.text in offer.uncut_texts:
            self.text = text
        if self.text == text or (self.is_whole and not is_whole):
            return False
        self.text, self.is_whole, self.revision = text, is_whole, self.revision + 1
        return True


class _Identity(NamedTuple):
    """The article that an entry is: its id, what is known of it, and the aliases that should lead to it."""

    id: str
    seen: SeenArticle | None
    aliases: list[str]


_SEEN, _ALIASES = Collection("feed-entries-1", SeenArticle), Collection("feed-aliases", str)


def accept_entries(
    store: Store, corpus: str, key: str, offers: list[EntryOffer], queue: Callable[[list[Document], list[str]], None]
) -> OfferOutcome:
    """`queue` the new and edited articles of a subscription, with a name for each version. Then mark them seen.

    Entries with no link of their own must be offered all together, as they are told apart by comparison.
    """
    with store.change(corpus) as change:
        feed = current_subscription(store, corpus, key)
        identities = _identify(store, feed, offers)
        changes: dict[str, SeenArticle] = {}
        aliases: dict[str, str] = {}
        documents, revisions, wanted = [], [], {}
        for offer, identity in zip(offers, identities, strict=True):
            seen = changes.get(identity.id) or deepcopy(identity.seen) or SeenArticle(datetime.now(UTC))
            if seen.is_outdated_by(feed.id, offer):
                if offer.text == "teaser":
                    wanted[offer.document.id] = identity.seen is not None
                    continue
                if seen.take(offer):
                    published = offer.document.published or seen.first_seen
                    documents.append(replace(offer.document, id=identity.id, published=published))
                    revisions.append(f"{identity.id} {seen.revision} {seen.text}")
            seen.views[feed.id] = offer.view
            changes[identity.id] = seen
            aliases |= dict.fromkeys(identity.aliases, identity.id)
        if documents:
            queue(documents, revisions)
        known = store.get_many(_SEEN, corpus, [*changes])
        change.put_many(_SEEN, {id: seen for id, seen in changes.items() if known.get(id) != seen})
        change.put_many(_ALIASES, aliases)
        if not feed.has_text_aliases and not all(offer.has_own_link for offer in offers):
            change.put(SUBSCRIPTIONS, replace(feed, has_text_aliases=True), feed.id)
    return OfferOutcome(len(documents), wanted)


def seen_entries(store: Store, corpus: str, key: str, offers: list[EntryOffer]) -> list[bool]:
    """Whether this feed has listed each entry before."""
    feed = current_subscription(store, corpus, key)
    return [seen is not None and feed.id in seen.views for _, seen, _ in _identify(store, feed, offers)]


def forget_old_entries(store: Store) -> None:
    for corpus in store.corpora():
        with store.change(corpus.name) as change:
            for collection in (_SEEN, _ALIASES):
                change.expire(collection, datetime.now(UTC) - timedelta(days=SEEN_DAYS))


def _identify(store: Store, feed: Subscription, offers: list[EntryOffer]) -> list[_Identity]:
    """Find each entry's article by its link or guid. One with no link is first looked for by its text."""
    by_text, by_moment = _text_aliases(feed.id, offers), _moment_aliases(feed.id, offers)
    ids = [offer.document.id for offer in offers]
    names = [*ids, *(offer.alias for offer in offers), *by_moment, *(name for names in by_text for name in names)]
    aliases = store.get_many(_ALIASES, feed.corpus, names)
    known = store.get_many(_SEEN, feed.corpus, [*ids, *aliases.values()])
    # An article keeps the id of its first link, although a new headline often changes the link.
    linked = [
        id if id in known else aliases.get(id) or aliases.get(offer.alias) or id
        for id, offer in zip(ids, offers, strict=True)
    ]
    same_text = [next(filter(None, map(aliases.get, names)), "") for names in by_text]
    guids_change = any(found not in ("", id) for found, id in zip(same_text, linked, strict=True))
    taken, stored_earlier = set(same_text), _stored_without_aliases(store, feed, offers)
    identities = []
    for offer, id, found, texts, moment in zip(offers, linked, same_text, by_text, by_moment, strict=True):
        if not found and not offer.has_own_link and guids_change:
            # It is an edit if only it has that headline at that moment. Otherwise its guid may be another's.
            edited = aliases.get(moment, "")
            id = edited if edited and edited not in taken else digest(id, _text_digest(offer)) if id in known else id
        seen = known.get(found or id)
        if seen is None and not offer.has_own_link:
            seen = next(filter(None, map(stored_earlier.get, (_text_digest(offer), *offer.uncut_texts))), None)
        # A guid that changes with every poll would leave an alias each time.
        own = {offer.alias, offer.document.id, moment, *texts} - {"", id} if found in ("", id) else set()
        identities.append(_Identity(found or id, seen, [name for name in own if aliases.get(name) != id]))
    return identities


def _text_aliases(feed_id: str, offers: list[EntryOffer]) -> list[list[str]]:
    """For each entry with no link, names for its title and text: with its date, and without if they are unique."""
    counts = Counter(map(_text_digest, offers))
    found = []
    for offer in offers:
        text, document = _text_digest(offer), offer.document
        dates = [str(document.published), *([""] if counts[text] == 1 and document.text else [])]
        found.append([] if offer.has_own_link else [digest(feed_id, text, date) for date in dates])
    return found


def _moment_aliases(feed_id: str, offers: list[EntryOffer]) -> list[str]:
    """For each entry with no link, a name for its headline and time of day, if it has both and they are unique."""
    names = []
    for offer in offers:
        title, moment = offer.document.title, offer.document.published
        is_usable = not offer.has_own_link and title and moment and moment.time() != time()
        names.append(digest(feed_id, title, str(moment), "") if is_usable else "")
    counts = Counter(names)
    return [name if counts[name] == 1 else "" for name in names]


def _stored_without_aliases(store: Store, feed: Subscription, offers: list[EntryOffer]) -> dict[str, SeenArticle]:
    """By the digest of its text, each article that the feed brought under version 0.1, which kept no such alias."""
    if feed.has_text_aliases or all(offer.has_own_link for offer in offers):
        return {}
    return {seen.text: seen for seen in store.get_all(_SEEN, feed.corpus) if feed.id in seen.views}


def _text_digest(offer: EntryOffer) -> str:
    return digest(offer.document.title, offer.document.text)
