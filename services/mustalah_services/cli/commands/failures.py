"""`mustalah failures`"""

from typing import Annotated

import typer

from mustalah_services.cli.app import AsJson, command_group
from mustalah_services.cli.output import write_list
from mustalah_services.cli.remote import AnyCorpus, Remote

failures = command_group(
    "failures", "List and retry the documents that failed in a running stack.", "list --corpus news"
)


@failures.command("list", epilog="Example: mustalah failures list --corpus news")
def list_failures(remote: Remote, corpus: AnyCorpus = None, as_json: AsJson = False) -> None:
    """Print each failed document with its reason."""
    write_list(
        list(remote.client.failures(corpus)),
        lambda one: {"accepted (UTC)": f"{one.time:%F %T}", "corpus": one.corpus, "id": one.id, "error": one.error},
        "No document has failed.",
        as_json,
    )


@failures.command(epilog="Example: mustalah failures retry --corpus news")
def retry(
    remote: Remote,
    corpus: AnyCorpus = None,
    document_id: Annotated[str | None, typer.Option("--id", help="Only this document.")] = None,
) -> None:
    """Send failed documents through the pipeline again, and wait for them."""
    jobs = [remote.client.wait(job) for job in remote.client.retry_failures(corpus, document_id)]
    succeeded, failed = sum(job.succeeded for job in jobs), sum(job.failed for job in jobs)
    print(f"Retried {succeeded + failed:,}: {succeeded:,} succeeded, {failed:,} failed again.")
    if failed:
        raise typer.Exit(1)
