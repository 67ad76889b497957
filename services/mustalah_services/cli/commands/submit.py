"""`mustalah submit`"""

from typing import Annotated, Literal

import typer

from mustalah.results import Failure
from mustalah_services.cli.app import OutputFormat, Paths, ReadingOptions, app
from mustalah_services.cli.output import PrintFormat, printable, write_csv, write_lines, write_results, write_table
from mustalah_services.cli.remote import RemoteCorpus
from mustalah_services.protocol.shapes import Job

_COUNTS = ("added", "replaced", "unchanged", "failed")
_JOB_COLUMNS = ("id", "status", "total", "corpus", *_COUNTS)


@app.command(epilog="Example: mustalah submit articles.jsonl --corpus news --wait")
def submit(
    remote: RemoteCorpus,
    paths: Paths,
    wait: Annotated[
        bool | None,
        typer.Option(help="--wait prints the results in place of the jobs. --no-wait returns before they are stored."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace other articles that have the same ids.")] = False,
    output_format: OutputFormat = PrintFormat.TABLE,
    *,
    reading: ReadingOptions,
) -> None:
    """Add files to a corpus on a running stack, and say what became of their documents."""
    client, files = remote.client, reading.read(paths, absolute_ids=True)
    on_conflict: Literal["replace", "fail"] = "replace" if replace else "fail"
    finished: list[Job] = []

    def report(job: Job) -> None:
        finished.append(job)
        for warning in job.warnings:
            typer.echo(f"mustalah: warning: {printable(warning)}", err=True)
        for outcome in client.results(job) if job.failed else ():
            if isinstance(outcome, Failure):
                files.report(f"{outcome.id}: {outcome.error}")

    with files as documents:
        if wait:
            outcomes = client.analyze(files.with_failures(), remote.corpus, on_conflict=on_conflict, on_done=report)
            write_results(([outcome] for outcome in outcomes), output_format)
        else:
            jobs = client.submit(documents, remote.corpus, on_conflict=on_conflict)
            typer.echo(f"Accepted: {sum(job.total for job in jobs):,}", err=True)
            if wait is False:
                return _write_jobs(jobs, output_format)
            # Only the commit can tell that an id is another article's.
            for job in jobs:
                report(client.wait(job))
            _write_jobs(finished, output_format)
        counts = {name: sum(getattr(job, name) for job in finished) for name in _COUNTS} | {"failed": files.failures}
        return typer.echo(", ".join(f"{count:,} {name}" for name, count in counts.items()), err=True)


def _write_jobs(jobs: list[Job], output_format: PrintFormat) -> None:
    rows = [[getattr(job, column) for column in _JOB_COLUMNS] for job in jobs]
    if output_format is PrintFormat.JSONL:
        write_lines(jobs)
    elif output_format is PrintFormat.CSV:
        write_csv(_JOB_COLUMNS, rows)
    elif jobs:
        write_table(_JOB_COLUMNS, rows)
