"""Subscribing to feeds."""

import asyncio
import time
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from msgspec import Meta, Struct

from mustalah.errors import InputError
from mustalah_services.gateway.inputs import DEFAULT_CORPUS, CorpusName, check_corpus_name, read_json
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.protocol.calls.feeds import AddFeed, Feed, GetFeed, ListFeeds, RemoveFeed
from mustalah_services.protocol.shapes import Page
from mustalah_services.runtime.outbound import Outbound

router = APIRouter(prefix="/v1/feeds", tags=["feeds"])

FeedId = Annotated[str, Path(alias="id")]
_LOOK_AGAIN_SECONDS = 0.1


class NewFeed(Struct):
    """`url` is a feed, or a page that links to one. `interval` is in seconds, 300 unless given."""

    url: str
    corpus: str = DEFAULT_CORPUS
    interval: Annotated[float, Meta(ge=0.1, le=7 * 86_400)] | None = None


@router.post("", status_code=201, responses=answers(Feed, 201) | answers(Feed), openapi_extra=takes(NewFeed))
async def add_feed(request: Request, stack: StackParameter) -> Response:
    """Subscribe, and poll at once. For a feed that the corpus already has, this sets the interval and answers 200."""
    new = await read_json(request, NewFeed)
    corpus = check_corpus_name(new.corpus)
    try:
        Outbound(stack.settings.feed_allow_hosts).check(new.url)
    except InputError as error:
        raise type(error)(f"url: {error}") from None
    feed, is_new = await stack.statistics.call(AddFeed(new.url.strip(), corpus, new.interval))
    return reply(feed, 201 if is_new else 200, {"Location": f"/v1/feeds/{feed.id}"})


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
    deadline = time.monotonic() + wait
    while (feed := await stack.statistics.call(GetFeed(feed_id))).last_poll is None and time.monotonic() < deadline:
        await asyncio.sleep(_LOOK_AGAIN_SECONDS)
    return reply(feed)


@router.delete("/{id}", status_code=204)
async def remove_feed(stack: StackParameter, feed_id: FeedId) -> None:
    """Stop polling. The feed's articles stay in the corpus."""
    await stack.statistics.call(RemoveFeed(feed_id))
