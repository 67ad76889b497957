"""Keeping recurring work to a share of the time."""

import time


class Throttle:
    def __init__(self, share: float) -> None:
        self._share, self._rest_until = share, 0.0

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._rest_until

    def rest_after(self, seconds: float) -> None:
        """Rest for long enough that so many seconds of work make up the share."""
        self._rest_until = time.monotonic() + seconds * (1 / self._share - 1)
