"""Excel workbooks and Word documents."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from mustalah.readers.limits import MAX_FILE_BYTES, FileTooLargeError, too_large
from mustalah.readers.records import Item, Records
from mustalah.readers.streams import Content, DamagedFileError, UnsupportedFormatError, repaired
from mustalah.readers.tables import Header, NoHeaderError, Row, document_header, row_documents, rows_under_header

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_CHARACTERS = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}
# A text box is stored twice, and moved text at both its places.
_WORD_COPIES = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", f"{_WORD}moveFrom")


def read_office(content: Content, records: Records) -> Iterator[Item]:
    package = Package(content)
    if package.is_workbook:
        return row_documents(package.rows(document_header(records)), records)
    return iter([records.convert_article(package.article())])


class Package:
    """A zip file that holds a workbook or a Word document."""

    def __init__(self, content: Content) -> None:
        self._file = io.BytesIO(content.read(MAX_FILE_BYTES))
        with _reporting_damage(), zipfile.ZipFile(self._file) as archive:
            members = archive.infolist()
        folders = {member.filename.partition("/")[0] for member in members}
        if not folders & {"xl", "word"}:
            kind = "zip" if content.suffix in ("", ".docx", ".xlsx") else content.suffix[1:]
            raise UnsupportedFormatError(f"{kind} files are not supported; unpack it, or save it as docx, xlsx or text")
        if sum(member.file_size for member in members) > content.max_bytes:
            raise FileTooLargeError(too_large("unpacked, the file", content.max_bytes))
        self.is_workbook = "xl" in folders

    def rows(self, header: Header) -> Iterator[Row]:
        """The rows of every visible sheet that has the header."""
        import openpyxl

        with (
            _reporting_damage(),
            warnings.catch_warnings(action="ignore"),
        ):  # About styles and extensions.
            workbook = openpyxl.load_workbook(self._file, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        missing: list[NoHeaderError] = []
        for index, sheet in enumerate(sheets):
            try:
                yield from rows_under_header(_cells(sheet), header, sheet=sheet.title if index > len(missing) else "")
            except NoHeaderError as error:
                missing.append(error)
        if len(missing) == len(sheets):
            raise max(missing, key=lambda error: len(error.names), default=NoHeaderError([]))

    def article(self) -> dict[str, object]:
        """The text with its tables and text boxes. A first paragraph styled as a title or top heading is the title."""
        import docx

        with _reporting_damage():
            document = docx.Document(self._file)
            body = document.element.body
            for copy in list(body.iter(*_WORD_COPIES)):
                copy.getparent().remove(copy)
            paragraphs = [(node, text) for node in body.iter(f"{_WORD}p") if (text := _paragraph_text(node)).strip()]
            titles = {style.style_id for style in document.styles if style.name in ("Title", "Heading 1")}
        title = paragraphs.pop(0)[1] if len(paragraphs) > 1 and paragraphs[0][0].style in titles else ""
        return {"title": title, "text": "\n".join(text for _, text in paragraphs)}


def _cells(sheet: Any) -> Iterator[list[str]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the sheet short.
    with _reporting_damage():
        for values in sheet.iter_rows(values_only=True):
            yield [repaired(unescape(value)) if isinstance(value, str) else _cell_text(value) for value in values]


def _cell_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _paragraph_text(paragraph: Any) -> str:
    runs = (run for run in paragraph.iter(f"{_WORD}r") if next(run.iterancestors(f"{_WORD}p")) is paragraph)
    return "".join(
        node.text or "" if node.tag == f"{_WORD}t" else _WORD_CHARACTERS.get(node.tag, "")
        for run in runs
        for node in run
    )


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # These libraries let through whatever their zip and XML parsers raise.
        raise DamagedFileError(f"the file is damaged, or is not an xlsx or docx file ({error!s:.200})") from None
