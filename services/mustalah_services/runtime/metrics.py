"""The pipeline's counters. They live in Redis and change with the ledger, so they hold for every process together."""

from bisect import bisect_left
from collections.abc import Mapping

LATENCY_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800)


def stage_counts(stage: str, documents: int, words: int, seconds: float) -> dict[str, float]:
    return {f"documents {stage}": documents, f"words {stage}": words, **observe(stage, seconds)}


def observe(histogram: str, seconds: float, times: int = 1) -> dict[str, float]:
    return {f"bucket {histogram} {bisect_left(LATENCY_BUCKETS, seconds)}": times, f"sum {histogram}": seconds * times}


def read_histogram(counters: Mapping[str, float], histogram: str) -> tuple[list[tuple[str, float]], float]:
    """Cumulative buckets and their sum, as Prometheus wants them."""
    buckets, total = [], 0.0
    for index, bound in enumerate([*map(str, map(float, LATENCY_BUCKETS)), "+Inf"]):
        total += counters.get(f"bucket {histogram} {index}", 0)
        buckets.append((bound, total))
    return buckets, counters.get(f"sum {histogram}", 0)
