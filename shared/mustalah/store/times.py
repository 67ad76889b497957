"""Times as the store keeps them: microseconds since 1970, in UTC."""

from datetime import UTC, datetime, timedelta

MICROSECOND = timedelta(microseconds=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST, _LATEST = ((limit.replace(tzinfo=UTC) - _EPOCH) // MICROSECOND for limit in (datetime.min, datetime.max))  # noqa: DTZ901


def to_micros(moment: datetime) -> int:
    """A time with no zone is taken as UTC."""
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + min(max(int(micros), _EARLIEST), _LATEST) * MICROSECOND
