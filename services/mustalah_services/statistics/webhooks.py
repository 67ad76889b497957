"""Emptying the outbox: signed requests, sent beside the writer and never in its way.

Requests follow Standard Webhooks. A watchlist has one in flight at a time, so its matches arrive in order.
"""

import asyncio
import base64
import binascii
import hmac
import logging
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from datetime import UTC, datetime
from itertools import groupby

import msgspec

from mustalah.errors import InputError, NotFoundError
from mustalah.search.matches import compile_for
from mustalah.store.outbox import Attempt, Delivery
from mustalah.store.store import Store
from mustalah.watchlists.shapes import Match, SavedWatchlist, Webhook
from mustalah.watchlists.summaries import describe_events
from mustalah.watchlists.watching import SECRET_PREFIX, Watchlists
from mustalah_services.pipeline.presence import Figure
from mustalah_services.runtime.outbound import Outbound, OutboundError, parse_url
from mustalah_services.runtime.throttle import Throttle

ANSWER_SECONDS = 10
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1, 3_600

# Receivers that have failed get only some of the places, so that they can't keep the others waiting.
_IN_FLIGHT, _RETRIES_IN_FLIGHT = 256, 64
# Of the time, while documents are being committed.
_BUSY_SHARE = 0.05
_LEAST_KEY_BYTES = 12
_log = logging.getLogger(__name__)


def signing_key(secret: str) -> bytes:
    if not secret.startswith(SECRET_PREFIX):
        return secret.encode()
    try:
        key = base64.b64decode(secret.removeprefix(SECRET_PREFIX), validate=True)
    except (binascii.Error, ValueError):
        key = b""
    if len(key) < _LEAST_KEY_BYTES:
        raise InputError(f"webhook.secret: after {SECRET_PREFIX} come at least {_LEAST_KEY_BYTES} bytes in base64")
    return key


def host_of(webhook: Webhook) -> str:
    return parse_url(webhook.url).netloc.decode()


class WebhookSender:
    """Call `send` often, from one thread. The requests run on an event loop of their own."""

    def __init__(self, store: Store, watchlists: Watchlists, outbound: Outbound) -> None:
        self._store, self._watchlists, self._outbound = store, watchlists, outbound
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="webhooks", daemon=True).start()
        self._in_flight: dict[int, Future[tuple[Attempt, float]]] = {}
        self._retry_at: dict[int, float] = {}
        self._last_attempt: dict[int, float] = {}
        self._loop_seconds = self._seconds_paid = 0.0
        self._throttle = Throttle(_BUSY_SHARE)
        self._last_event, self._last_commit = store.last_event(), -float("inf")
        self._outcomes, self._pending, self._dropped = Counter({"delivered": 0, "failed": 0}), 0, 0

    def send(self) -> None:
        """Record the answers that have come, and start the deliveries that are due."""
        now = time.monotonic()
        if self._last_event != (latest := self._store.last_event()):
            self._last_event, self._last_commit = latest, now
        is_busy = now - self._last_commit < 1
        if not (self._in_flight or self._watchlists.waiting) or (is_busy and self._throttle.is_resting):
            return
        self._settle()
        self._start(now)
        seconds = time.thread_time() + self._loop_seconds
        self._throttle.rest_after(seconds - self._seconds_paid)
        self._seconds_paid = seconds

    def end_back_off(self, watchlist: int) -> None:
        """End a watchlist's back-off, as its webhook has changed."""
        self._retry_at.pop(watchlist, None)

    def sweep(self) -> None:
        """Keep the outbox within its limits, and find what waits in it after a restart."""
        outbox = self._store.outbox
        for watchlist, count in outbox.trim(datetime.now(UTC)).items():
            self._dropped += count
            _log.warning("a webhook's backlog was cut", extra={"watchlist": f"{watchlist:014x}", "dropped": count})
        pending = outbox.pending()
        hooked = {saved.number for saved in self._watchlists.every() if saved.webhook}
        outbox.forget(pending.keys() - hooked)
        waiting = {watchlist: count for watchlist, count in pending.items() if count and watchlist in hooked}
        self._watchlists.waiting.update(waiting)
        self._pending = sum(waiting.values())

    def figures(self) -> Iterator[Figure]:
        for outcome, count in self._outcomes.items():
            yield Figure("mustalah_webhook_requests_total", "Requests to webhooks.", count, {"outcome": outcome})
        yield Figure("mustalah_webhook_pending", "Matches and trends that wait for a webhook.", self._pending)
        yield Figure("mustalah_webhook_dropped_total", "Matches and trends given up on.", self._dropped)

    def _settle(self) -> None:
        done = [watchlist for watchlist, future in self._in_flight.items() if future.done()]
        if not done:
            return
        self._watchlists.waiting.update(done)
        answers = [self._in_flight.pop(watchlist).result() for watchlist in done]
        receivers = self._store.outbox.settle([attempt for attempt, _ in answers])
        for watchlist, (attempt, asked_seconds) in zip(done, answers, strict=True):
            self._retry_at.pop(watchlist, None)
            if attempt.announced:
                self._outcomes["failed" if attempt.error else "delivered"] += 1
            if attempt.error:
                failures = receivers[watchlist].failures
                pause = min(FIRST_PAUSE_SECONDS * 2 ** min(failures - 1, 20), LONGEST_PAUSE_SECONDS)
                self._retry_at[watchlist] = time.monotonic() + max(pause * random.uniform(1, 1.25), asked_seconds)
                if failures == 1:
                    _log.warning("a webhook failed", extra={"watchlist": f"{watchlist:014x}", "error": attempt.error})

    def _start(self, now: float) -> None:
        if not (due := self._due(now)):
            return
        # Before the claim, which waits for any commit under way: a later one marks the watchlist again.
        self._watchlists.waiting.difference_update(due)
        hooked = {saved.number: saved for saved in self._watchlists.every() if saved.webhook}
        by_story = [one for one in due if one in hooked and hooked[one].once_per_story]
        deliveries = self._store.outbox.claim(due, by_story)
        claimed = [(hooked[one.watchlist], one) for one in deliveries if one.watchlist in hooked]
        claimed.sort(key=lambda pair: pair[0].corpus)
        for corpus, group in groupby(claimed, lambda pair: pair[0].corpus):
            pairs = list(group)
            for (saved, delivery), documents in zip(pairs, self._describe(corpus, pairs), strict=True):
                request = self._attempt(saved, delivery, documents)
                self._in_flight[saved.number] = asyncio.run_coroutine_threadsafe(request, self._loop)
                self._last_attempt[saved.number] = now

    def _due(self, now: float) -> list[int]:
        """Those that have waited longest come first."""
        ready = [one for one in self._watchlists.waiting - self._in_flight.keys() if self._retry_at.get(one, 0) <= now]
        ready.sort(key=lambda one: self._last_attempt.get(one, 0))
        room = _RETRIES_IN_FLIGHT - sum(one in self._retry_at for one in self._in_flight)
        retries = [one for one in ready if one in self._retry_at][: max(room, 0)]
        return [*(one for one in ready if one not in self._retry_at), *retries][: _IN_FLIGHT - len(self._in_flight)]

    def _describe(self, corpus: str, pairs: list[tuple[SavedWatchlist, Delivery]]) -> list[list[Match]]:
        try:
            wanted = [
                (compile_for(self._store, corpus, one.query, one.boilerplate), sent.events) for one, sent in pairs
            ]
            with self._store.view(corpus) as view:
                return describe_events(view, wanted)
        except NotFoundError:
            return [[] for _ in pairs]

    async def _attempt(
        self, saved: SavedWatchlist, delivery: Delivery, documents: list[Match]
    ) -> tuple[Attempt, float]:
        """How it went, and how long the receiver asks to be left alone."""
        assert saved.webhook is not None
        error, asked_seconds = None, 0.0
        if announced := 1 if delivery.rise else len(documents):
            id = f"msg_{delivery.id:016x}"
            body = _body(id, saved, delivery, documents)
            try:
                answer = await self._outbound.request(
                    "POST", saved.webhook.url, headers=_headers(id, body, saved.webhook.secret or ""), content=body,
                    max_bytes=2**16, seconds=ANSWER_SECONDS,
                )  # fmt: skip
                if not answer.is_success:
                    error, asked_seconds = f"it answered {answer.status}", answer.retry_after
            except OutboundError as failure:
                # Only the body of a success is read.
                error = None if failure.kind == "too_large" else str(failure)
            except Exception as failure:
                _log.exception("a webhook's request raised")
                error = f"the request failed ({type(failure).__name__})"
        self._loop_seconds = time.thread_time()
        stories = [one.story for one in documents if one.story and saved.once_per_story]
        return Attempt(delivery, announced, error, stories), asked_seconds


def _body(id: str, saved: SavedWatchlist, delivery: Delivery, documents: list[Match]) -> bytes:
    news = {"type": "trend", "trend": delivery.rise} if delivery.rise else {"type": "match", "documents": documents}
    watchlist = {"id": saved.id, "name": saved.name, "query": saved.query}
    return msgspec.json.encode(
        {"id": id, "time": delivery.created, "corpus": saved.corpus, "watchlist": watchlist} | news
    )


def _headers(id: str, body: bytes, secret: str) -> dict[str, str]:
    sent = str(int(time.time()))
    signature = base64.b64encode(hmac.digest(signing_key(secret), f"{id}.{sent}.".encode() + body, "sha256")).decode()
    return {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": sent,
        "webhook-signature": f"v1,{signature}",
    }
