"""Tells what kind of file a stream holds, and reads it accordingly."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import IO

from mustalah.errors import InputError
from mustalah.readers.json_files import LINES_SUFFIXES, read_json
from mustalah.readers.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_MARKUP_BYTES
from mustalah.readers.records import FIELD_KEYS, Records, missing_text, text_columns
from mustalah.readers.streams import Content, decode_markup, naming, repaired
from mustalah.readers.tables import SEPARATORS, Header, NoHeaderError, Row, read_delimited, separator_fit
from mustalah.results import Failure
from mustalah.text.documents import Document

SUPPORTED = "text, JSON Lines, JSON, CSV, TSV, xlsx, docx, HTML, RSS, Atom and JSON Feed are"

_ZIP = b"PK\x03\x04"
_SIGNATURES = {
    "PDF": rb"%PDF-",
    "RTF": rb"\{\\rtf",
    "Old or password-protected Office (doc, xls)": rb"\xd0\xcf\x11\xe0",
    "Image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP",
    "Audio and video": rb"ID3[\2-\4]|OggS\0|RIFF....(WAVE|AVI )|\0...ftyp",
    "Doubly compressed": rb"\x1f\x8b|\xfd7zXZ\0",
    "Archive (tar, rar, 7z, bz2, zstd)": rb".{257}ustar[\0 ]|Rar!\x1a|7z\xbc\xaf|BZh[1-9]1AY|\x28\xb5\x2f\xfd",
    "Database (Parquet, SQLite)": rb"PAR1\x15|SQLite format",
}
_SIGNATURE_PATTERNS = {kind: re.compile(pattern, re.DOTALL) for kind, pattern in _SIGNATURES.items()}
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a\x1c-\x1f]")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|!--|html|head|body|meta|div|article|p>|h1|rss|feed|rdf:)", re.IGNORECASE)
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".ar", ".utf8")
_KIND_OF_SUFFIX = {
    **dict.fromkeys((".json", *LINES_SUFFIXES), "json"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "table"),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".xml", ".rss", ".atom", ".rdf"), "markup"),
}
_KNOWN_COLUMNS = [key for keys in FIELD_KEYS.values() for key in keys]


def read_stream(
    file: IO[bytes], name: str, *, text_field: str | None = None, max_bytes: int = MAX_FILE_BYTES
) -> Iterator[Document | Failure]:
    """The documents of an upload. Two uploads may share a name, so those without an id take a hash of their content."""
    name = repaired(name)
    try:
        with naming(name):
            yield from read_content(Content(file, name, max_bytes), Records(name, text_field, name_ids=False))
    except InputError as error:
        yield Failure(name, str(error))


def read_table(file: IO[bytes], name: str, required: Collection[str], known: Collection[str] = ()) -> Iterator[Row]:
    """The rows of a CSV, TSV or xlsx file. Its header names at least one of `required`, and perhaps some of `known`."""
    with naming(name):
        content = Content(file, name, MAX_FILE_BYTES)
        header = Header(required, known)
        try:
            if content.head.startswith(_ZIP):
                from mustalah.readers.office import Package

                yield from Package(content).rows(header)
            else:
                _refuse_binary(content)
                yield from read_delimited(content, header)
        except NoHeaderError as error:
            found = ", ".join(repr(name[:30]) for name in error.names[:12]) or "none"
            raise InputError(f"no column is named {' or '.join(required)} (found: {found})") from None


def read_lines(file: IO[bytes], name: str) -> list[tuple[int, str]]:
    """A text file's lines that aren't blank, stripped and numbered."""
    with naming(name):
        content = Content(file, name)
        _refuse_binary(content)
        lines = content.text(MAX_LINE_BYTES).splitlines()
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]


def read_content(content: Content, records: Records) -> Iterator[Document | Failure]:
    """A bad row becomes a failure; what stops the whole file is raised."""
    header = Header(text_columns(records.text_field), _KNOWN_COLUMNS)
    match _kind(content, header):
        case "json":
            return read_json(content, records)
        case "table":
            return _row_documents(read_delimited(content, header), records)
        case "office":
            from mustalah.readers.office import Package

            package = Package(content)
            if package.is_workbook:
                return _row_documents(package.rows(header), records)
            article = package.article()
        case "markup":
            from mustalah.readers import feeds, html

            markup = decode_markup(content.read(MAX_MARKUP_BYTES))
            if feeds.is_xml_feed(markup):
                return feeds.saved_feed_documents(feeds.xml_feed(markup), records)
            article = html.saved_page(markup, is_html=content.suffix in (".html", ".htm", ".xhtml"))
        case _:
            article = {"text": content.text(MAX_LINE_BYTES)}
    return iter([records.convert_article(article)])


def _kind(content: Content, header: Header) -> str:
    if content.head.startswith(_ZIP):
        return "office"
    _refuse_binary(content)
    opening, suffix = content.opening, content.suffix
    if suffix in (".docx", ".xlsx") and not opening:
        raise InputError("the file is empty")
    if suffix in (".docx", ".xlsx"):
        raise InputError(f"the file is damaged, or is not really {suffix[1:]}")
    if suffix in _KIND_OF_SUFFIX:
        if not opening.strip() and len(content.head) < 1000:
            raise InputError("the file is empty")
        return _KIND_OF_SUFFIX[suffix]
    if _JSON.match(opening):
        return "json"
    if _MARKUP.match(opening):
        return "markup"
    if re.fullmatch(r"\.[a-z][a-z0-9]{0,7}", suffix) and suffix not in _TEXT_SUFFIXES:
        raise InputError(f"{suffix} files are not supported ({SUPPORTED}); if it is plain text, name it .txt")
    # Standard input has no name, and Excel saves "Unicode text" as .txt.
    top = "\n".join(line for line in opening[:2000].splitlines()[:5] if len(line) < 400)
    is_table = any(separator in top and separator_fit(top, separator, header)[0] > 1 for separator in SEPARATORS)
    return "table" if is_table else "text"


def _refuse_binary(content: Content) -> None:
    for kind, signature in _SIGNATURE_PATTERNS.items():
        if signature.match(content.head):
            raise InputError(f"{kind} files are not supported ({SUPPORTED})")
    sample = content.opening[:4000]
    if len(_CONTROL.findall(sample)) > max(8, len(sample) // 20):
        raise InputError(f"binary files are not supported ({SUPPORTED}; UTF-16 needs its byte-order mark)")


def _row_documents(rows: Iterable[Row], records: Records) -> Iterator[Document | Failure]:
    try:
        for row in rows:
            place = f"{row.sheet}!{row.number}" if row.sheet else row.number
            yield records.failure(row.error, place) if row.error else records.convert(row.cells, place)
    except NoHeaderError as error:
        raise InputError(missing_text(error.names, records.text_field)) from None
