"""Reading a command's input: a progress bar on long work, bad documents reported, and the exit status."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

import typer

from mustalah.results import Failure
from mustalah.text.documents import Document
from mustalah_services.cli.output import printable

if TYPE_CHECKING:
    from rich.progress import Progress

# Quicker work than this gets no bar.
_PATIENCE_SECONDS = 1.0


class ProgressReader:
    """Used in `with`, gives the documents, reports each bad one, and then exits with 1 if there was any."""

    def __init__(self, paths: Sequence[Path], text_field: str | None = None, **options: Any) -> None:
        """`options` are those of `read_documents`, and `beside`: files to pass over if they hold no documents."""
        self._beside = {os.path.realpath(path) for path in options.pop("beside", ())}
        self._paths, self._options = paths, {"text_field": text_field, **options}
        self._bar: Progress | None = None
        self._started: float | None = None
        self._documents = self.failures = 0

    def __enter__(self) -> Iterator[Document]:
        return self._documents_in(self._paths)

    def __exit__(self, kind: type[BaseException] | None, *_: BaseException | TracebackType | None) -> None:
        self._stop_bar()
        if kind is None and self.failures:
            raise typer.Exit(1)

    def by_path(self) -> Iterator[Iterator[Document]]:
        return (self._documents_in([path]) for path in self._paths)

    def with_failures(self) -> Iterator[Document | Failure]:
        """The documents with the failures in their places, for output that has a row for each."""
        return self._read(self._paths)

    def _documents_in(self, paths: Sequence[Path]) -> Iterator[Document]:
        return (item for item in self._read(paths) if isinstance(item, Document))

    def _read(self, paths: Sequence[Path]) -> Iterator[Document | Failure]:
        from mustalah.readers import read_documents

        for item in read_documents(paths, on_warning=print_warning, on_progress=self._advance, **self._options):
            if (
                self._beside
                and isinstance(item, Failure)
                and item.id.isprintable()
                and os.path.realpath(item.id) in self._beside
            ):
                continue
            self._documents += 1
            if isinstance(item, Failure):
                self.report(item.error)
            yield item
        self._stop_bar()

    def report(self, error: str) -> None:
        self.failures += 1
        print(f"mustalah: {printable(error)}", file=sys.stderr)

    def _advance(self, done: int, total: int | None) -> None:
        self._started = self._started or time.monotonic()
        if self._bar is None and time.monotonic() - self._started > _PATIENCE_SECONDS and sys.stderr.isatty():
            self._bar = _start_bar()
        if self._bar is not None:
            self._bar.update(
                self._bar.task_ids[0], completed=done, total=total, description=f"{self._documents:,} documents"
            )

    def _stop_bar(self) -> None:
        if self._bar is not None:
            self._bar.stop()
        self._bar = self._started = None


def print_warning(message: str) -> None:
    print(f"mustalah: warning: {printable(message)}", file=sys.stderr)


def _start_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    # Results that go to the same terminal are printed above the bar, unwrapped.
    bar = Progress(console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=sys.stdout.isatty())
    bar.add_task("", total=None)
    bar.start()
    return bar
