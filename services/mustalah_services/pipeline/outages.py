"""The problem that a caller is told of when Redis fails."""

import shutil
from contextlib import suppress

from redis import OutOfMemoryError, RedisError

from mustalah_services.protocol.problems import DiskFullError, ProblemError, UnavailableError
from mustalah_services.runtime.settings import Settings


class RedisFullError(UnavailableError):
    retry_after = 10


def redis_problem(error: RedisError) -> UnavailableError:
    """Describe an error of Redis by its cause."""
    if "MISCONF" in str(error):
        return DiskFullError("Redis refuses writes, as it can't write to its disk: free some space there")
    if isinstance(error, OutOfMemoryError) or "OOM command" in str(error):
        return RedisFullError("Redis refuses writes, as it has reached its maxmemory: raise that")
    return UnavailableError(f"Redis is not answering ({type(error).__name__})")


def with_disk_cause(problem: ProblemError, settings: Settings) -> ProblemError:
    """Name the data folder's disk in a 503, if that is nearly full.

    A Redis that can't write its log exits without a word to its clients, and the other services then seem gone too.
    """
    with suppress(OSError):  # A gateway elsewhere has no data folder.
        if problem.status == UnavailableError.status and problem.code != DiskFullError.code:
            free = shutil.disk_usage(settings.data).free
            if free < max(settings.min_free_disk, settings.max_body):
                return DiskFullError(f"the disk is nearly full, with {free:,} bytes left: free some space. {problem}")
    return problem
