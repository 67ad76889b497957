"""Having Redis rewrite its log, which otherwise keeps the text of finished work until it has doubled."""

import time
from contextlib import suppress

from redis import ResponseError

from mustalah.store.change import Change
from mustalah.store.store import Store
from mustalah_services.pipeline.ledger import Ledger

_LONG_LOG_BYTES = 32 * 2**20
_PAUSE_SECONDS = 20


class LogRewriter:
    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._ledger = ledger
        # When something was last deleted, as may have happened just before a restart; and up to when that is done.
        self._deleted, self._erased = time.monotonic(), -float("inf")
        self._rewritten = -float("inf")
        store.listeners.append(self._follow)

    def rewrite_if_due(self) -> None:
        """Rewrite a log that is long, or that may hold deleted text."""
        # A Redis that is run for us may refuse, and so does one that is rewriting already.
        with suppress(ResponseError):
            now, state = time.monotonic(), self._ledger.redis.info()
            is_long = state.get("aof_current_size", 0) > max(_LONG_LOG_BYTES, 4 * state["used_memory"])
            has_deleted = self._deleted >= self._erased or state.get("aof_last_bgrewrite_status") == "err"
            if state.get("aof_enabled") and (is_long or (has_deleted and now > self._rewritten + _PAUSE_SECONDS)):
                # A batch from before a delete may still hold the text, and then takes another rewrite.
                oldest = now - self._ledger.survey().oldest_seconds
                self._ledger.redis.bgrewriteaof()
                self._rewritten, self._erased = now, oldest

    def _follow(self, change: Change) -> None:
        if change.erased:
            self._deleted = time.monotonic()
