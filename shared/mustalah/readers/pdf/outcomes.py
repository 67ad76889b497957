"""What reading a PDF gives."""

from msgspec import Struct

from mustalah.errors import InputError
from mustalah.readers.limits import OverLimitError
from mustalah.readers.streams import DamagedFileError


class PdfText(Struct, tag=True):
    """`pages` has the offset in `text` at which each page starts."""

    title: str
    text: str
    pages: list[int]
    warnings: list[str]


class PdfRefusal(Struct, tag=True):
    """An error, on its way from the process that raised it."""

    code: str
    message: str


class ScannedPdfError(InputError): ...


class UnmappableFontError(InputError): ...


class EncryptedPdfError(InputError): ...


ERRORS = {
    error.code: error
    for error in (InputError, OverLimitError, DamagedFileError, ScannedPdfError, UnmappableFontError, EncryptedPdfError)
}
