"""`mustalah submit`"""

import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

import msgspec
import typer

from mustalah.results import Failure, Outcome
from mustalah.spreadsheet import csv_lines
from mustalah.text.documents import Document
from mustalah_services.cli.app import OutputFormat, Paths, ReadingOptions, app
from mustalah_services.cli.output import Format, write, write_results, write_table
from mustalah_services.cli.progress import ProgressReader
from mustalah_services.cli.remote import Corpus, Url

_JOB_COLUMNS = ("id", "status", "total", "corpus")


@app.command(epilog="Example: mustalah submit articles.jsonl --corpus news --wait")
def submit(
    paths: Paths,
    corpus: Corpus = "default",
    url: Url = None,
    wait: Annotated[bool, typer.Option("--wait", help="Print the results, and not just the jobs.")] = False,
    output_format: OutputFormat = Format.TABLE,
    *,
    reading: ReadingOptions,
) -> None:
    """Send files to a running stack, which adds them to a corpus."""
    from mustalah_services.client import Client

    files = reading.read(paths, absolute_ids=True)
    with Client(url) as client, files as documents:
        if wait:
            unread: set[int] = set()
            outcomes = client.analyze(_noting_failures(files.with_failures(), unread), corpus)
            write_results(([outcome] for outcome in _reporting(outcomes, unread, files)), output_format)
            return
        jobs = client.submit(documents, corpus)
        rows = [[getattr(job, column) for column in _JOB_COLUMNS] for job in jobs]
        if output_format is Format.JSONL:
            write(msgspec.json.Encoder().encode_lines(jobs))
        elif output_format is Format.CSV:
            write("".join(csv_lines(_JOB_COLUMNS, rows)))
        elif jobs:
            write_table(_JOB_COLUMNS, rows)
        print(f"Accepted: {sum(job.total for job in jobs):,}", file=sys.stderr)


def _noting_failures(items: Iterable[Document | Failure], unread: set[int]) -> Iterator[Document | Failure]:
    for position, item in enumerate(items):
        if isinstance(item, Failure):
            unread.add(position)
        yield item


def _reporting(outcomes: Iterable[Outcome], unread: set[int], reading: ProgressReader) -> Iterator[Outcome]:
    """Report the documents that failed in the stack. Those that couldn't be read have been reported already."""
    for position, outcome in enumerate(outcomes):
        if isinstance(outcome, Failure) and position not in unread:
            reading.report(f"{outcome.id}: {outcome.error}")
        yield outcome
