"""A corpus's results as they are committed, as server-sent events."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header, Query
from fastapi.responses import StreamingResponse

from mustalah_services.gateway.inputs import CorpusPath
from mustalah_services.gateway.searching import Searched
from mustalah_services.gateway.stack import Stack, StackParameter
from mustalah_services.protocol.calls.corpora import ReadEvents
from mustalah_services.protocol.calls.watchlists import Search
from mustalah_services.protocol.problems import (
    ProblemError,
)

router = APIRouter(tags=["corpora"])

_PAGE = 500
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


@router.get("/v1/corpora/{name}/events", response_class=EventStream)
async def stream_events(
    stack: StackParameter,
    name: CorpusPath,
    search: Searched,
    after: Annotated[int | None, Query(ge=0, lt=2**62, description="Start after this event; 0 replays all.")] = None,
    last_event_id: Annotated[int | None, Header(ge=0, lt=2**62, description="Wins over `after`.")] = None,
    follow: Annotated[bool, Query(description="False ends the stream once it has caught up.")] = True,
) -> EventStream:
    """Each event's `data` is a result and its `id` a number to resume from. A stream starts at the present."""
    start = await stack.statistics.call(ReadEvents(name, after if last_event_id is None else last_event_id, 0, search))
    return EventStream(_events(stack, name, search, start.last, follow), headers=_HEADERS)


async def _events(stack: Stack, corpus: str, search: Search, last: int, follow: bool) -> AsyncIterator[bytes]:
    # An id without data is no event, but a client that drops out before the first one resumes from here.
    yield b"retry: 1000\nid: %d\n\n" % last
    with stack.commits.watch(("corpus", corpus)) as news:
        while not stack.commits.closing:
            try:
                async with stack.stream_turns:
                    events = await stack.statistics.call(ReadEvents(corpus, last, _PAGE, search))
            except ProblemError as error:
                if error.status == 404:  # Its watchlist has been removed.
                    return
                yield b": waiting for statistics\n\n"
                await stack.commits.wait(news, 1)
                continue
            last = events.last
            yield b"".join(b"id: %d\ndata: %s\n\n" % item for item in events.items) or b": nothing new\n\n"
            if not events.has_more:
                if not follow:
                    return
                await stack.commits.wait(news)
