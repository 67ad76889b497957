"""Counting each article of the feeds once. One process decides, so two feeds can't both take an article for new."""

from copy import deepcopy
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from mustalah.errors import NotFoundError
from mustalah.readers.feeds import digest
from mustalah.store.collections import Collection
from mustalah_services.pipeline.batches import Submission
from mustalah_services.protocol.calls.feeds import Offer, OfferEntries, Taken
from mustalah_services.protocol.calls.jobs import Admit
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.operations.feeds import SUBSCRIPTIONS, store_number
from mustalah_services.statistics.operations.jobs import admit
from mustalah_services.statistics.registry import chore, operation

# An entry that a feed still lists after this is analysed again, and replaces itself.
SEEN_DAYS = 400


class _Seen(Struct):
    """An article: a digest of the text last queued, and what each feed said of it when last looked at."""

    first_seen: datetime
    text: str = ""
    is_whole: bool = False
    revision: int = 0
    views: dict[str, str] = {}

    def is_outdated_by(self, feed_id: str, view: str) -> bool:
        """Feeds word one article differently, so only a change within one feed is an edit."""
        return self.views[feed_id] != view if feed_id in self.views else not self.is_whole

    def take(self, offer: Offer) -> bool:
        """Make the offer's text the article's, unless it is no different or only a part of it."""
        text = digest(offer.document.title, offer.document.text)
        is_whole = offer.text == "whole"
        if text == self.text or (self.is_whole and not is_whole):
            return False
        self.text, self.is_whole, self.revision = text, is_whole, self.revision + 1
        return True


_SEEN, _ALIASES = Collection("feed-entries-1", _Seen), Collection("feed-aliases", str)


@operation
def offer_entries(context: Context, call: OfferEntries) -> Taken:
    subscription, store, corpus = call.subscription, context.store, call.subscription.corpus
    with store.change(corpus) as change:
        stored = store.get(SUBSCRIPTIONS, corpus, subscription.id)
        if stored is None or stored.key != subscription.key:
            raise NotFoundError(f"there is no feed {subscription.id!r}")
        ids = [offer.document.id for offer in call.offers]
        aliases = store.get_many(_ALIASES, corpus, [*ids, *(offer.alias for offer in call.offers)])
        known = store.get_many(_SEEN, corpus, [*ids, *aliases.values()])
        changes: dict[str, _Seen] = {}
        new_aliases: dict[str, str] = {}
        documents, revisions, wanted = [], [], []
        for offer in call.offers:
            document, given_id = offer.document, offer.document.id
            # An article keeps the id of its first link, although a new headline often changes the link.
            if given_id not in known:
                document.id = aliases.get(given_id) or aliases.get(offer.alias) or given_id
            seen = changes.get(document.id) or deepcopy(known.get(document.id)) or _Seen(datetime.now(UTC))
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
            # The same entries make the same job, so one that was accepted just before a crash is not run again.
            job_id = digest(str(store_number(context)), subscription.key, *revisions)
            _accept(context, Submission(job_id, subscription.corpus, documents))
        change.put_many(_SEEN, {key: seen for key, seen in changes.items() if known.get(key) != seen})
        change.put_many(_ALIASES, {key: name for key, name in new_aliases.items() if aliases.get(key) != name})
    return Taken(len(documents), wanted)


@chore(86_400)
def forget_old_entries(context: Context) -> None:
    for corpus in context.store.corpora():
        with context.store.change(corpus.name) as change:
            for collection in (_SEEN, _ALIASES):
                change.expire(collection, datetime.now(UTC) - timedelta(days=SEEN_DAYS))


def _accept(context: Context, submission: Submission) -> None:
    admission = admit(context, Admit([submission.id]))
    if not admission.known:
        context.ledger.accept([submission], admission.version_floor)
