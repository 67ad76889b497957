"""Reading PDFs: the share of adjacent word pairs found, and pages per second of CPU time, beside two peers."""

import io
import time
from collections.abc import Callable
from itertools import product

import pdfplumber
import pypdfium2

from benchmarks import printing
from benchmarks.printing import PrintLayout, found_pairs
from benchmarks.reference import Reference
from benchmarks.tables import heading, row
from mustalah.readers.pdf.text import pdf_text

FONTS = ("Amiri", "Noto Naskh Arabic", "Noto Sans Arabic", "Noto Kufi Arabic", "DejaVu Sans")
LAYOUTS = [
    PrintLayout(font, columns, justified, size=10 + number % 4, spacing=number % 3 / 2, indent=number % 2 * 1.5)
    for number, (font, columns, justified) in enumerate(product(FONTS, (1, 2, 3), (False, True)))
]
ARTICLES_IN_A_FILE = 8


def with_mustalah(data: bytes) -> str:
    pdf = pdf_text(io.BytesIO(data))
    return f"{pdf.title}\n{pdf.text}"


def with_pdfplumber(data: bytes) -> str:
    with pdfplumber.open(io.BytesIO(data)) as pdf:
        return "\n".join(page.extract_text(char_dir="rtl", char_dir_render="ltr") for page in pdf.pages)


def with_pdfium(data: bytes) -> str:
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))


READERS: dict[str, Callable[[bytes], str]] = {
    "Mustalah": with_mustalah,
    "pdfplumber, right to left": with_pdfplumber,
    "pypdfium2": with_pdfium,
}


def printed(reference: Reference, split: str) -> tuple[list[str], dict[str, list[bytes]]]:
    """A source text for each layout, and each program's PDFs of them."""
    articles = reference.documents(split)
    groups = [articles[number :: len(LAYOUTS)][:ARTICLES_IN_A_FILE] for number in range(len(LAYOUTS))]
    works = [
        (group[0].title or "مقالات مختارة", [line for one in group for line in one.text.splitlines() if line], layout)
        for group, layout in zip(groups, LAYOUTS, strict=True)
    ]
    return ["\n".join([title, *paragraphs]) for title, paragraphs, _ in works], {
        "Chromium": printing.print_with_chromium([printing.html(*work) for work in works]),
        "LibreOffice": printing.print_with_libreoffice([printing.odt(*work) for work in works]),
    }


def measure(reference: Reference) -> None:
    sources, programs = printed(reference, "articles-dev")
    heading("Printed by", "Read by", "Word pairs", "In the worst file", "Pages/s")
    for (program, files), (name, read) in product(programs.items(), READERS.items()):
        pages = sum(len(pypdfium2.PdfDocument(data)) for data in files)
        started = time.process_time()
        texts = list(map(read, files))
        seconds = time.process_time() - started
        shares = list(map(found_pairs, sources, texts))
        row(program, name, sum(shares) / len(shares), min(shares), f"{pages / seconds:,.0f}")
