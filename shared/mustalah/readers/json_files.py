"""JSON Lines, streamed, and JSON files, read whole."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import msgspec

from mustalah.errors import InputError
from mustalah.readers.fields import column_key
from mustalah.readers.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, OverLimitError, too_large
from mustalah.readers.records import Item, Records
from mustalah.readers.streams import Content, parse_json

LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines")

_ARRAY = re.compile(r"\s*\[\s*\{")
_decode = msgspec.json.Decoder().decode


def read_json(content: Content, records: Records) -> Iterator[Item]:
    """Either layout is found under either name."""
    if _ARRAY.match(content.opening):  # Often on one line, longer than a line may be.
        return _read_whole(content.read(MAX_FILE_BYTES).decode(content.encoding).encode(), records)
    lines = content.utf8_lines()
    first = list(islice(lines, 1))
    if first and content.suffix in LINES_SUFFIXES and not re.match(rb"\s*(\[|\{\s*$)", first[0][1]):
        return _read_lines(chain(first, lines), records)
    second = list(islice(lines, 1))
    if second and first[0][1].rstrip().endswith((b"}", b"]")) and second[0][1].startswith(b"{"):
        return _read_lines(chain(first, second, lines), records)
    return _read_whole(_joined(chain(first, second, lines)), records)


def _read_lines(lines: Iterable[tuple[int, bytes]], records: Records) -> Iterator[Item]:
    convert = records.convert
    for number, line in lines:
        try:
            record = _decode(line)
        except (ValueError, RecursionError):
            try:
                if len(line) >= MAX_LINE_BYTES:
                    raise OverLimitError(too_large("the line", MAX_LINE_BYTES))
                record = parse_json(line.rstrip())
            except InputError as error:
                yield records.failure(str(error), number)
                continue
        yield convert(record, number)


def _joined(lines: Iterable[tuple[int, bytes]]) -> bytearray:
    data = bytearray()
    last = 0
    for number, line in lines:
        data += b"\n" * (number - last - 1) + line  # Errors keep their line numbers.
        last = number
        if len(line) >= MAX_LINE_BYTES or len(data) > MAX_FILE_BYTES:
            what = ("a line", MAX_LINE_BYTES) if len(line) >= MAX_LINE_BYTES else ("the file", MAX_FILE_BYTES)
            raise OverLimitError(too_large(*what) + "; save it as JSON Lines, which has no size limit")
    return data


def _read_whole(data: bytes | bytearray, records: Records) -> Iterator[Item]:
    value = parse_json(data)
    del data
    if isinstance(value, dict) and "jsonfeed.org" in str(value.get("version")):
        from mustalah.readers.feeds import json_feed, saved_feed_documents

        yield from saved_feed_documents(json_feed(value), records)
    elif (items := _listed(value, records.reader.text_keys)) is None:
        yield records.convert(value)
    else:
        for number, item in enumerate(items, 1):
            yield records.convert(item, number)


def _listed(value: object, text_keys: list[str]) -> list[object] | None:
    """The documents of an array, or of an envelope such as {"status": "ok", "articles": [...]}."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict):
        return None
    wanted = set(text_keys)
    if any(column_key(name) in wanted and isinstance(field, str) for name, field in value.items()):
        return None
    lists = [field for field in value.values() if isinstance(field, list) and field and isinstance(field[0], dict)]
    with_text = [items for items in lists if wanted & set(map(column_key, items[0]))] or lists
    return [item for items in with_text for item in items] or None
