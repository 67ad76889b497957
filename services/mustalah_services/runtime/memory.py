"""A process's memory: measuring it, and handing back what start-up or a burst of work left free."""

import ctypes
import resource
import sys
import time
from contextlib import suppress
from pathlib import Path

_IDLE_CPU_SECONDS = 0.05
_WORTH_TRIMMING_BYTES = 8 * 2**20


def resident_bytes() -> int:
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    # Without /proc only the peak is known.
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def trim() -> None:
    """Return freed memory to the system. glibc keeps it for reuse, which is a waste once the work is over."""
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(0)


class Trimmer:
    """Trims a process that has grown and is now idle."""

    def __init__(self) -> None:
        self._cpu, self._trimmed_to = time.process_time(), 0

    def trim_if_idle(self) -> None:
        idle = time.process_time() - self._cpu < _IDLE_CPU_SECONDS
        if idle and resident_bytes() > self._trimmed_to + _WORTH_TRIMMING_BYTES:
            trim()
            self._trimmed_to = resident_bytes()
        self._cpu = time.process_time()
