"""JSON Lines and JSON, read one record at a time."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count, islice
from typing import Any

from mustalah.errors import InputError
from mustalah.readers.json_cursor import JsonCursor, RecordTooLargeError, decode_record
from mustalah.readers.limits import (
    MAX_EMPTY_ROWS,
    MAX_FILE_BYTES,
    MAX_LINE_BYTES,
    MEBIBYTE,
    OverLimitError,
    too_large,
)
from mustalah.readers.records import Item, Records
from mustalah.readers.samples import missing_text
from mustalah.readers.streams import NOT_READ_ON, Content, DamagedFileError, DamagedRowError

LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines")

_ARRAY = re.compile(r"\s*\[\s*\{")
_SPREAD_OVER_LINES = re.compile(r"\s*(\[|\{[ \t]*[\r\n])")
_TWO_RECORDS = re.compile(r"\s*+[^\r\n]*[]}][ \t]*[\r\n]\s*(?<![ \t])\{")
_MAX_ENVELOPE_DEPTH = 3
_ITEMS_TRIED = 20
_ENVELOPE_FIELDS = ("id", "name", "type")


def read_json(content: Content, records: Records) -> Iterator[Item]:
    """Read JSON or JSON Lines, whichever the content is."""
    opening = content.opening
    named_lines = content.suffix in LINES_SUFFIXES and not _SPREAD_OVER_LINES.match(opening)
    if named_lines or (_TWO_RECORDS.match(opening) and not _ARRAY.match(opening)):
        return _read_lines(content.utf8_chunks(), records)
    cursor = JsonCursor(content.utf8_chunks())
    return _read_object(cursor, records) if cursor.peek() == b"{" else _read_sequence(cursor, records)


def read_assigned_json(content: Content, records: Records) -> Iterator[Item]:
    """Read a script that only assigns a list to a name, as the files of a Twitter archive do."""
    chunks = content.utf8_chunks()
    return _read_sequence(JsonCursor(chain([next(chunks).partition(b"=")[2]], chunks)), records)


class _Envelope:
    """Finds the lists of records with a text in an object such as {"status": "ok", "articles": [...]}."""

    def __init__(self, cursor: JsonCursor, records: Records, whole: dict[str, object]) -> None:
        """`whole` is the object, if it could be parsed, which has the fields that stand after its lists too."""
        self._cursor, self._records = cursor, records
        self._plain_fields = {name: whole[name] for name in _ENVELOPE_FIELDS if name in whole}
        self.own_names = list(islice(whole, 100))
        self._rows = count(1)
        self.found = False
        self.names: list[str] = []  # Of the first record that has no text, to say what is there instead.

    def read(self, depth: int = 1, parent: str = "") -> Iterator[Item]:
        cursor = self._cursor
        plain_fields = self._plain_fields if depth == 1 else {}
        for name in cursor.members():
            if cursor.peek() == b"[" and (parent, name) == ("chats", "list"):  # All of a Telegram account.
                for _ in cursor.items():
                    yield from self.read(_MAX_ENVELOPE_DEPTH)
            elif cursor.peek() == b"[":
                self._records.envelope = plain_fields
                yield from self._read_list()
            elif cursor.peek() == b"{" and (name == "chats" or not self.found) and depth < _MAX_ENVELOPE_DEPTH:
                yield from self.read(depth + 1, name)
            elif name in _ENVELOPE_FIELDS and cursor.peek() != b"{":
                plain_fields[name] = decode_record(cursor.take())
            elif depth == 1 and not self.found and cursor.peek() == b'"' and self._records.has_text({name: ""}):
                return  # One document, which has already failed to parse.
            else:
                cursor.skip()

    def _read_list(self) -> Iterator[Item]:
        values = (self._cursor.take_or_skip() for _ in self._cursor.items())
        tried = []
        for data in values:
            tried.append(data)
            record = None
            with suppress(InputError):
                record = decode_record(data) if isinstance(data, bytes) else None
            if isinstance(record, dict) and self._records.has_text(record):
                self.found = True
                for value in chain(tried, values):
                    yield convert_json(value, next(self._rows), self._records)
                return
            self.names = self.names or (list(islice(record, 100)) if isinstance(record, dict) else [])
            if len(tried) == _ITEMS_TRIED or (isinstance(data, bytes) and len(data) > MEBIBYTE):
                self._cursor.skip(depth=1)
                return


def _read_sequence(cursor: JsonCursor, records: Records) -> Iterator[Item]:
    """Read a list, or several lists or objects in a row, as `jq` writes them."""
    rows = count(1)
    while mark := cursor.peek():
        for _ in cursor.items() if mark == b"[" else [0]:
            yield convert_json(cursor.take_or_skip(), next(rows), records)


def _read_object(cursor: JsonCursor, records: Records) -> Iterator[Item]:
    """Read JSON that starts with an object: one document, a feed, an envelope, or the first document of many."""
    fault: InputError | None = None  # An envelope's records may still be sound, and small enough.
    value: Any = {}
    try:
        data = cursor.take()
    except RecordTooLargeError as error:
        data, fault = b"", error.with_traceback(None)
    if data and cursor.peek() == b"{":
        cursor.give_back(data, b"\n")
        yield from _read_sequence(cursor, records) if b"\n" in data else _read_lines(cursor.rest(), records)
        return
    try:
        value = decode_record(data) if data else {}
    except InputError as error:
        fault = error.with_traceback(None)
    if isinstance(value.get("version"), str) and "jsonfeed.org" in value["version"]:
        from mustalah.readers.feeds import json_feed, saved_feed_documents

        yield from saved_feed_documents(json_feed(value), records)
    elif records.has_text(value):
        yield records.convert(value)
    else:
        cursor.give_back(data)
        envelope = _Envelope(cursor, records, value)
        del data, value
        yield from _read_envelope(envelope, records, fault)
    cursor.check_end()


def _read_envelope(envelope: _Envelope, records: Records, fault: InputError | None) -> Iterator[Item]:
    try:
        yield from envelope.read()
    except DamagedFileError:
        if envelope.found or not fault:
            raise
    if not envelope.found:
        raise fault or missing_text(envelope.names or envelope.own_names, records.reader.fields.get("text"))


def _read_lines(chunks: Iterable[bytes], records: Records) -> Iterator[Item]:
    last = 0
    for number, line in enumerate(_split_lines(chunks), 1):
        if isinstance(line, InputError) or (line and not line.isspace()):
            last = number
            yield convert_json(line, number, records)
        elif number - last > MAX_EMPTY_ROWS:
            raise OverLimitError(f"more than {MAX_EMPTY_ROWS:,} lines in a row are empty")


def _split_lines(chunks: Iterable[bytes]) -> Iterator[bytes | InputError]:
    """Each line, or an error in place of one that is too long."""
    start: list[bytes] = []
    size = 0
    for chunk in chain(chunks, [b"\n"]):
        first, *lines = chunk.split(b"\n")
        if (size := size + len(first)) <= MAX_LINE_BYTES:
            start.append(first)
        elif size > MAX_FILE_BYTES:
            raise OverLimitError(too_large("a line", MAX_LINE_BYTES) + NOT_READ_ON)
        if lines:
            line = b"".join(start) if size <= MAX_LINE_BYTES else OverLimitError(too_large("the line", MAX_LINE_BYTES))
            start, size = [lines[-1]], len(lines.pop())
            yield line
            yield from lines


def convert_json(data: bytes | InputError, row: int, records: Records, *, strict: bool = False) -> Item:
    """Parse and convert a record. Invalid JSON is its failure or, if `strict`, is raised."""
    if isinstance(data, InputError):
        return records.failure(data, row)
    try:
        record = decode_record(data)
    except InputError as error:
        is_invalid = isinstance(error, DamagedFileError)
        cause = DamagedRowError(str(error) + " of this record" * (b"\n" in data)) if is_invalid else error
        failure = records.failure(cause, row)
        if strict and is_invalid:
            raise DamagedFileError(failure.error) from None
        return failure
    return records.convert(record, row)
