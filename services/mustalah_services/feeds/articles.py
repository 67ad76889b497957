"""Replacing an entry's summary by the text of its page, if that page is the article."""

import asyncio
import logging
from typing import Literal

from mustalah.corpus.feed_offers import EntryOffer
from mustalah.errors import MustalahError
from mustalah.readers.feeds import digest
from mustalah.readers.links import article_key
from mustalah.readers.page_checks import is_same_article, is_wall, without_notices
from mustalah.readers.pages import PageArticle, main_text, read_page
from mustalah.readers.streams import decode_markup
from mustalah.text.documents import MAX_DOCUMENT_CHARACTERS, Document
from mustalah_services.feeds.fetcher import Fetcher
from mustalah_services.feeds.robots import PageDisallowedError
from mustalah_services.runtime.outbound import OutboundResponse

PageOutcome = Literal["fetched", "no_longer", "rejected", "disallowed", "failed"]

_log = logging.getLogger(__name__)


async def complete_offer(fetcher: Fetcher, offer: EntryOffer, is_stored: bool) -> PageOutcome:
    """Give a teaser the whole text of its page, or else mark it as a summary."""
    document, offer.text = offer.document, "summary"
    try:
        answer = await fetcher.article(document.url)
        if answer is None or not answer.is_success:
            return "failed"
        article = await asyncio.to_thread(_article, answer, document)
        if article is None:
            _log.info("a page was not the article", extra={"url": document.url, "found": answer.url})
            return "rejected"
        if is_stored:
            offer.uncut_texts.append(await asyncio.to_thread(_uncut_digest, answer, document.title))
    except PageDisallowedError:
        return "disallowed"
    except Exception as error:
        if not isinstance(error, MustalahError):
            _log.exception("a page could not be read", extra={"url": document.url})
        return "failed"
    document.published = document.published or article.published
    text = without_notices(article.text)
    if not len(document.text) < len(text) <= MAX_DOCUMENT_CHARACTERS - len(document.title):
        return "no_longer"
    document.text, offer.text = text, "whole"
    return "fetched"


def _article(answer: OutboundResponse, teaser: Document) -> PageArticle | None:
    # A withdrawn article often redirects to the front page.
    if not article_key(answer.url) or not _is_html(answer):
        return None
    found = read_page(decode_markup(answer.body))
    is_same = is_same_article(teaser.title, teaser.text, found.text, found.headlines, found.teasers)
    return found if is_same and not is_wall(found.text, teaser.text) else None


def _uncut_digest(answer: OutboundResponse, title: str) -> str:
    """The digest of a page's text as trafilatura alone gives it, less its headline."""
    text = main_text(decode_markup(answer.body))
    first, _, rest = text.partition("\n")
    return digest(title, rest if rest and first.split() == title.split() else text)


def _is_html(answer: OutboundResponse) -> bool:
    opening = answer.body.lstrip(b"\xef\xbb\xbf \t\r\n")[:15].lower()
    return "html" in answer.headers.get("content-type", "").lower() or opening.startswith((b"<!doctype html", b"<html"))
