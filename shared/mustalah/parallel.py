"""Spreading batches over cores, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from mustalah.text.documents import BATCH_CHARACTERS, Item, batches

Batch = TypeVar("Batch")
Output = TypeVar("Output")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def long_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Each step of a batch has to bring its tables back into the processor's cache, and wait its turn for the GIL."""
    # glibc returns free memory to the system once it has twice the largest block that was freed, of up to 32 MiB.
    # Without such a block, every batch would ask for its memory again, page by page.
    np.empty(31 << 20, np.uint8)
    return batches(items, 3 * BATCH_CHARACTERS)


def map_batches(
    function: Callable[[Batch], Output], batches: Iterable[Batch], jobs: int | None = None
) -> Iterator[Output]:
    """Like `map`, on `jobs` cores (all by default). Threads suffice, since the kernels release the GIL."""
    jobs = jobs or available_cores()
    if jobs == 1:
        yield from map(function, batches)
        return
    pool = ThreadPoolExecutor(jobs)
    running: deque[Future[Output]] = deque()
    try:
        for batch in batches:
            running.append(pool.submit(function, batch))
            while running and (running[0].done() or len(running) > 2 * jobs):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
