"""Files, folders and standard input."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from mustalah.errors import InputError
from mustalah.readers.formats import read_content
from mustalah.readers.reader import Fields, OnWarning, Reader
from mustalah.readers.records import Item, Records
from mustalah.readers.streams import Content, naming
from mustalah.results import Failure
from mustalah.text.documents import Document

STANDARD_INPUT = "-"

# What operating systems, Office and Spark leave beside people's files.
_CLUTTER = re.compile(r"\.|~\$|(thumbs\.db|desktop\.ini|__macosx|_success)$", re.IGNORECASE)


class _File(NamedTuple):
    path: Path
    topic: str = ""
    error: str = ""


def read_documents(
    paths: Iterable[Path | str] | Path | str,
    *,
    text_field: str | None = None,
    fields: Fields | None = None,
    folder_topics: bool = False,
    absolute_ids: bool = False,
    on_warning: OnWarning | None = None,
    on_progress: Callable[[int, int | None], None] | None = None,
) -> Iterator[Item]:
    """Every document in one path or many, lazily and in order, with a failure in place of whatever can't be read.

    `fields` says where fields are, as in `{"published": "meta.date"}`. `folder_topics` labels documents with their
    subfolder's name. `absolute_ids` makes ids that stay distinct across runs. `on_progress` gets the bytes read and
    the total on disk, which is None for a pipe.
    """
    roots = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    total = _total_size(roots) if on_progress else None
    done = 0

    def on_read(size: int) -> None:
        nonlocal done
        done += size
        if on_progress:
            on_progress(done, total)

    with Reader(text_field, on_warning, fields) as reader:
        for path, topic, error in chain.from_iterable(map(_files, roots)):
            is_stdin = str(path) == STANDARD_INPUT
            name = "stdin" if is_stdin else _printable(os.path.abspath(path) if absolute_ids else path)  # noqa: PTH100
            try:
                with naming(name):
                    if error:
                        raise InputError(error)
                    # A pipe's name is the same for whatever comes through it, and a row's place for each new export.
                    name_ids = not absolute_ids or (not is_stdin and path.is_file())
                    records = Records(name, reader, name_ids=name_ids, row_ids=not absolute_ids)
                    with nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb") as file:
                        for item in read_content(Content(file, name, on_read=on_read), records):
                            if folder_topics and isinstance(item, Document) and not item.topic:
                                item.topic = topic
                            yield item
            except InputError as failure:
                yield Failure(name, str(failure), failure.code)


def open_file(path: Path | str) -> IO[bytes]:
    """Open a file for `read_table` or `read_lines`, with an error fit for users."""
    with naming(_printable(path)):
        return sys.stdin.buffer if str(path) == STANDARD_INPUT else Path(path).open("rb")


def _files(root: Path) -> Iterator[_File]:
    if str(root) == STANDARD_INPUT or not os.path.isdir(root):  # noqa: PTH112 - never raises, unlike Path.is_dir.
        yield _File(root)
        return
    files = _walk(root)
    yield next(files, _File(root, error="the folder holds no files"))
    yield from files


def _walk(root: Path) -> Iterator[_File]:
    """Each folder's files by name, then its subfolders. Links are followed, and no folder is read twice."""
    pending = [(root, "")]
    visited = set()
    while pending:
        folder, topic = pending.pop()
        try:
            if (real := os.path.realpath(folder)) in visited:  # Some drives give every folder the same inode.
                continue
            visited.add(real)
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if not _CLUTTER.match(entry.name)), key=lambda e: e.name)
        except OSError as error:
            yield _File(folder, error=str(error.strerror))
            continue
        subfolders = []
        for entry in entries:
            try:
                if entry.is_dir():
                    subfolders.append(entry.name)
                elif entry.is_file():
                    yield _File(folder / entry.name, topic)
                else:
                    yield _File(folder / entry.name, error="not a regular file")
            except OSError as error:
                yield _File(folder / entry.name, error=str(error.strerror))
        labels = folder is root and _are_topics(subfolders)
        pending += [(folder / name, _printable(name) if labels else topic) for name in reversed(subfolders)]


def _are_topics(subfolders: list[str]) -> bool:
    """One subfolder, or folders named for years or batches, sort nothing by topic."""
    return len(subfolders) > 1 and not any(character.isdigit() for name in subfolders for character in name)


def _total_size(roots: list[Path]) -> int | None:
    total = 0
    for root in roots:
        for path, _, error in _files(root):
            try:
                if str(path) == STANDARD_INPUT or (not error and path.exists() and not path.is_file()):
                    return None
                total += path.stat().st_size
            except OSError:
                continue  # Reported when it is read.
    return total


def _printable(path: Path | str) -> str:
    """With forward slashes, so that a folder's ids are the same on every system."""
    return os.fsencode(path).decode(errors="backslashreplace").replace(os.sep, "/")
