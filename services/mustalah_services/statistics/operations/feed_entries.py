"""Counting each article of the feeds once. One process decides, so two feeds can't both take an article for new."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct

from mustalah.columns import pack, unpack
from mustalah.errors import NotFoundError
from mustalah.readers.feeds import digest
from mustalah_services.pipeline.batches import Submission
from mustalah_services.protocol.calls.feeds import Offer, OfferEntries, Subscription, Taken
from mustalah_services.protocol.calls.jobs import Admit
from mustalah_services.statistics.operations.feeds import SUBSCRIPTIONS, store_number
from mustalah_services.statistics.operations.jobs import admit
from mustalah_services.statistics.registry import Context, chore, operation

SEEN = "feed-entries-1"
# An entry that a feed still lists after this is analysed again, and replaces itself.
SEEN_DAYS = 400

_ALIAS = "alias:"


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


@operation
def offer_entries(context: Context, call: OfferEntries) -> Taken:
    subscription, records = call.subscription, context.store.records
    with context.lock:
        stored = records.get(SUBSCRIPTIONS, subscription.corpus, subscription.id)
        if stored is None or unpack(stored, Subscription).key != subscription.key:
            raise NotFoundError(f"there is no feed {subscription.id!r}")
        known = _look_up(context, subscription.corpus, call.offers)
        changes: dict[str, bytes] = {}
        documents, revisions, wanted = [], [], []
        for offer in call.offers:
            document, given_id = offer.document, offer.document.id
            document.id = _article_id(offer, known)
            packed = changes.get(document.id) or known.get(document.id)
            seen = unpack(packed, _Seen) if packed else _Seen(datetime.now(UTC))
            if seen.is_outdated_by(subscription.id, offer.view):
                if offer.text == "teaser":
                    wanted.append(given_id)
                    continue
                if seen.take(offer):
                    document.published = document.published or seen.first_seen
                    documents.append(document)
                    revisions.append(f"{document.id} {seen.revision} {seen.text}")
            seen.views[subscription.id] = offer.view
            changes[document.id] = pack(seen)
            changes |= {_ALIAS + name: document.id.encode() for name in {offer.alias, given_id} - {"", document.id}}
        if documents:
            # The same entries make the same job, so one that was accepted just before a crash is not run again.
            job_id = digest(str(store_number(context)), subscription.key, *revisions)
            _accept(context, Submission(job_id, subscription.corpus, documents))
        records.put_many(SEEN, subscription.corpus, {k: value for k, value in changes.items() if known.get(k) != value})
    return Taken(len(documents), wanted)


@chore(86_400)
def forget_old_entries(context: Context) -> None:
    context.store.records.expire(SEEN, datetime.now(UTC) - timedelta(days=SEEN_DAYS))


def _look_up(context: Context, corpus: str, offers: list[Offer]) -> dict[str, bytes]:
    keys = [key for offer in offers for key in (offer.document.id, _ALIAS + offer.document.id, _ALIAS + offer.alias)]
    known = context.store.records.get_many(SEEN, corpus, keys)
    moved = {_article_id(offer, known) for offer in offers} - set(keys)
    return known | context.store.records.get_many(SEEN, corpus, list(moved))


def _article_id(offer: Offer, known: dict[str, bytes]) -> str:
    """An article keeps the id of its first link, although a new headline often changes the link."""
    own = offer.document.id
    earlier = None if own in known else known.get(_ALIAS + own) or known.get(_ALIAS + offer.alias)
    return earlier.decode() if earlier else own


def _accept(context: Context, submission: Submission) -> None:
    admission = admit(context, Admit(submission.corpus, [submission.id]))
    if not admission.known:
        context.ledger.accept([submission], admission.version_floor)
