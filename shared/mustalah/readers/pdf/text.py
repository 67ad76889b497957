"""A PDF's title and text, and what was wrong with the pages that gave none."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from statistics import median
from typing import Any, BinaryIO

from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, dict_value, int_value

from mustalah.errors import InputError
from mustalah.readers.limits import OverLimitError
from mustalah.readers.pdf.direction import MARKS, Mirrored, is_right_to_left, mirrored_brackets, to_logical
from mustalah.readers.pdf.fonts import UNMAPPED, Font
from mustalah.readers.pdf.glyphs import DrawnPage
from mustalah.readers.pdf.legibility import is_garbled
from mustalah.readers.pdf.lines import PrintedPage, page_lines
from mustalah.readers.pdf.margins import without_margins
from mustalah.readers.pdf.outcomes import EncryptedPdfError, PdfText, ScannedPdfError, UnmappableFontError
from mustalah.readers.pdf.paragraphs import PrintedParagraph, paragraphs
from mustalah.readers.streams import DamagedFileError
from mustalah.text.documents import MAX_DOCUMENT_CHARACTERS

MAX_PAGES = 5_000

_OCR = "run it through OCR first, as with `ocrmypdf --force-ocr -l ara`"
# For each fault of a page: the error if no page is sound, and the cause.
_FAULTS: dict[str, tuple[type[InputError], str]] = {
    "font": (UnmappableFontError, f"the fonts don't say which letters their glyphs stand for; {_OCR}"),
    "scan": (ScannedPdfError, f"it is a scan, or has pictures in place of text; {_OCR}"),
    "damage": (DamagedFileError, "the PDF is damaged"),
}
# A scanner's stamp is shorter than this, and a page of letters drawn as outlines has more curves.
_FEWEST_CHARACTERS, _MOST_CURVES = 60, 2_000
_LONGEST_TITLE = 300
_STRETCHING = re.compile(f"ـ+(?=[{MARKS}]*[ء-ي])|(?<=ـ)ـ+")
# Fonts draw these with the glyphs of Arabic letters, so a PDF may give either.
_PERSIAN_TWINS = str.maketrans("یکھہ", "يكهه")
_FINAL_PERSIAN_YEH = re.compile(f"ی(?![{MARKS}ـ]*[ء-يیکھہ])")


def pdf_text(file: BinaryIO) -> PdfText:
    pages, faults = _read_pages(file)
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    texts = [line.text for page in pages for line in page.lines]
    among_arabic, mirrored = is_right_to_left("\n".join(texts)), mirrored_brackets(texts)
    is_persian = len(re.findall("[پچژگ]", joined := "".join(texts))) > joined.count("ة") + joined.count("أ")
    found = list(paragraphs(without_margins(pages, body_size), body_size, among_arabic))
    if not found:
        error, cause = next((_FAULTS[fault] for fault in _FAULTS if faults[fault]), (InputError, "its pages are blank"))
        raise error(f"no text can be read: {cause}")

    def lines_of(paragraph: PrintedParagraph) -> list[str]:
        return _logical_lines([line.text for _, line in paragraph], among_arabic, mirrored, is_persian)

    heading = _title_index(found, body_size)
    title = "" if heading is None else "".join(lines_of(found.pop(heading))).strip()
    parts: list[str] = []
    starts: list[int] = []
    length = 0
    for paragraph in found:
        for (number, _), text in zip(paragraph, lines_of(paragraph), strict=True):
            starts += [length] * (number + 1 - len(starts))
            parts.append(text)
            length += len(text)
    whole = "".join(parts).removesuffix("\n")
    starts += [len(whole)] * (len(pages) - len(starts))
    warnings = [f"{_listed(faults[fault])} left out: {cause}" for fault, (_, cause) in _FAULTS.items() if faults[fault]]
    if faults["letters"]:
        warnings.append(f"{_listed(faults['letters'])} read in part: {_FAULTS['font'][1]}")
    return PdfText(title, whole, starts, warnings)


def _read_pages(file: BinaryIO) -> tuple[list[PrintedPage], dict[str, list[int]]]:
    """Each page's lines, and the numbers of the pages that have each fault."""
    with _opening():
        document = _UncachedDocument(PDFParser(file))
        count = int_value(dict_value(document.catalog.get("Pages")).get("Count", 0))
        sources = [] if count > MAX_PAGES else list(islice(PDFPage.create_pages(document), MAX_PAGES + 1))
    if max(count, len(sources)) > MAX_PAGES:
        raise OverLimitError(f"the PDF has more than the limit of {MAX_PAGES:,} pages; split it")
    if not sources:
        raise DamagedFileError("the PDF is damaged or cut short: it has no pages")
    pages, characters = [], 0
    fonts: dict[object, Font] = {}
    faults: dict[str, list[int]] = {fault: [] for fault in (*_FAULTS, "letters")}
    for number in range(1, len(sources) + 1):
        # A page holds on to its decoded instructions.
        page, fault = _read_page(sources.pop(0), fonts)
        document.forget_streams()
        pages.append(page)
        if fault:
            faults[fault].append(number)
        characters += sum(len(line.text) for line in page.lines)
        if characters > MAX_DOCUMENT_CHARACTERS:
            raise OverLimitError(f"the PDF has more than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; split it")
    return pages, faults


def _read_page(source: PDFPage, fonts: dict[object, Font]) -> tuple[PrintedPage, str]:
    nothing = PrintedPage([], 1, 1)
    try:
        drawn = DrawnPage(source, fonts)
    except MemoryError:
        raise
    except Exception:  # pdfminer lets through whatever a malformed object causes.
        return nothing, "damage"
    turns = sorted(drawn.glyphs, key=lambda turns: -len(drawn.glyphs[turns]))
    lines = [line for turn in turns for line in page_lines(drawn.glyphs[turn])]
    text = "\n".join(line.text for line in lines)
    is_picture = (
        drawn.picture_area > drawn.width * drawn.height * (0.5 if text else 0.05) or drawn.curves > _MOST_CURVES
    )
    if len(text) < _FEWEST_CHARACTERS and is_picture:
        return nothing, "scan"
    if is_garbled(text):
        return nothing, "font"
    usual_size = median(line.size for line in lines) if lines else 0
    for line in lines:
        line.text = line.text.replace(UNMAPPED, "").strip()
        if drawn.has_hidden_text and 0.6 < line.size / usual_size < 1.5:
            line.size = usual_size  # OCR only guesses each line's size.
    width, height = (drawn.height, drawn.width) if turns and turns[0] % 2 else (drawn.width, drawn.height)
    # A lone unmapped glyph is a bullet or an ornament.
    lost = len(re.findall(rf"{UNMAPPED}(?:[\w{UNMAPPED}]|(?<=\w.))", text))
    return PrintedPage([line for line in lines if line.text], width, height), "letters" * (lost > len(text) / 200)


def _logical_lines(lines: list[str], among_arabic: bool, mirrored: Mirrored, is_persian: bool) -> list[str]:
    """A paragraph's lines in reading order, each with what parts it from the next."""
    right_to_left = is_right_to_left("\n".join(lines), among_arabic)
    texts = [to_logical(line, right_to_left, mirrored) for line in lines]
    if not is_persian:
        texts = [_FINAL_PERSIAN_YEH.sub("ى", text).translate(_PERSIAN_TWINS) for text in texts]
    texts = [_STRETCHING.sub("", text) for text in texts]
    for index, text in enumerate(texts[:-1]):
        is_hyphenated = re.search("[a-z]{2}[-‐]$", text) and re.match("[a-z]", texts[index + 1])
        texts[index] = text[:-1] if is_hyphenated else text if re.search(r"\w[-‐]$", text) else text + " "
    texts[-1] += "\n"
    return texts


def _title_index(found: list[PrintedParagraph], body_size: float) -> int | None:
    """The paragraph in the largest type among the first few, if that is larger than the text's."""
    opening = [index for index, paragraph in enumerate(found[:6]) if paragraph[0][0] == found[0][0][0]]
    index = max(opening, key=lambda index: round(found[index][0][1].size, 1))
    text = " ".join(line.text for _, line in found[index])
    is_title = (
        found[index][0][1].size > 1.1 * body_size and len(text) < _LONGEST_TITLE and re.search(r"[^\W\d]{2}", text)
    )
    return index if is_title and len(found) > 1 else None


def _listed(pages: list[int]) -> str:
    more = f" and {len(pages) - 20:,} more" * (len(pages) > 20)
    return f"page {pages[0]} is" if len(pages) == 1 else f"pages {', '.join(map(str, pages[:20]))}{more} are"


class _UncachedDocument(PDFDocument):
    _cached_objs: dict[int, tuple[Any, int]]
    _kept = 0

    def forget_streams(self) -> None:
        """Drop the pictures and instructions read so far, which pdfminer would keep to the end."""
        for key in list(islice(reversed(self._cached_objs), len(self._cached_objs) - self._kept)):
            if isinstance(self._cached_objs[key][0], PDFStream):
                del self._cached_objs[key]
        self._kept = len(self._cached_objs)


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except PDFEncryptionError:
        raise EncryptedPdfError(
            "the PDF is encrypted; open it with its password, and save a copy without one"
        ) from None
    except MemoryError:
        raise
    except Exception:  # pdfminer lets through whatever a malformed object causes.
        raise DamagedFileError("the PDF is damaged or cut short") from None
