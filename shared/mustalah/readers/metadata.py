"""A record's other fields, as JSON values of bounded size that every encoder takes."""

from collections.abc import Iterable, Mapping
from datetime import date
from math import isfinite
from typing import Any

from mustalah.readers.fields import is_blank
from mustalah.readers.streams import repaired

_MAX_DEPTH = 16
_NUMBER_BYTES, _OBJECT_BYTES = 12, 64


class _NoRoomError(Exception): ...


class MetadataBuilder:
    """Keeps each field that fits in the `room` that is left, and lists the names of those that don't."""

    def __init__(self, fields: Iterable[tuple[object, object]], room: int, text: object = None) -> None:
        self.values: dict[str, Any] = {}
        self.left_out: list[str] = []
        self.room = room
        self._text = text  # Found again inside a field, if a path led to it.
        for name, value in fields:
            if not is_blank(value) and value is not text:
                before = self.room
                try:
                    self.values.setdefault(self._name(name), self._copy(value, 0))
                except _NoRoomError:
                    self.room = before
                    self.left_out.append(str(name))

    def _name(self, name: object) -> str:
        self._spend(len(str(name)))
        return str(repaired(str(name)))

    def _spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise _NoRoomError

    def _copy(self, value: object, depth: int) -> Any:
        if isinstance(value, str):
            self._spend(_OBJECT_BYTES + len(value))
            return repaired(value)
        if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 1 << 63):
            self._spend(_NUMBER_BYTES)
            return (float(value) if isfinite(value) else None) if isinstance(value, float) else value
        self._spend(_OBJECT_BYTES if depth < _MAX_DEPTH else self.room + 1)
        if isinstance(value, Mapping):
            inner = ((name, item) for name, item in value.items() if item is None or item is not self._text)
            return {self._name(name): self._copy(item, depth + 1) for name, item in inner}
        if isinstance(value, list | tuple):
            return [self._copy(item, depth + 1) for item in value]
        return self._copy(value.isoformat() if isinstance(value, date) else str(value), depth)
