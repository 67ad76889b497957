"""Text PDFs, in reading order."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from mustalah.readers.pdf.processes import read_in_process
from mustalah.readers.records import Item, Records
from mustalah.readers.streams import Content


def read_pdf(content: Content, records: Records) -> Iterator[Item]:
    with TemporaryDirectory(prefix="mustalah-pdf-") as folder:
        path = Path(folder, "upload.pdf")
        path.write_bytes(content.read(content.max_bytes))
        pdf = read_in_process(path)
    for warning in pdf.warnings:
        records.warn(warning, None, "unreadable_pages")
    yield records.convert_article({"title": pdf.title, "text": pdf.text, "metadata": {"pages": pdf.pages}})
