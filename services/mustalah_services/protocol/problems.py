"""The errors that only a running stack has, and the HTTP status of every error."""

from typing import Any

from msgspec import Struct

from mustalah.errors import ConflictError, InputError, ModelError, MustalahError, NotFoundError


class Refusal(Struct):
    """An error as it travels. `retry_after` is the seconds to wait, where asking again may work."""

    status: int
    code: str
    detail: str
    retry_after: int | None = None
    facts: dict[str, Any] = {}


class ProblemError(MustalahError):
    """An error that has its own status."""

    status: int
    retry_after: int | None = None


class RelayedError(ProblemError):
    """An error that statistics, or the web framework, has already described."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.detail, **refusal.facts)
        self.status, self.code, self.retry_after = refusal.status, refusal.code, refusal.retry_after


class MalformedBodyError(ProblemError):
    status = 400


class UnauthorizedError(ProblemError):
    status = 401


class JobExpiredError(ProblemError):
    status = 410


class TooLargeError(ProblemError):
    status = 413


class BacklogFullError(ProblemError):
    status, retry_after = 429, 1


class InternalError(ProblemError):
    status = 500


class UnavailableError(ProblemError):
    status, retry_after = 503, 1


class DiskFullError(UnavailableError):
    retry_after = 10


_STATUSES = {NotFoundError: 404, ConflictError: 409, InputError: 422, ModelError: 422}


def as_refusal(error: MustalahError) -> Refusal:
    """Describe an error for a caller. One that is of no known kind is our own fault."""
    detail = str(error).encode(errors="replace").decode()
    if isinstance(error, ProblemError):
        return Refusal(error.status, error.code, detail, error.retry_after, dict(error.facts))
    status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 500)
    return Refusal(status, error.code, detail, None, dict(error.facts))
