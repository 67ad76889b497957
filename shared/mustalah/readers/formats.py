"""The table of file formats, and choosing one for a stream."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pkgutil import resolve_name
from typing import IO, Any, NamedTuple

from mustalah.errors import InputError
from mustalah.readers.fields import MissingFieldError, column_key, quoted_names
from mustalah.readers.json_files import LINES_SUFFIXES
from mustalah.readers.limits import (
    MAX_FAILURES_AT_START,
    MAX_FILE_BYTES,
    MAX_LINE_BYTES,
    MAX_MARKUP_BYTES,
    MAX_ROWS_AWAITING_DATE_ORDER,
    MAX_UPLOAD_METADATA_BYTES,
    FileTooLargeError,
)
from mustalah.readers.log import ReadingLog, origin_of
from mustalah.readers.reader import Fields, OnWarning, Reader
from mustalah.readers.records import Item, Records
from mustalah.readers.streams import (
    NOT_READ_ON,
    Content,
    DamagedFileError,
    UnsupportedFormatError,
    decode_markup,
    naming,
    repaired,
)
from mustalah.readers.tables import Header, NoHeaderError, Row, is_table, read_delimited
from mustalah.results import Failure
from mustalah.text.documents import MAX_DOCUMENT_CHARACTERS


class Format(NamedTuple):
    """`read` names a function from `(Content, Records)` to documents and failures, imported when first needed."""

    name: str
    suffixes: tuple[str, ...]
    sniff: Callable[[Content, Records], object]
    read: str
    binary: bool = False  # Its signature overrules the file's name.


def _opens_with(pattern: str) -> Callable[[Content, Records], object]:
    return lambda content, _: re.match(pattern, content.opening, re.IGNORECASE)


def _is_wordpress_export(content: Content, _: Records) -> bool:
    return content.root == "rss" and bool(re.search(r"xmlns:wp=.https?://wordpress.org/export/", content.opening))


def _holds_news_items(content: Content, _: Records) -> bool:
    """Whatever their wrapper, but for a feed, a page or NewsML 1, whose NITF is only a part of each story."""
    has_items = re.search(r"<([\w.-]{1,30}:)?(newsItem|newsMessage|nitf)[\s>]", content.opening)
    return content.root not in ("", "html", "newsml", *_FEED_ROOTS) and bool(has_items)


_ZIP = b"PK\x03\x04"
_PDF = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-")
_PARQUET = re.compile(rb"PAR1[\x15\x19]")
_JSON = _opens_with(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_MARKUP = _opens_with(r"\s*<(\?xml|!doctype|!--|html|head|body|meta|div|article|p>|h1|rss|feed|rdf:|opml)")
_MARKUP_SUFFIXES = (".html", ".htm", ".xhtml", ".xml", ".rss", ".atom", ".rdf", ".opml", ".wxr", ".nitf", ".newsml")
_FEED_ROOTS = ("rss", "feed", "rdf")
TEXT = Format("text", ("", ".txt", ".text", ".md", ".markdown", ".ar", ".utf8"), lambda *_: True, "formats:read_text")
# Of the formats with the file's suffix, or of all if none has it, the first whose `sniff` agrees is read.
FORMATS = (
    Format("PDF", (".pdf",), lambda file, _: _PDF.match(file.head), "pdf:read_pdf", True),
    Format("xlsx, docx", (".xlsx", ".docx"), lambda file, _: file.head.startswith(_ZIP), "office:read_office", True),
    Format("Parquet", (".parquet",), lambda file, _: _PARQUET.match(file.head), "parquet:read_parquet", True),
    Format("JSON Lines, JSON, JSON Feed", (".json", *LINES_SUFFIXES), _JSON, "json_files:read_json"),
    Format("Twitter archives", (), _opens_with(r"\s*window\.YTD\.[\w.]+ ?="), "json_files:read_assigned_json"),
    Format("WordPress exports", _MARKUP_SUFFIXES, _is_wordpress_export, "newsroom.wordpress:read_export"),
    Format("NewsML-G2, NITF", _MARKUP_SUFFIXES, _holds_news_items, "newsroom.newsml:read_news_items"),
    Format("HTML, RSS, Atom", _MARKUP_SUFFIXES, _MARKUP, "formats:read_markup"),
    Format("CSV, TSV", (".csv", ".tsv", ".tab"), is_table, "tables:read_rows"),
)
SUPPORTED = f"these are: {', '.join(known.name for known in (TEXT, *FORMATS))}"

_SIGNATURES = {
    "RTF": rb"\{\\rtf",
    "Old or password-protected Office (doc, xls)": rb"\xd0\xcf\x11\xe0",
    "Image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP",
    "Audio and video": rb"ID3[\2-\4]|OggS\0|RIFF....(WAVE|AVI )|\0...ftyp",
    "Doubly compressed": rb"\x1f\x8b|\xfd7zXZ\0",
    "Archive (tar, rar, 7z, bz2, zstd)": rb".{257}ustar[\0 ]|Rar!\x1a|7z\xbc\xaf|BZh[1-9]1AY|\x28\xb5\x2f\xfd",
    "Database (SQLite)": rb"SQLite format",
}
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a\x1c-\x1f]")


def read_stream(file: IO[bytes], name: str, **options: Any) -> Iterator[Item]:
    """The documents of one open file. It takes the options of `read_streams`."""
    return read_streams([(file, name)], **options)


def read_streams(
    files: Iterable[tuple[IO[bytes], str]],
    *,
    text_field: str | None = None,
    fields: Fields | None = None,
    on_warning: OnWarning | None = None,
    max_bytes: int | None = None,
    log: ReadingLog | None = None,
) -> Iterator[Item]:
    """The documents of uploads, given with their names. Those without an id take a hash of their content.

    A file that is, or unpacks to, more than a given `max_bytes` raises `FileTooLargeError`.
    """
    with Reader(text_field, on_warning, fields) as reader:
        reader.metadata_room, reader.log = MAX_UPLOAD_METADATA_BYTES, log
        for file, given_name in files:
            name = repaired(given_name)
            try:
                with naming(name):
                    content = Content(file, name, max_bytes or MAX_FILE_BYTES)
                    records = Records(name, reader, name_ids=False, row_ids=False)
                    for item in read_content(content, records, MAX_ROWS_AWAITING_DATE_ORDER):
                        if log:
                            log.add(records.origins.popleft())
                        yield item
            except InputError as error:
                if max_bytes and isinstance(error, FileTooLargeError):
                    raise
                if log:
                    log.add(origin_of(name, None, (), error))
                yield Failure(name, str(error), error.code)


def read_table(
    file: IO[bytes],
    name: str,
    required: Collection[str],
    known: Collection[str] = (),
    cell_name: Callable[[str], str] = column_key,
    every_column: bool = False,
) -> Iterator[Row]:
    """The rows of a CSV, TSV or xlsx file. Its header names at least one of `required`, and perhaps some of `known`."""
    with naming(name):
        content = Content(file, name, MAX_FILE_BYTES)
        header = Header(required, known, cell_name, every_column)
        try:
            if content.head.startswith(_ZIP):
                from mustalah.readers.office import workbook_rows

                yield from workbook_rows(content, header)
            else:
                _refuse_binary(content)
                yield from read_delimited(content, header)
        except NoHeaderError as error:
            cause = f"no column is named {' or '.join(required)} (found: {quoted_names(error.names)})"
            raise MissingFieldError(cause) from None


def read_lines(file: IO[bytes], name: str, max_bytes: int = MAX_LINE_BYTES) -> list[tuple[int, str]]:
    """A text file's lines that aren't blank, stripped and numbered."""
    with naming(name):
        content = Content(file, name)
        _refuse_binary(content)
        lines = content.text(max_bytes).splitlines()
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]


def read_content(content: Content, records: Records, most_held: int | None = None) -> Iterator[Item]:
    """Read a file in its format. A bad row becomes a failure; what stops the whole file is raised."""
    read = resolve_name(f"mustalah.readers.{_format_of(content, records).read}")
    failures = 0
    for number, item in enumerate(records.finish(read(content, records), most_held), 1):
        failures += isinstance(item, Failure)
        if failures == number > MAX_FAILURES_AT_START:
            raise DamagedFileError(f"none of the first {MAX_FAILURES_AT_START:,} rows could be read{NOT_READ_ON}")
        yield item


def read_text(content: Content, records: Records) -> Iterator[Item]:
    yield records.convert_article({"text": content.text(MAX_LINE_BYTES, MAX_DOCUMENT_CHARACTERS)})


def read_markup(content: Content, records: Records) -> Iterator[Item]:
    from mustalah.readers import feeds, pages

    root, is_named_page = content.root, "htm" in content.suffix
    if root == "opml":
        advice = "follow them with `mustalah feeds import FILE --corpus NAME`"
        raise UnsupportedFormatError(f"an OPML file lists feeds and holds no articles; {advice}")
    is_xml = content.opening.lstrip().startswith("<?xml") or (content.suffix in _MARKUP_SUFFIXES and not is_named_page)
    is_rdf_data = root == "rdf" and "channel" not in content.opening
    if is_rdf_data or (is_xml and root not in ("", "html", *_FEED_ROOTS)):
        raise UnsupportedFormatError(f"XML files that start with <{root[:50]}> are not supported ({SUPPORTED})")
    markup = decode_markup(content.read(MAX_MARKUP_BYTES))
    if feeds.is_xml_feed(markup):
        return feeds.saved_feed_documents(feeds.xml_feed(markup), records)
    if is_xml and not root and not is_named_page:
        raise DamagedFileError("the file is damaged, or is not really XML")
    return iter([records.convert_article(pages.saved_page(markup))])


def _format_of(content: Content, records: Records) -> Format:
    if signed := next((known for known in FORMATS if known.binary and known.sniff(content, records)), None):
        return signed
    _refuse_binary(content)
    suffix = content.suffix
    named = [known for known in FORMATS if suffix in known.suffixes]
    if named and not content.opening.strip() and len(content.head) < 1000:
        raise DamagedFileError("the file is empty")
    if named and named[-1].binary:
        raise DamagedFileError(f"the file is damaged, or is not really {suffix[1:]}")
    # Text files are sniffed too: standard input has no name, and Excel saves "Unicode text" as .txt.
    found = next((known for known in named or FORMATS if known.sniff(content, records)), named[-1] if named else TEXT)
    if found is TEXT and suffix not in TEXT.suffixes and re.fullmatch(r"\.[a-z][a-z0-9]{0,7}", suffix):
        advice = "if it is plain text, name it .txt"
        raise UnsupportedFormatError(f"{suffix} files are not supported ({SUPPORTED}); {advice}")
    return found


def _refuse_binary(content: Content) -> None:
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, content.head, re.DOTALL):
            raise UnsupportedFormatError(f"{kind} files are not supported ({SUPPORTED})")
    sample = content.opening[:4000]
    if len(_CONTROL.findall(sample)) > max(8, len(sample) // 20):
        raise UnsupportedFormatError(f"binary files are not supported ({SUPPORTED}); UTF-16 needs its byte-order mark")
