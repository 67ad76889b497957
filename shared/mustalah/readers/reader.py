"""What the files of one reading share: the options, and the warnings."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping
from sys import maxsize
from typing import Self

from mustalah.readers.date_order import DateColumn
from mustalah.readers.dialect import DialectGauge
from mustalah.readers.fields import (
    FIELD_KEYS,
    checked_fields,
    column_key,
)
from mustalah.readers.log import WARNINGS, ReadingLog

OnWarning = Callable[[str], None]
Fields = Mapping[str, str]

WARNINGS_OF_A_KIND = 3

_DIALECT = "the text is mostly in a dialect. The models are for Modern Standard Arabic, so the results will be poorer."


class Reader:
    """The options and warnings of one reading, which may cover many files. On exit it gives the warnings' totals."""

    def __init__(
        self, text_field: str | None = None, on_warning: OnWarning | None = None, fields: Fields | None = None
    ) -> None:
        self.fields = checked_fields({**({"text": text_field} if text_field else {}), **(fields or {})})
        self.metadata_room = maxsize  # For all documents together. Set where they are all kept in memory.
        self.log: ReadingLog | None = None
        self._on_warning = on_warning or logging.getLogger("mustalah.readers").warning
        self._counts: Counter[str] = Counter()
        self._dialect = DialectGauge()
        self._month_first_at = self._ambiguous_at = ""

    @property
    def text_keys(self) -> list[str]:
        """The `column_key`s that the text's column may have."""
        return [column_key(self.fields["text"])] if "text" in self.fields else FIELD_KEYS["text"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None:
            return
        if self._month_first_at and self._ambiguous_at:
            self.warn(
                f"{self._ambiguous_at}: the date could have the day or the month first. This file's dates were read day"
                f" first, although {self._month_first_at} has the month first.",
                "ambiguous_dates",
            )
        if self._dialect.is_mostly_dialect and not self._counts["dialect"]:  # Files too short to tell one by one.
            self.warn(_DIALECT, "dialect")
        for code, count in self._counts.items():
            if count > WARNINGS_OF_A_KIND:
                self._on_warning(f"in all, {count:,} {WARNINGS[code]}; only the first {WARNINGS_OF_A_KIND} are listed")

    def warn(self, message: str, code: str) -> None:
        """Give the first few warnings of one of the `WARNINGS`, and count the rest."""
        self._counts[code] += 1
        if self.log:
            self.log.warnings[code] += 1
        if self._counts[code] <= WARNINGS_OF_A_KIND:
            self._on_warning(message)

    def note_dialect(self, name: str, gauge: DialectGauge) -> None:
        self._dialect.merge(gauge)
        if gauge.is_mostly_dialect:
            self.warn(f"{name}: {_DIALECT}", "dialect")

    def compare_date_order(self, dates: DateColumn) -> None:
        """Remember a finished file's order: files that are read together usually come from one program."""
        if dates.month_first:
            self._month_first_at = self._month_first_at or dates.decided_by
        elif not dates.decided_by:
            self._ambiguous_at = self._ambiguous_at or dates.first_ambiguous
