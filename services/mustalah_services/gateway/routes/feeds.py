"""Subscribing to feeds."""

import asyncio
import time
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from msgspec import Meta, Struct

from mustalah.errors import InputError
from mustalah.readers.feeds import read_opml
from mustalah.readers.limits import OverLimitError, too_many
from mustalah_services.gateway.bodies import FORM, UNKNOWN_EXPANSION, files_of, receive_body
from mustalah_services.gateway.inputs import DEFAULT_CORPUS, SMALL_BODY_BYTES, CorpusName, check_corpus_name, read_json
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import Stack, StackParameter
from mustalah_services.protocol.calls.feeds import (
    AddFeed,
    AddNewFeeds,
    AskForPoll,
    ChangeFeed,
    Feed,
    GetFeed,
    ListFeeds,
    RemoveFeed,
    with_scheme,
)
from mustalah_services.protocol.shapes import Page
from mustalah_services.runtime.outbound import Outbound

router = APIRouter(prefix="/v1/feeds", tags=["feeds"])

FeedId = Annotated[str, Path(alias="id")]
Interval = Annotated[float, Meta(ge=0.1, le=7 * 86_400)]
_LOOK_AGAIN_SECONDS = 0.1
_MAX_IMPORTED = 5000
_OPML = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}}


class NewFeed(Struct):
    """`url` is a feed, or a page that links to one. `interval` is in seconds, 300 unless given."""

    url: str
    corpus: str = DEFAULT_CORPUS
    interval: Interval | None = None


class FeedChange(Struct, forbid_unknown_fields=True):
    url: str | None = None
    interval: Interval | None = None


class RefusedFeed(Struct):
    url: str
    error: str
    code: str


class FeedImport(Struct):
    """How many feeds were `added`, and how many were `known` and left as they were."""

    added: int
    known: int
    refused: list[RefusedFeed]


@router.post("", status_code=201, responses=answers(Feed, 201) | answers(Feed), openapi_extra=takes(NewFeed))
async def add_feed(request: Request, stack: StackParameter) -> Response:
    """Subscribe, and poll at once. For a feed that the corpus already has, this sets the interval and answers 200."""
    new = await read_json(request, NewFeed)
    corpus = check_corpus_name(new.corpus)
    feed, is_new = await stack.statistics.call(AddFeed(_checked(stack, new.url), corpus, new.interval))
    return reply(feed, 201 if is_new else 200, {"Location": f"/v1/feeds/{feed.id}"})


@router.post(
    "/import",
    responses=answers(FeedImport),
    openapi_extra={"requestBody": {"required": True, "content": {FORM: {"schema": _OPML}}}},
)
async def import_feeds(
    request: Request,
    stack: StackParameter,
    corpus: CorpusName = DEFAULT_CORPUS,
    interval: Annotated[float | None, Query(ge=0.1, le=7 * 86_400, description="For the new feeds.")] = None,
) -> Response:
    """Follow the feeds of OPML files. A bad address is reported, and the rest are added."""
    body = await receive_body(request, SMALL_BODY_BYTES, UNKNOWN_EXPANSION)
    if body.media_type != FORM:
        raise InputError(f"the body must be a form ({FORM}) with an OPML file")
    async with body.form() as form:
        lists = await body.run(lambda: [read_opml(*file) for file in files_of(form)])
    listed = {with_scheme(url): (url, title) for one in lists for url, title in one.items()}
    if len(listed) > _MAX_IMPORTED:
        raise OverLimitError(too_many("the file", _MAX_IMPORTED, "feeds"))
    titles, refused = {}, []
    for url, (written, title) in listed.items():
        try:
            titles[_checked(stack, url)] = title
        except InputError as error:
            refused.append(RefusedFeed(written, str(error), error.code))
    added = await stack.statistics.call(AddNewFeeds(titles, corpus, interval)) if titles else 0
    return reply(FeedImport(added, len(titles) - added, refused))


@router.get("", responses=answers(Page[Feed]))
async def list_feeds(
    stack: StackParameter,
    corpus: CorpusName | None = None,
    cursor: Annotated[str, Query(description="The `next` of the page before.")] = "",
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
) -> Response:
    """Each feed with its last poll and last error."""
    feeds = await stack.statistics.call(ListFeeds(corpus, cursor, limit + 1))
    return reply(Page(feeds[:limit], feeds[limit - 1].id if len(feeds) > limit else None))


@router.get("/{id}", responses=answers(Feed))
async def get_feed(
    stack: StackParameter,
    feed_id: FeedId,
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the first poll.")] = 0,
) -> Response:
    return reply(await _once_polled(stack, feed_id, None, wait))


@router.patch("/{id}", responses=answers(Feed), openapi_extra=takes(FeedChange))
async def change_feed(request: Request, stack: StackParameter, feed_id: FeedId) -> Response:
    """Change what is given, and poll at once. With another `url`, the feed has another `id`. Its articles stay."""
    change = await read_json(request, FeedChange)
    url = None if change.url is None else _checked(stack, change.url)
    return reply(await stack.statistics.call(ChangeFeed(feed_id, url, change.interval)))


@router.post("/{id}/poll", responses=answers(Feed) | answers(Feed, 202))
async def poll_feed(
    stack: StackParameter,
    feed_id: FeedId,
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the poll.")] = 0,
) -> Response:
    """Poll now, even a feed that is backing off or was gone. The status is 202 if the poll hasn't ended yet."""
    asked = await stack.statistics.call(AskForPoll(feed_id))
    feed = await _once_polled(stack, feed_id, asked, wait)
    return reply(feed, 200 if _is_polled(feed, asked) else 202)


@router.delete("/{id}", status_code=204)
async def remove_feed(stack: StackParameter, feed_id: FeedId) -> None:
    """Stop polling. The feed's articles stay in the corpus."""
    await stack.statistics.call(RemoveFeed(feed_id))


def _checked(stack: Stack, url: str) -> str:
    try:
        Outbound(stack.settings.feed_allow_hosts).check(url)
    except InputError as error:
        raise type(error)(f"url: {error}") from None
    return url.strip()


async def _once_polled(stack: Stack, feed_id: str, since: datetime | None, seconds: float) -> Feed:
    deadline = time.monotonic() + seconds
    while not _is_polled(feed := await stack.statistics.call(GetFeed(feed_id)), since) and time.monotonic() < deadline:
        await asyncio.sleep(_LOOK_AGAIN_SECONDS)
    return feed


def _is_polled(feed: Feed, since: datetime | None) -> bool:
    return feed.last_poll is not None and (since is None or feed.last_poll >= since)
