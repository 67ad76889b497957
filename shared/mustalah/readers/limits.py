"""How much input the readers take. Sizes are counted after decompression."""

import re
from itertools import islice

from mustalah.errors import InputError

MEBIBYTE = 1 << 20

# Room for the longest document with every letter written as a \u escape.
MAX_LINE_BYTES = 64 * MEBIBYTE
# For uploads, and for xlsx and docx, which are unpacked.
MAX_FILE_BYTES = 256 * MEBIBYTE
# Pages and feeds cost far more to parse than their size suggests.
MAX_MARKUP_BYTES = 16 * MEBIBYTE
# One record or row, which may hold the longest document twice, as text and as HTML.
MAX_RECORD_CHARACTERS = 20_000_000
# Of one record, feed or row: parsed, a JSON value, XML tag or cell takes up to 100 times what it was written in.
MAX_VALUES = 500_000
# A page's article is searched for in several copies of its tree.
MAX_PAGE_TAGS = 100_000
MAX_PAGE_WORDS = 2_000_000
MAX_FAILURES_AT_START = 10_000
# One story of an XML file, or one paragraph or row of an Office file.
MAX_ELEMENT_BYTES = 32 * MEBIBYTE
# As many as a spreadsheet has.
MAX_COLUMNS = 1 << 14
# As `metadata.py` counts, which is about what they take in memory.
MAX_METADATA_BYTES = 64 << 10
MAX_UPLOAD_METADATA_BYTES = 128 * MEBIBYTE
# A cell that lists tags is cut here.
MAX_LIST_CHARACTERS = 100_000
# A spreadsheet saved with all of its rows has half as many.
MAX_EMPTY_ROWS = 1 << 21
MAX_ROWS_ABOVE_HEADER = 50
# In an upload, so that one with too many rows is refused before all of it has been read.
MAX_ROWS_AWAITING_DATE_ORDER = 100_000


class OverLimitError(InputError): ...


class FileTooLargeError(OverLimitError):
    """The file is, or unpacks to, more bytes than its reader was allowed."""


def check_html_size(html: str) -> None:
    """Refuse a page or fragment whose tree, or list of words, would take far more memory than an article needs."""
    if len(html) > MAX_MARKUP_BYTES:
        raise OverLimitError(too_large("the HTML", MAX_MARKUP_BYTES))
    if len(html) > MAX_PAGE_TAGS and html.count("<") > MAX_PAGE_TAGS:
        raise OverLimitError(too_many("the HTML", MAX_PAGE_TAGS, "tags"))
    if len(html) > MAX_PAGE_WORDS and next(islice(re.finditer(r"\S+", html), MAX_PAGE_WORDS, None), None):
        raise OverLimitError(too_many("the HTML", MAX_PAGE_WORDS, "words"))


def too_many(what: str, limit: int, things: str) -> str:
    return f"{what} has more than the limit of {limit:,} {things}"


def too_large(what: str, limit: int) -> str:
    return f"{what} is larger than the limit of {limit // MEBIBYTE} MiB"
