"""Turning a feed's entry into what is offered to its corpus."""

from mustalah.corpus.feed_offers import EntryOffer
from mustalah.errors import InputError
from mustalah.readers.feeds import FeedEntry, digest, entry_document
from mustalah.readers.records import Records
from mustalah.text.documents import Document


def entry_offer(entry: FeedEntry, feed_id: str, source: str, records: Records) -> EntryOffer:
    document = None if entry.error else entry_document(entry, source, records)
    if not isinstance(document, Document):
        raise InputError(document.error if document else entry.error)
    # Some feeds number their entries from 1 each time, so a guid alone doesn't prove two entries the same.
    has_guid = entry.guid not in ("", entry.url)
    uncut = [text for text in entry.uncut_texts if text != entry.text]
    return EntryOffer(
        document,
        entry_view(entry, entry.text),
        digest(feed_id, entry.guid, entry.published or entry.title) if has_guid else "",
        "teaser" if entry.is_summary else "whole",
        entry.has_own_link,
        [entry_view(entry, text) for text in uncut],
        [digest(entry.title, text) for text in uncut],
    )


def entry_view(entry: FeedEntry, text: str) -> str:
    """A digest that changes when the feed edits the entry."""
    return digest(entry.title, text, entry.updated)
