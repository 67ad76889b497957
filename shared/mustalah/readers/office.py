"""Word documents, and telling them from workbooks. Both are read in the usual form and in the strict one."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from mustalah.readers.limits import MAX_VALUES, OverLimitError, too_many
from mustalah.readers.package import Package, open_package
from mustalah.readers.records import Item, Records
from mustalah.readers.streams import Content, UnsupportedFormatError
from mustalah.readers.tables import Header, Row, document_header, row_documents
from mustalah.readers.workbooks import Workbook
from mustalah.readers.xml_stream import attribute, local_name
from mustalah.text.documents import MAX_DOCUMENT_CHARACTERS

# Word marks where each page began when it last saved the file. XML can't hold the character that stands for that.
_PAGE = "\0"
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "lastRenderedPageBreak": _PAGE}
# A text box is stored twice, and moved text at both its places.
_COPIES = ("Fallback", "moveFrom")
_MAX_DOCUMENT_TAGS = 10 * MAX_VALUES


def read_office(content: Content, records: Records) -> Iterator[Item]:
    with open_package(content) as package:
        if package.is_workbook:
            yield from row_documents(Workbook(package).rows(document_header(records)), records)
        else:
            yield records.convert_article(_word_article(package))


def workbook_rows(content: Content, header: Header) -> Iterator[Row]:
    with open_package(content) as package:
        if not package.is_workbook:
            raise UnsupportedFormatError("a Word document is no table; save the table as xlsx or CSV")
        yield from Workbook(package).rows(header)


def _word_article(package: Package) -> dict[str, object]:
    """The text with its tables and text boxes. A first paragraph styled as a title or top heading is the title."""
    texts: list[str] = []
    first_style, characters = "", 0
    breaks: list[int] = []
    broken_cell: tuple[Any, Any] | None = None
    for number, outer in enumerate(package.elements(package.main, "p", *_COPIES, most=_MAX_DOCUMENT_TAGS), 1):
        if number > MAX_VALUES:
            raise OverLimitError(too_many("the document", MAX_VALUES, "paragraphs"))
        is_in_cell = next(outer.iterancestors("{*}tc"), None) is not None
        for paragraph, text in _paragraphs(outer) if len(outer) and local_name(outer) == "p" else ():
            if _PAGE in text:
                # Each cell of a row that runs over the page has the mark.
                cell = next(paragraph.iterancestors("{*}tc"), None)
                if (
                    cell is None
                    or broken_cell is None
                    or cell is broken_cell[0]
                    or cell.getparent() is not broken_cell[1]
                ):
                    breaks += [characters + at for at in accumulate(map(len, text.split(_PAGE)[:-1]))]
                    broken_cell = None if cell is None else (cell, cell.getparent())
                if not (text := text.replace(_PAGE, "")).strip():
                    continue
            if not texts:
                first_style = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
            # Short lines in a row would be taken for wrapped text, and a phrase would run from cell to cell.
            if is_in_cell:
                text += "\n"
            texts.append(text)
            if (characters := characters + len(text) + 1) > MAX_DOCUMENT_CHARACTERS + 1:
                raise OverLimitError(too_many("the text", MAX_DOCUMENT_CHARACTERS, "characters"))
    title = texts.pop(0) if len(texts) > 1 and first_style and _is_title_style(package, first_style) else ""
    pages = [0, *(max(0, at - len(title) - bool(title)) for at in breaks)]
    return {"title": title.removesuffix("\n"), "text": "\n".join(texts).removesuffix("\n")} | (
        {"metadata": {"pages": pages}} if breaks else {}
    )


def _paragraphs(outer: Any) -> list[tuple[Any, str]]:
    """A paragraph and those of its text boxes, with their text, if they have any."""
    for copy in list(outer.iter([f"{{*}}{name}" for name in _COPIES])):
        copy.getparent().remove(copy)
    namespace = outer.tag[:-1]
    pieces: dict[Any, list[str]] = {paragraph: [] for paragraph in outer.iter(outer.tag)}
    for node in outer.iter([namespace + name for name in ("t", *_CHARACTERS)]):
        if node.getparent().tag == f"{namespace}r":  # Elsewhere, a "tab" sets a tab stop.
            paragraph = outer if len(pieces) == 1 else next(node.iterancestors(outer.tag))
            pieces[paragraph].append(_CHARACTERS.get(local_name(node)) or node.text or "")
    return [(paragraph, text) for paragraph, parts in pieces.items() if (text := "".join(parts)).strip()]


def _is_title_style(package: Package, style_id: str) -> bool:
    """Word in other languages translates a style's id, but not its name."""
    styles = package.elements(package.related(package.main, "styles"), "style")
    names = (attribute(style.find("{*}name"), "val") for style in styles if attribute(style, "styleId") == style_id)
    return next(names, style_id).lower().replace(" ", "") in ("title", "heading1")
