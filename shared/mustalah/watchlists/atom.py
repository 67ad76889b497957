"""A watchlist's latest matches as an Atom feed."""

from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from mustalah.search.matcher import CompiledQuery
from mustalah.search.matches import StoredMatches, compile_for, matching_events
from mustalah.store.coverage import document_stories
from mustalah.store.listing import latest_event
from mustalah.store.store import Store
from mustalah.store.view import View
from mustalah.watchlists.shapes import Match, SavedWatchlist
from mustalah.watchlists.summaries import describe_events
from mustalah.xml_files import LANGUAGE, write_xml

FEED_ENTRIES = 100


def watchlist_feed(store: Store, saved: SavedWatchlist) -> bytes:
    """Write the feed, in order of arrival and not of publication, so that a reader misses no late arrival."""
    query = compile_for(store, saved.corpus, saved.query, saved.boilerplate)
    with store.view(saved.corpus) as view:
        # The store's own counter lags a moment behind a commit.
        events = (
            _first_of_each_story(view, query)
            if saved.once_per_story
            else matching_events(view, query, 0, latest_event(view), FEED_ENTRIES, latest=True)
        )
        return _to_atom(saved, describe_events(view, [(query, events)])[0])


def _first_of_each_story(view: View, query: CompiledQuery) -> list[int]:
    """The latest events that are the first match of their story."""
    found = StoredMatches(view, [query])
    matches = document_stories(view.of(view.selection, found.docs[found.rows()]))
    order = matches["event"].argsort()
    firsts = np.unique(matches["story"][order], return_index=True)[1]
    return sorted(matches["event"][order[firsts]].tolist(), reverse=True)[:FEED_ENTRIES]


def _to_atom(saved: SavedWatchlist, matches: list[Match]) -> bytes:
    feed, name = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", LANGUAGE: "ar"}), f"urn:mustalah:{saved.id}"
    updated = max([saved.created, *(match.arrived for match in matches)])
    _add(feed, id=name, title=saved.name, subtitle=saved.query, updated=updated.isoformat(), generator="Mustalah")
    _add(SubElement(feed, "author"), name=saved.corpus)
    for match in matches:
        entry = SubElement(feed, "entry")
        # Under its story's id, it is nothing new to a reader when another document comes to stand for the story.
        own = f"story:{match.story}" if saved.once_per_story and match.story else quote(match.id, safe="")
        _add(entry, id=f"{name}:{own}", title=match.title or match.excerpt, content=match.excerpt)
        _add(entry, published=match.time.isoformat(), updated=match.arrived.isoformat())
        if match.source:
            _add(SubElement(entry, "author"), name=match.source)
        # A reader would follow a `javascript:` link too.
        if match.url.lower().startswith(("http://", "https://")):
            SubElement(entry, "link", href=match.url)
        for term in filter(None, (match.topic, *match.keyphrases)):
            SubElement(entry, "category", term=term)
    return write_xml(feed)


def _add(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = text
