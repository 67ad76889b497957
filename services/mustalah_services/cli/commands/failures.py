"""`mustalah failures`"""

from typing import Annotated

import msgspec
import typer

from mustalah_services.cli.app import app
from mustalah_services.cli.output import write, write_table
from mustalah_services.cli.remote import Url

failures = typer.Typer(no_args_is_help=True)
app.add_typer(
    failures,
    name="failures",
    help="List and retry the documents that failed in a running stack.",
    epilog="Example: mustalah failures list --corpus news",
)

AnyCorpus = Annotated[str | None, typer.Option("--corpus", help="Default: every corpus.")]


@failures.command("list", epilog="Example: mustalah failures list --corpus news")
def list_failures(
    corpus: AnyCorpus = None,
    url: Url = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Print each failed document with its reason."""
    from mustalah_services.client import Client

    with Client(url) as client:
        found = list(client.failures(corpus))
    if as_json:
        write(msgspec.json.Encoder().encode_lines(found))
    elif found:
        rows = [(f"{one.time:%Y-%m-%d %H:%M:%S}", one.corpus, one.id, one.error) for one in found]
        write_table(("accepted (UTC)", "corpus", "id", "error"), rows)
    else:
        typer.echo("No document has failed.", err=True)


@failures.command(epilog="Example: mustalah failures retry --corpus news")
def retry(
    corpus: AnyCorpus = None,
    document_id: Annotated[str | None, typer.Option("--id", help="Only this document.")] = None,
    url: Url = None,
) -> None:
    """Send failed documents through the pipeline again, and wait for them."""
    from mustalah_services.client import Client

    with Client(url) as client:
        jobs = [client.wait(job) for job in client.retry_failures(corpus, document_id)]
    succeeded, failed = sum(job.succeeded for job in jobs), sum(job.failed for job in jobs)
    print(f"Retried {succeeded + failed:,}: {succeeded:,} succeeded, {failed:,} failed again.")
    if failed:
        raise typer.Exit(1)
