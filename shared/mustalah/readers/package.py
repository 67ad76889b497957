"""The zip file around a Word document or an Excel workbook, whose parts are read while they are unpacked."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import Any
from urllib.parse import unquote

from mustalah.readers.limits import MAX_VALUES, MEBIBYTE, FileTooLargeError, OverLimitError, too_large, too_many
from mustalah.readers.streams import HEAD_BYTES, Content, DamagedFileError, UnsupportedFormatError
from mustalah.readers.xml_stream import elements

_MAX_MEMBERS = 100_000
_MEMBER_SIGNATURE = b"PK\x01\x02"
_DAMAGED = "the file is damaged, or is not an xlsx or docx file"


class Package:
    """The parts of a zip file that holds a workbook or a Word document."""

    def __init__(self, archive: zipfile.ZipFile, content: Content) -> None:
        self._archive = archive
        self._members = {member.filename.lower().replace("\\", "/"): member for member in archive.infolist()}
        folders = {name.partition("/")[0] for name in self._members}
        if not folders & {"xl", "word"}:
            kind = "zip" if content.suffix in ("", ".docx", ".xlsx") else content.suffix[1:]
            raise UnsupportedFormatError(f"{kind} files are not supported; unpack it, or save it as docx, xlsx or text")
        if sum(member.file_size for member in archive.infolist()) > content.max_bytes:
            raise FileTooLargeError(too_large("unpacked, the file", content.max_bytes))
        self.is_workbook = "xl" in folders
        self.main = self.related("", "officeDocument")
        if not self.main:
            raise DamagedFileError(f"{_DAMAGED} (it names no main part)")

    def elements(self, part: str, *names: str, most: int = 2 * MAX_VALUES) -> Iterator[Any]:
        """The elements of a part that have these names. A part called "" has none."""
        if not part:
            return
        member = self._members.get(part.lower())
        # Python unpacks other methods than these with no limit.
        if member is None or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DamagedFileError(f"{_DAMAGED} (its part {part[:100]!r} can't be opened)")
        with _reporting_damage(), self._archive.open(member) as file:
            yield from elements(iter(lambda: file.read(HEAD_BYTES), b""), *names, most=most)

    def relations(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that a part refers to, by id. The two forms differ in the start of a kind's URL."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id"): posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip("/")
            for link in self.elements(listing if listing.lower() in self._members else "", "Relationship")
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def related(self, part: str, kind: str) -> str:
        return next((found for found in self.relations(part, kind).values() if found.lower() in self._members), "")


@contextmanager
def open_package(content: Content) -> Iterator[Package]:
    with SpooledTemporaryFile(MEBIBYTE) as file:  # A zip file's index is at its end.
        members, tail = 0, b""
        for chunk in content.chunks():
            members, tail = members + (tail + chunk).count(_MEMBER_SIGNATURE), chunk[-3:]
            if members > _MAX_MEMBERS:
                raise OverLimitError(too_many("the file", _MAX_MEMBERS, "parts"))
            if file.tell() + file.write(chunk) > content.max_bytes:
                raise FileTooLargeError(too_large("the file", content.max_bytes))
        with _reporting_damage():
            archive = zipfile.ZipFile(file)
        yield Package(archive, content)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except OverLimitError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        raise DamagedFileError(f"{_DAMAGED} ({error!s:.200})") from None
