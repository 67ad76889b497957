"""Reading a feed if it has changed, and finding it first if the user gave a page."""

import asyncio
from hashlib import blake2b
from http import HTTPStatus
from typing import NamedTuple

from mustalah.errors import InputError, MustalahError
from mustalah.readers.feeds import NotAFeedError, ParsedFeed, parse_feed
from mustalah.readers.links import resolve
from mustalah.readers.pages import feed_links
from mustalah.readers.streams import decode_markup
from mustalah_services.feeds.fetcher import Fetcher
from mustalah_services.pipeline.polls import Validators
from mustalah_services.runtime.outbound import OutboundResponse, parse_url

MAX_ENTRIES = 5000

_LINKS_TRIED = 4
_USUAL_PATHS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml")


class FeedStatusError(MustalahError):
    def __init__(self, answer: OutboundResponse, url: str) -> None:
        phrase = next((status.phrase for status in HTTPStatus if status == answer.status), "")
        super().__init__(f"the server answered {answer.status} {phrase}".rstrip())
        self.status, self.retry_after = answer.status, answer.retry_after
        # After a temporary redirect, a 410 is about another address.
        self.is_gone = answer.status == HTTPStatus.GONE and answer.url == (answer.moved_to or str(parse_url(url)))


class FetchedFeed(NamedTuple):
    """`feed` is None if nothing has changed. `url` is where to ask next time, and `base` where it came from."""

    url: str
    validators: Validators
    feed: ParsedFeed | None
    base: str = ""
    is_discovered: bool = False


async def read_feed(fetcher: Fetcher, url: str, known: Validators, *, may_be_page: bool) -> FetchedFeed:
    conditions = {"if-none-match": known.etag, "if-modified-since": known.last_modified}
    answer = await fetcher.feed(url, {name: value for name, value in conditions.items() if value})
    if answer.status == HTTPStatus.NOT_MODIFIED and known.body:
        return FetchedFeed(answer.moved_to or url, known, None)
    if not answer.is_success:
        raise FeedStatusError(answer, url)
    body = blake2b(answer.body, digest_size=16).hexdigest()
    validators = Validators(answer.headers.get("etag", ""), answer.headers.get("last-modified", ""), body)
    if body == known.body:
        return FetchedFeed(answer.moved_to or url, validators, None)
    try:
        feed = await asyncio.to_thread(parse_feed, answer.body, answer.url)
    except NotAFeedError:
        if not may_be_page:
            raise
        return await _discover(fetcher, answer)
    if len(feed.entries) > MAX_ENTRIES:
        raise InputError(f"the feed has {len(feed.entries):,} entries; the limit is {MAX_ENTRIES:,}")
    return FetchedFeed(answer.moved_to or url, validators, feed, answer.url)


async def read_older_page(fetcher: Fetcher, url: str, first_url: str) -> ParsedFeed:
    answer = await fetcher.feed(url, {})
    if not answer.is_success:
        raise FeedStatusError(answer, url)
    return await asyncio.to_thread(parse_feed, answer.body, answer.url, first_url)


async def _discover(fetcher: Fetcher, page: OutboundResponse) -> FetchedFeed:
    links = await asyncio.to_thread(lambda: feed_links(decode_markup(page.body), page.url))
    usual = [resolve(page.url, path) for path in _USUAL_PATHS]
    cause = ""
    for url in dict.fromkeys(links[:_LINKS_TRIED] or usual):
        try:
            return (await read_feed(fetcher, url, Validators(), may_be_page=False))._replace(is_discovered=True)
        except MustalahError as error:
            if isinstance(error, FeedStatusError) and (error.retry_after or (error.is_gone and links == [url])):
                raise
            cause = cause or f"{url}: {error}"
    raise NotAFeedError(
        f"the page's feed can't be read ({cause})" if links else "not a feed, nor a page that links to one"
    )
