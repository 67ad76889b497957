"""Whether a column's dates have the day or the month first, which any of its rows may be the first to show."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice

import msgspec

from mustalah.errors import InputError
from mustalah.readers.dates import parse_date
from mustalah.results import Failure
from mustalah.text.documents import Document

_NUMERIC = re.compile(r"(?!\d{4}-)(?s:.*?)\d\W{1,4}\d\d?\W{1,4}\d{4}")
_IN_MEMORY_BYTES = 1 << 20


class _WaitingItem(msgspec.Struct, array_like=True):
    document: Document | None
    failure: Failure | None
    if_month_first: datetime | None


class DateColumn:
    """Reads one column's dates. The first that can be read only one way decides for those that can be read both."""

    def __init__(self) -> None:
        self.month_first: bool | None = None
        self.decided_by = ""
        self.first_ambiguous = ""  # Where a date that could be either came before any decision.
        self._if_month_first: datetime | None = None

    def read(self, value: object, where: str) -> tuple[datetime | None, bool]:
        """The date, and whether it contradicts the column's order."""
        moment = parse_date(value, month_first=bool(self.month_first))
        if (moment and self.month_first is not None) or not (isinstance(value, str) and _NUMERIC.match(value, 0, 200)):
            return moment, False
        swapped = parse_date(value, month_first=not self.month_first)
        if self.month_first is not None:
            return swapped, swapped is not None
        if (moment is None) != (swapped is None):
            self.month_first, self.decided_by = moment is None, where
        elif moment != swapped:
            self._if_month_first, self.first_ambiguous = swapped, self.first_ambiguous or where
        return moment or swapped, False

    def settle(self, items: Iterable[Document | Failure], most: int | None = None) -> Iterator[Document | Failure]:
        """Pass on the items whose dates `read` gives, each before the next is read, with their final dates.

        From an ambiguous date until the deciding one, or for `most` items, they wait in a temporary file.
        """
        items = iter(items)
        for item in items:
            if self._if_month_first and self.month_first is None:
                yield from self._hold(islice(chain([item], items), most))
                yield from items
            else:
                yield item

    def _hold(self, items: Iterator[Document | Failure]) -> Iterator[Document | Failure]:
        from tempfile import SpooledTemporaryFile

        with SpooledTemporaryFile(_IN_MEMORY_BYTES) as file:
            stop = None
            try:
                for item in items:
                    other, self._if_month_first = self._if_month_first, None
                    held = (
                        _WaitingItem(item, None, other)
                        if isinstance(item, Document)
                        else _WaitingItem(None, item, None)
                    )
                    file.write(msgspec.json.encode(held) + b"\n")
                    if self.month_first is not None:
                        break
                else:
                    self.month_first = False
            except InputError as error:
                stop = error  # The rows before the damage are still good.
            file.seek(0)
            for held in map(msgspec.json.Decoder(_WaitingItem).decode, file):
                if held.document and held.if_month_first and self.month_first:
                    held.document.published = held.if_month_first
                yield from filter(None, (held.document, held.failure))
        if stop:
            raise stop
