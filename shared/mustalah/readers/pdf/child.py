"""The process that reads PDFs: a path on each line of its input, and the outcome on a line of its output."""

import logging
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from mustalah.errors import InputError
from mustalah.readers.limits import MEBIBYTE, OverLimitError
from mustalah.readers.pdf.outcomes import PdfRefusal, PdfText
from mustalah.readers.pdf.text import pdf_text

MAX_MEMORY_BYTES = 400 * MEBIBYTE


def _outcome(path: Path) -> PdfText | PdfRefusal:
    try:
        with path.open("rb") as file:
            return pdf_text(file)
    except InputError as error:
        return PdfRefusal(error.code, str(error))
    except MemoryError:
        pass  # The memory is only free once the error is gone.
    cause = f"the PDF needs more than the limit of {MAX_MEMORY_BYTES // MEBIBYTE} MiB of memory; split it"
    return PdfRefusal(OverLimitError.code, cause)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, and ends this process.
    logging.disable()  # pdfminer remarks on every oddity of a file.
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    for request in sys.stdin.buffer:
        sys.stdout.buffer.write(msgspec.json.encode(_outcome(Path(os.fsdecode(request[:-1])))) + b"\n")
        sys.stdout.buffer.flush()
