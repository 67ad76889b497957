"""Cuts JSON into its values while it is read, so that only one of them is in memory at a time.

Streaming parsers refuse what `parse_json` accepts, and build a value whole before its size can be checked.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator

import msgspec

from mustalah.readers.limits import MAX_LINE_BYTES, MAX_VALUES, OverLimitError, too_large, too_many
from mustalah.readers.streams import HEAD_BYTES, DamagedFileError, check_json_size, parse_json, without_escapes

_SPACE = re.compile(rb"\s*")
# Each stops at a bracket or at a string that goes on in the next chunk; the second also where a value ends.
# Without |(?!), early releases of Python 3.11 end a possessive group inside the alternative that failed.
_INSIDE = re.compile(rb'(?:[^][{}"]++|"[^"]*+"|(?!))*+')
_OUTSIDE = re.compile(rb'(?:[^][{}",:]++|"[^"]*+"|(?!))*+')
_MAX_SKIPPED_BRACKETS = 8 * MAX_VALUES
_MAX_MEMBERS = 100_000
_decode = msgspec.json.Decoder().decode


class RecordTooLargeError(OverLimitError): ...


def decode_record(data: bytes | bytearray) -> object:
    """Parse one JSON value, if it is within the limits of a record."""
    if len(data) > MAX_VALUES:
        check_json_size(data)
    try:
        return _decode(data)
    except (ValueError, RecursionError):
        return parse_json(data.removeprefix(b"\xef\xbb\xbf").rstrip())


class JsonCursor:
    """A position in UTF-8 JSON. It checks the commas and brackets between values, and not the values themselves."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._source = iter(chunks)
        self._returned: deque[bytes] = deque()
        self._chunk = self._unescaped = b""
        self._at = self._skipped = self._members = 0

    def peek(self) -> bytes:
        """The next byte that isn't white space, or none at the end."""
        while (at := _end(_SPACE, self._chunk, self._at)) == len(self._chunk):
            if not self._load():
                return b""
        self._at = at
        return self._chunk[at : at + 1]

    def take(self) -> bytes:
        """The next value as written. If it is too large for a record, the position stays before it."""
        if self.peek() in b"]},:":
            raise self._unexpected("a value")
        pieces: list[bytes] = []
        size = 0
        for piece, brackets in self._scan(0):
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_LINE_BYTES or brackets > 2 * MAX_VALUES:
                self.give_back(*pieces)
                large = size > MAX_LINE_BYTES
                raise RecordTooLargeError(
                    too_large("the JSON", MAX_LINE_BYTES) if large else too_many("the JSON", MAX_VALUES, "values")
                )
        return b"".join(pieces)

    def take_or_skip(self) -> bytes | RecordTooLargeError:
        try:
            return self.take()
        except RecordTooLargeError as error:
            self.skip()
            return error.with_traceback(None)

    def skip(self, depth: int = 0) -> None:
        """Pass the next value, or with a `depth` of 1 the rest of the list that the position is in."""
        self.peek()
        before = self._skipped
        for _, brackets in self._scan(depth):
            self._skipped = before + brackets
            if self._skipped > _MAX_SKIPPED_BRACKETS:
                raise OverLimitError(too_many("the JSON", _MAX_SKIPPED_BRACKETS // 2, "values that are no documents"))

    def give_back(self, *pieces: bytes) -> None:
        """Move back before what has just been taken."""
        self._returned.appendleft(self._chunk[self._at :])
        parts = [piece[at : at + HEAD_BYTES] for piece in pieces for at in range(0, len(piece), HEAD_BYTES)]
        self._returned.extendleft(reversed(parts))
        self._chunk, self._at = b"", 0

    def items(self) -> Iterator[int]:
        """Stop before each item of the list that comes next, with its number. The caller takes or skips the item."""
        return self._steps(b"[", b"]")

    def members(self) -> Iterator[str]:
        """Stop before each value of the object that comes next, with its name. The caller takes or skips the value."""
        for _ in self._steps(b"{", b"}"):
            self._members += 1
            if self._members > _MAX_MEMBERS:
                raise OverLimitError(too_many("the JSON", _MAX_MEMBERS, "fields outside its documents"))
            if self.peek() != b'"':
                raise self._unexpected("a name in quotes")
            name = str(decode_record(self.take()))[:200]
            if self.peek() != b":":
                raise self._unexpected("a colon")
            self._at += 1
            yield name

    def check_end(self) -> None:
        if self.peek():
            raise self._unexpected("the end")

    def rest(self) -> Iterator[bytes]:
        yield self._chunk[self._at :]
        yield from iter(self._next_chunk, b"")

    def _steps(self, opening: bytes, closing: bytes) -> Iterator[int]:
        if self.peek() != opening:
            raise self._unexpected(opening.decode())
        self._at += 1
        number = 0
        while self.peek() != closing:
            if number:
                if self.peek() != b",":
                    raise self._unexpected(f"a comma after item {number:,}")
                self._at += 1
            number += 1
            yield number
        self._at += 1

    def _scan(self, depth: int) -> Iterator[tuple[bytes, int]]:
        """Move to the value's end, giving its part in each chunk with the number of brackets so far."""
        brackets, in_string = 0, False
        while True:
            text, start = self._unescaped, self._at
            at, size, ended = start, len(text), False
            if in_string:
                in_string = (quote := text.find(b'"', at)) < 0
                at = size if in_string else quote + 1
            while not ended and (at := _end(_INSIDE if depth else _OUTSIDE, text, at)) < size:
                mark = text[at : at + 1]
                if mark == b'"':
                    in_string, at = True, size
                elif mark in b"[{" or depth:
                    depth += 1 if mark in b"[{" else -1
                    at, brackets, ended = at + 1, brackets + 1, not depth
                else:
                    ended = True
            self._at = at
            yield self._chunk[start:at], brackets
            if ended or not self._load():
                return

    def _load(self) -> bool:
        chunk = self._next_chunk()
        unescaped = without_escapes(chunk)
        if unescaped.endswith(b"\\") and (following := self._next_chunk()):  # What it escapes must be in this chunk.
            self._returned.appendleft(following[1:])
            chunk += following[:1]
            unescaped = without_escapes(chunk)
        self._chunk, self._unescaped, self._at = chunk, unescaped, 0
        return bool(chunk)

    def _next_chunk(self) -> bytes:
        while self._returned:
            if chunk := self._returned.popleft():
                return chunk
        return next(self._source, b"")

    def _unexpected(self, wanted: str) -> DamagedFileError:
        found = self._chunk[self._at : self._at + 20].decode(errors="ignore")
        return DamagedFileError(f"not valid JSON: expected {wanted}, but found {repr(found) if found else 'the end'}")


def _end(pattern: re.Pattern[bytes], text: bytes, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start
