"""Errors as HTTP statuses."""

from mustalah.errors import InputError, MustalahError, NotFoundError


class ProblemError(MustalahError):
    """A refusal with its status and, where asking again may work, the seconds to wait first."""

    def __init__(self, status: int, detail: str, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.status = status
        self.retry_after = retry_after


def unavailable(detail: str) -> ProblemError:
    return ProblemError(503, detail, retry_after=1)


def as_problem(error: MustalahError) -> ProblemError:
    """Library errors that are neither bad input nor a missing thing are conflicts with what is stored."""
    if isinstance(error, ProblemError):
        return error
    status = 404 if isinstance(error, NotFoundError) else 422 if isinstance(error, InputError) else 409
    return ProblemError(status, str(error))
