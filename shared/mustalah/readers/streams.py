"""Bytes to text: decompression, size limits and encodings, on streams that can't seek."""

import codecs
import io
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import PurePath
from stat import S_ISREG
from typing import IO, Any

from mustalah.errors import InputError
from mustalah.readers.limits import (
    MAX_FILE_BYTES,
    MAX_LINE_BYTES,
    MAX_RECORD_CHARACTERS,
    MAX_VALUES,
    FileTooLargeError,
    OverLimitError,
    too_large,
    too_many,
)

HEAD_BYTES = 1 << 16
ENCODINGS = ["utf_8", "utf_16", "cp1256", "iso8859_6"]
MAX_CHAOS = 0.2  # Above it, the bytes are more likely damaged UTF-8, whose sound rows can still be read.
NOT_TEXT = "has bytes that are not text in the file's encoding (UTF-8, UTF-16, windows-1256 and ISO-8859-6 are read)"
SURROGATE = re.compile("[\ud800-\udfff]")

# Past the declaration, comments and the DOCTYPE with its own declarations.
ROOT_ELEMENT = re.compile(
    r"\A(?:\s++|<!--.*?-->|<\?[^>]*+>|<![^[>]*+(?:\[.*?\]\s*)?>|(?!))*+<([^\W\d][\w:.-]*)", re.DOTALL
)
NOT_READ_ON = "; the rest of the file was not read"

# Its Cyrillic passes for Arabic unless it is offered as well.
_LOOK_ALIKE = "koi8_r"
_OTHER_SCRIPT = re.compile(
    rb"""(?:encoding|charset) ?= ?["']?"""
    rb"""(koi8-?\w|(?:windows|cp)-?(?:125[135]|866|874)|iso-?8859-[578]|gb\w+|big5|shift.jis|euc-\w+)\b""",
    re.IGNORECASE,
)
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\0"


class UnsupportedFormatError(InputError): ...


class DamagedFileError(InputError): ...


class DamagedRowError(InputError):
    """A row or record that can't be taken apart, in a file whose others can."""


class WrongEncodingError(InputError): ...


class Content:
    """A file's decompressed bytes, whose start can be looked at before they are read."""

    def __init__(
        self, file: IO[bytes], name: str, max_bytes: int | None = None, on_read: Callable[[int], None] | None = None
    ) -> None:
        self.name = name
        self.max_bytes = max_bytes or MAX_FILE_BYTES  # Also for what a reader unpacks.
        self.stated_limit = max_bytes
        self._whole = file if _is_at_start_of_disk_file(file) else None
        raw = _Lookahead(file.read, max_bytes, on_read)
        if raw.head.startswith((_GZIP, _XZ)):
            raw, self._whole = _Lookahead(_decompressor(raw), max_bytes), None
        self.head = raw.head
        self.suffix = PurePath(re.sub(r"\.(gz|xz)$", "", name.lower())).suffix
        self._stream = io.BufferedReader(raw, HEAD_BYTES * 4 if len(raw.head) >= HEAD_BYTES else io.DEFAULT_BUFFER_SIZE)

    @cached_property
    def encoding(self) -> str:
        sample = self.head
        if len(sample) >= HEAD_BYTES and (gap := max(sample.rfind(b" "), sample.rfind(b"\n"))) > 0:
            sample = sample[: gap + gap % 2]  # Between two characters, in UTF-16 too.
        return encoding_of(sample)

    @cached_property
    def opening(self) -> str:
        """The start of the text, for telling what kind of file this is."""
        return self.head.decode(self.encoding, "replace")

    @cached_property
    def root(self) -> str:
        """The name of the first element in lower case and without a prefix, if the file starts as markup does."""
        found = ROOT_ELEMENT.match(self.opening)
        return found[1].lower().rpartition(":")[2] if found else ""

    def read(self, limit: int) -> bytes:
        data = self._stream.read(limit + 1)
        if len(data) > limit:
            raise OverLimitError(too_large("the file", limit))
        return data

    def text(self, limit: int, most_characters: int | None = None) -> str:
        data = self.read(limit)
        if most_characters and self.encoding != "utf_16" and utf8_length(data) > most_characters + 1:
            raise OverLimitError(too_many("the text", most_characters, "characters"))
        try:
            return data.decode(encoding_of(data))
        except UnicodeDecodeError as error:
            raise WrongEncodingError(f"the file {NOT_TEXT}, at byte {error.start:,}") from None

    def chunks(self) -> Iterator[bytes]:
        return iter(lambda: self._stream.read1(HEAD_BYTES), b"")

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """All the bytes, as the file itself if that is possible, or else as a temporary copy."""
        from tempfile import SpooledTemporaryFile

        with SpooledTemporaryFile(16 * HEAD_BYTES) as copy:
            for chunk in () if self._whole else self.chunks():
                copy.write(chunk)
            yield self._whole or copy

    def utf8_chunks(self) -> Iterator[bytes]:
        """The text as UTF-8 with no byte-order mark. What doesn't decode stays invalid, so its row can fail alone."""
        old_mac = b"\r" in self.head and b"\n" not in self.head
        if self.encoding != "utf_8_sig" or old_mac:
            text = self._decoded(newline=None)
            return iter(lambda: text.read(HEAD_BYTES).encode(errors="surrogatepass"), b"")
        self._stream.read(3 * self.head.startswith(codecs.BOM_UTF8))
        return self.chunks()

    def lines(self) -> Iterator[str]:
        """Lines with their ends, and lone surrogates for what doesn't decode. One too long for a record is cut."""
        readline = self._decoded(newline="").readline
        while line := readline(MAX_RECORD_CHARACTERS + 1):
            yield line
            skipped = 0
            while len(line) > MAX_RECORD_CHARACTERS and line[-1] not in "\r\n":
                if (skipped := skipped + len(line)) > MAX_FILE_BYTES:
                    raise OverLimitError(too_large("a line", MAX_FILE_BYTES) + NOT_READ_ON)
                line = readline(MAX_RECORD_CHARACTERS + 1)

    def _decoded(self, newline: str | None) -> IO[str]:
        errors = "surrogatepass" if self.encoding == "utf_16" else "surrogateescape"
        return io.TextIOWrapper(self._stream, self.encoding, errors, newline=newline)


def _is_at_start_of_disk_file(file: IO[bytes]) -> bool:
    """On Windows a pipe too says that it can seek."""
    return (
        isinstance(getattr(file, "raw", None), io.FileIO)
        and S_ISREG(os.fstat(file.fileno()).st_mode)
        and not file.tell()
    )


def utf8_length(data: bytes | bytearray) -> int:
    """How many characters some UTF-8 holds. Decoding it could take four times its size."""
    return len(data.translate(None, _CONTINUATION_BYTES))


def encoding_of(data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf_8_sig"
    from charset_normalizer import from_bytes

    # With no threshold, valid UTF-8 and marked UTF-16 match however odd their text: neither happens by luck.
    matches = from_bytes(
        data, threshold=float("inf"), cp_isolation=[*ENCODINGS, _LOOK_ALIKE], preemptive_behaviour=False
    )
    best = matches.best()
    certain = {name for match in matches for name in match.could_be_from_charset} & {"utf_8", "utf_16"}
    encoding = certain.pop() if certain else best.encoding if best and best.chaos <= MAX_CHAOS else "utf_8"
    return "utf_8_sig" if encoding in ("utf_8", _LOOK_ALIKE) else encoding


def decode_markup(data: bytes) -> str:
    """Sites cut their teasers in the middle of a character, which must not cost the whole feed or page."""
    if count_marks(data) > MAX_VALUES:
        raise OverLimitError(too_many("the markup", MAX_VALUES, "tags and attributes"))
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace")
    check_markup_encoding(data, encoding, text)
    return text


def check_markup_encoding(data: bytes, encoding: str, text: str) -> None:
    """Refuse markup of another script, which would be read as made-up Arabic or as nothing but U+FFFD."""
    damaged = text.count("\ufffd")
    is_unreadable = damaged > 8 and 2 * damaged > len(text) - len(text.encode("ascii", "ignore"))
    declared = _OTHER_SCRIPT.search(data[:2000])
    if is_unreadable or (declared and not encoding.startswith("utf")):
        raise WrongEncodingError(f"the file {NOT_TEXT}" + (f"; it declares {declared[1].decode()}" if declared else ""))


def count_marks(markup: bytes) -> int:
    """At least as many as the tags, attributes and entities in some markup."""
    return markup.count(b"<") + markup.count(b"=") + markup.count(b"&") - markup.count(b"&#")


def parse_json(data: bytes | bytearray) -> object:
    """Accepts what other programs write although the standard doesn't: NaN, raw tabs, lone surrogates."""
    check_json_size(data)
    try:
        return json.loads(data.decode(), strict=False)
    except UnicodeDecodeError:
        raise WrongEncodingError(NOT_TEXT) from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " * (error.lineno > 1) + f"column {error.colno}"
        raise DamagedFileError(f"not valid JSON: {error.msg.removesuffix(' at')} at {place}") from None
    except ValueError:
        raise OverLimitError("the JSON has a number that is too long") from None
    except RecursionError:
        raise OverLimitError("the JSON is nested too deeply") from None


def check_json_size(data: bytes | bytearray) -> None:
    """Refuse, without parsing it, JSON that would take far more memory than a document can need."""
    if len(data) > MAX_LINE_BYTES:
        raise OverLimitError(too_large("the JSON", MAX_LINE_BYTES))
    if len(data) > MAX_RECORD_CHARACTERS and utf8_length(data) - 5 * data.count(b"\\u") > MAX_RECORD_CHARACTERS:
        raise OverLimitError(too_many("the JSON", MAX_RECORD_CHARACTERS, "characters"))
    if len(data) > MAX_VALUES and sum(map(data.count, b"{[,")) > MAX_VALUES:  # Perhaps many of them are in strings.
        pieces = without_escapes(data).split(b'"', 4 * MAX_VALUES)
        if len(pieces) > 4 * MAX_VALUES or sum(map(b"".join(pieces[::2]).count, b"{[,")) > MAX_VALUES:
            raise OverLimitError(too_many("the JSON", MAX_VALUES, "values"))


def without_escapes(data: bytes | bytearray) -> bytes:
    """JSON of the same length, in which every quote starts or ends a string."""
    return bytes(data).replace(b"\\\\", b"__").replace(b'\\"', b"__")


def has_surrogate(text: str) -> bool:
    try:
        text.isascii() or text.encode("utf-16")  # Many times quicker than a search.
    except UnicodeEncodeError:
        return True
    return False


def repaired(value: Any) -> Any:
    """A parsed value with U+FFFD for each lone surrogate, which keeps offsets and makes it encodable."""
    if isinstance(value, str):
        return SURROGATE.sub("\ufffd", value) if has_surrogate(value) else value
    if isinstance(value, list):
        return [repaired(item) if isinstance(item, str) else item for item in value]
    return value


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turn whatever stops a file from being read into an error that names the file."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise
    except UnicodeDecodeError:
        raise WrongEncodingError(f"{name}: the file {NOT_TEXT}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None


def _decompressor(raw: "_Lookahead") -> Callable[[int], bytes]:
    import gzip
    import lzma
    import zlib

    source = io.BufferedReader(raw)
    file = gzip.GzipFile(fileobj=source) if raw.head.startswith(_GZIP) else lzma.LZMAFile(source)  # noqa: SIM115

    def read(size: int) -> bytes:
        try:
            return file.read1(size)
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            raise DamagedFileError(f"the compressed data is damaged or cut short ({error})") from None

    return read


class _Lookahead(io.RawIOBase):
    """Reads a stream's head at once, and later serves the whole stream."""

    def __init__(
        self, read: Callable[[int], bytes], max_bytes: int | None, on_read: Callable[[int], None] | None = None
    ) -> None:
        self._read, self._max_bytes, self._on_read = read, max_bytes, on_read
        self._total = 0
        self._ended = False
        self._error: InputError | None = None
        self.head = b""
        try:
            while len(self.head) < HEAD_BYTES and (chunk := self._next(HEAD_BYTES - len(self.head))):
                self.head += chunk
        except InputError as error:
            if not self.head:
                raise
            self._error = error  # The rows before the damage are still good.
        self._unread = self.head

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        view = memoryview(buffer)
        if self._unread:
            chunk, self._unread = self._unread[: len(view)], self._unread[len(view) :]
        elif self._error:
            raise self._error
        else:
            chunk = self._next(min(len(view), HEAD_BYTES * 4))
        view[: len(chunk)] = chunk
        return len(chunk)

    def _next(self, size: int) -> bytes:
        chunk = b"" if self._ended else self._read(size)  # A terminal would wait for a second Ctrl-D.
        self._ended = not chunk
        self._total += len(chunk)
        if self._max_bytes is not None and self._total > self._max_bytes:
            raise FileTooLargeError(too_large("the file", self._max_bytes))
        if self._on_read and chunk:
            self._on_read(len(chunk))
        return chunk
