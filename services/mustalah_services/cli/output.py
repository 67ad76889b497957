"""Writing results and tables to standard output."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import IO, Annotated, TypeVar

import msgspec
import typer

from mustalah.errors import InputError
from mustalah.results import Failure, Outcome, Result
from mustalah.spreadsheet import csv_lines, csv_text

Item = TypeVar("Item")
OutFile = Annotated[Path | None, typer.Option("--out", dir_okay=False, help="The file to write. Default: print it.")]

_CSV_HEADER = (
    "id",
    "rank",
    "keyphrase",
    "key",
    "score",
    "occurrences",
    "topic",
    "topic_score",
    "tags",
    "error",
    "entities",
)
# Control characters and direction overrides in a document would otherwise drive the terminal.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ARABIC = re.compile("[\u0600-\u06ff]")
_ENCODER = msgspec.json.Encoder()


class PrintFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def write(data: str | bytes) -> None:
    """Write UTF-8 whatever the locale says, and leave line ends alone."""
    if sys.stdout.isatty():
        # Through the text layer, which a progress bar takes over.
        sys.stdout.write(data if isinstance(data, str) else data.decode())
        sys.stdout.flush()
    else:
        sys.stdout.buffer.write(data.encode() if isinstance(data, str) else data)
        sys.stdout.buffer.flush()


@contextmanager
def output_file(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a draft that takes the place of `path` once it is complete."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.exists() and not path.is_file():  # A device or a pipe.
        with path.open("wb") as file:
            yield file
        return
    draft = path.resolve().with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path.resolve())
    except OSError as error:
        if error.filename != str(draft):
            raise
        advice = ". Close it if it is open in another program" * (isinstance(error, PermissionError) and path.exists())
        raise InputError(f"{path} can't be written: {error.strerror}{advice}") from None
    finally:
        draft.unlink(missing_ok=True)


def chosen_format(given: str | None, out: Path | None, formats: Iterable[str], default: str) -> str:
    """The format that was asked for, or else the one that the output's name ends in."""
    suffix = out.suffix[1:].lower() if out else ""
    chosen = str(given or (suffix if suffix in [*formats] else default))
    if out and chosen == "table":
        raise InputError(f"give --format with --out {out}, or end the name with a format, such as .xlsx")
    if chosen == "xlsx" and out is None and sys.stdout.isatty():
        raise InputError("xlsx is no text: send it to a file, with --out terms.xlsx")
    return chosen


def write_lines(items: Iterable[object]) -> None:
    write(_ENCODER.encode_lines(items))


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write("".join(csv_lines(header, rows)))


def write_list(
    items: Sequence[Item], row: Callable[[Item], Mapping[str, object]], empty: str, as_json: bool = False
) -> None:
    """Write JSON Lines, or a table with the cells that `row` names, or else say why there is nothing."""
    if as_json:
        write_lines(items)
    elif rows := list(map(row, items)):
        write_table(list(rows[0]), [list(cells.values()) for cells in rows])
    else:
        print(empty, file=sys.stderr)


def write_results(batches: Iterable[Sequence[Outcome]], output_format: PrintFormat) -> None:
    """Write each batch of results as it comes."""
    if output_format is PrintFormat.CSV:
        write_csv(_CSV_HEADER, [])
    for outcomes in batches:
        if output_format is PrintFormat.JSONL:
            write_lines(outcomes)
        elif output_format is PrintFormat.CSV:
            write(csv_text(chain.from_iterable(map(_csv_rows, outcomes))))
        else:
            write("".join(map(_describe, outcomes)))
        del outcomes  # Freeing them is several times quicker while they are still in the processor's cache.


def write_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. Put Arabic in the last: a terminal that reorders it then can't disturb the others."""
    table: list[Sequence[object]] = [header, *rows]
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else printable(str(cell)) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(cell, int | float) for cell in column) for column in zip(*table, strict=True)]
    for row in cells:
        padded = [
            _isolated(cell).rjust(width) if right else _isolated(cell) + " " * (width - len(cell))
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ]
        write("  ".join(padded).rstrip() + "\n")


def _isolated(cell: str) -> str:
    """On a terminal, a left-to-right mark keeps the next cell from being drawn into Arabic text."""
    return f"{cell}\u200e" if sys.stdout.isatty() and _ARABIC.search(cell) else cell


def _describe(outcome: Outcome) -> str:
    if isinstance(outcome, Failure):
        return f"{printable(outcome.id)}  failed: {printable(outcome.error)}\n\n"
    return "".join(f"{line}\n" for line in _lines(outcome))


def _lines(outcome: Result) -> Iterator[str]:
    topic = f"  {printable(outcome.topic.label)} {outcome.topic.score:.2f}" if outcome.topic else ""
    yield _isolated(printable(outcome.id)) + topic
    for keyphrase in outcome.keyphrases:
        yield f"  {keyphrase.score:.2f}  {printable(keyphrase.text)}"
        for reason in keyphrase.reasons or ():
            yield f"        {reason.effect:+.2f}  {reason.evidence}"
    if not outcome.keyphrases:
        yield "  no keyphrases"
    for entity in outcome.entities or ():
        if entity.salience:
            yield f"  {entity.salience:.2f}  {entity.type}: {printable(entity.text)}"
    for tag in outcome.tags or ():
        yield f"  {tag.score:.2f}  tag: {printable(tag.label)}"
    yield ""


def _csv_rows(outcome: Outcome) -> list[Sequence[object]]:
    if not isinstance(outcome, Result):
        return [(outcome.id, *[""] * (len(_CSV_HEADER) - 3), outcome.error, "")]
    topic = (outcome.topic.label, outcome.topic.score) if outcome.topic else ("", "")
    tags = "; ".join(tag.label for tag in outcome.tags or ())
    entities = "; ".join(f"{entity.type}: {entity.text}" for entity in outcome.entities or () if entity.salience)
    phrases: list[Sequence[object]] = [
        (rank, phrase.text, phrase.key, phrase.score, len(phrase.spans) + len(phrase.title_spans))
        for rank, phrase in enumerate(outcome.keyphrases, 1)
    ]
    return [(outcome.id, *phrase, *topic, tags, "", entities) for phrase in phrases or [[""] * 5]]
