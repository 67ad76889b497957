"""The parameters that narrow a list or a stream to a query's matches."""

from typing import Annotated

from fastapi import Depends, Query

from mustalah_services.protocol.calls.watchlists import Search


async def _search(
    q: Annotated[str | None, Query(description="A query.", examples=['"القطاع الخاص" NOT topic:sport'])] = None,
    watchlist: Annotated[str | None, Query(description="The id of a watchlist, whose query applies.")] = None,
    boilerplate: Annotated[bool, Query(description="Let q match datelines, bylines and footers too.")] = False,
) -> Search:
    return Search(q or None, watchlist or None, boilerplate)


Searched = Annotated[Search, Depends(_search)]
