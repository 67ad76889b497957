"""Writing a list of terms to `--out` without destroying someone's review."""

from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from os import fsencode
from pathlib import Path
from typing import Annotated
from zipfile import is_zipfile

import msgspec
import typer

from mustalah.errors import InputError
from mustalah_services.cli.output import output_file

Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace --out even if work in it would be lost.")]


class _Written(msgspec.Struct):
    """What was last written to a path. A file can't say by itself which of its cells were typed."""

    digest: str
    sources: set[str]
    decided: set[str]


class TermsFile:
    """A file that is replaced only if it is as it was written here, or if the new one has all that it has.

    `sources` name the sheets or the corpus that the decisions come from.
    """

    def __init__(self, path: Path | None, sources: Collection[str], overwrite: bool) -> None:
        self.path, self._sources, self._overwrite = path, set(sources), overwrite

    def write(self, content: bytes, decided: Collection[str]) -> None:
        """`decided` are the terms that the sources have decided."""
        if self.path and self.path.is_file() and not self._overwrite:
            self._check(self.path, content, set(decided))
        with output_file(self.path) as file:
            file.write(content)
        if self.path and self.path.is_file():
            # Without the record, the next run only refuses more.
            with suppress(OSError):
                (record := _record_of(self.path)).parent.mkdir(0o700, parents=True, exist_ok=True)
                record.write_bytes(msgspec.json.encode(_Written(_digest(content), self._sources, set(decided))))

    def _check(self, path: Path, content: bytes, decided: set[str]) -> None:
        old, cause = path.read_bytes(), "was edited, or was not written here"
        if not old.strip() or old == content:
            return
        with suppress(OSError, msgspec.DecodeError):
            written = msgspec.json.decode(_record_of(path).read_bytes(), type=_Written)
            if written.digest == _digest(old):
                if written.sources & self._sources or written.decided <= decided:
                    return
                cause = "has decisions from another source"
        if not _has_every_row(content, old):
            raise InputError(f"{path} {cause}, so work in it may be lost: give --out another name, or add --overwrite")


def _record_of(path: Path) -> Path:
    return Path(typer.get_app_dir("mustalah"), "written", _digest(fsencode(path.resolve())))


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _has_every_row(new: bytes, old: bytes) -> bool:
    """A workbook that was only sorted or saved again has other bytes, and the same rows."""
    if not (is_zipfile(BytesIO(new)) and is_zipfile(BytesIO(old))):
        return False
    try:
        return _rows(old) <= _rows(new)
    except Exception:  # openpyxl raises many kinds for a zip that is no workbook.
        return False


def _rows(workbook: bytes) -> set[object]:
    """Comments and colours are part of a review too."""
    from openpyxl import load_workbook

    rows = (row for sheet in load_workbook(BytesIO(workbook)).worksheets for row in sheet.iter_rows())
    marked = ([(cell.value, cell.comment and cell.comment.text, cell.fill.fill_type) for cell in row] for row in rows)
    return {filled for cells in marked if (filled := frozenset(filter(any, cells)))}
