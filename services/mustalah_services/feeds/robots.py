"""Obeying each site's `robots.txt`, as RFC 9309 describes."""

import asyncio
import time
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

from cachetools import LRUCache
from protego import Protego

from mustalah.errors import MustalahError
from mustalah_services.runtime.outbound import Outbound, OutboundError, parse_url

AGENT = "Mustalah"
RULES_SECONDS = 3600
# A site that failed to send its rules is asked again after this.
RETRY_SECONDS = 30

_MOST_SITES = 4096
# The RFC lets a crawler ignore what follows.
_PARSED_BYTES = 500 * 1024


class PageDisallowedError(MustalahError):
    """A page that its site's `robots.txt` forbids, or whose site failed to send that file."""


class _SiteRules(NamedTuple):
    """`rules` are None while the file can't be reached."""

    rules: Protego | None
    expires: float


class Robots:
    def __init__(self, outbound: Outbound) -> None:
        self._outbound = outbound
        # Tasks, so that the pages of one site share a single request.
        self._sites: LRUCache[str, asyncio.Task[_SiteRules]] = LRUCache(_MOST_SITES)

    async def check(self, url: str) -> float:
        """Raise unless the page may be fetched, and return the seconds that its site wants between pages."""
        address = str(parse_url(url).join("/robots.txt"))
        task = self._sites.get(address)
        if task is None or (task.done() and task.result().expires < time.monotonic()):
            earlier = task.result().rules if task else None
            task = self._sites[address] = asyncio.create_task(self._fetch(address, earlier))
        rules = (await asyncio.shield(task)).rules
        if rules is None or not rules.can_fetch(url, AGENT):
            raise PageDisallowedError(f"{address} {'could not be read' if rules is None else 'forbids the page'}")
        return rules.crawl_delay(AGENT) or 0

    async def _fetch(self, address: str, earlier: Protego | None) -> _SiteRules:
        """A missing file allows everything. A failure allows nothing, unless there are `earlier` rules to go by."""
        with suppress(OutboundError):
            answer = await self._outbound.request("GET", address)
            if answer.status < HTTPStatus.INTERNAL_SERVER_ERROR and answer.status != HTTPStatus.TOO_MANY_REQUESTS:
                text = answer.body[:_PARSED_BYTES].decode("utf-8-sig", "replace")
                return _SiteRules(await asyncio.to_thread(Protego.parse, text), time.monotonic() + RULES_SECONDS)
        return _SiteRules(earlier, time.monotonic() + RETRY_SECONDS)
