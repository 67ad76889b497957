"""`mustalah corrections`"""

from typing import Annotated

import typer

from mustalah_services.cli.app import app
from mustalah_services.cli.output import printable, write, write_table
from mustalah_services.cli.remote import Corpus, Url
from mustalah_services.cli.remote_corpus import remote_corpus
from mustalah_services.protocol.calls.tags import Correction

corrections = typer.Typer(no_args_is_help=True)
app.add_typer(
    corrections,
    name="corrections",
    help="Keep editors' corrections on a running stack, for the next training.",
    epilog='Example: mustalah corrections add economy-1 "الطاقة المتجددة" --corpus news',
)

DocumentId = Annotated[str, typer.Argument(metavar="ID", help="The document's id.")]


@corrections.command(epilog='Example: mustalah corrections add economy-1 "الطاقة المتجددة" "القطاع الخاص"')
def add(
    document_id: DocumentId,
    tags: Annotated[list[str] | None, typer.Argument(metavar="TAG...", help="Ids, labels or aliases.")] = None,
    topic: Annotated[str | None, typer.Option(help="The right topic.")] = None,
    corpus: Corpus = "default",
    url: Url = None,
) -> None:
    """Say what all of a stored document's tags should be, or its topic."""
    body = {"id": document_id, "tags": tags or None, "topic": topic}
    with remote_corpus(url, corpus) as (client, path):
        kept = client.call("POST", f"{path}/corrections", Correction, json=body)
    if new := [tag.label for tag in kept.tags or () if tag.id is None]:
        typer.echo(f"Kept, though not in the vocabulary: {printable('، '.join(new))}", err=True)


@corrections.command("list", epilog="Example: mustalah corrections list --corpus news")
def list_corrections(corpus: Corpus = "default", url: Url = None) -> None:
    """Print each corrected document's id, topic and tags."""
    with remote_corpus(url, corpus) as (client, path):
        rows = [
            (f"{one.corrected:%Y-%m-%d %H:%M}", one.id, one.topic or "", "، ".join(tag.label for tag in one.tags or ()))
            for one in client.pages(f"{path}/corrections", Correction)
        ]
    if rows:
        write_table(("corrected (UTC)", "id", "topic", "tags"), rows)
    else:
        typer.echo("The corpus has no corrections.", err=True)


@corrections.command(epilog="Example: mustalah corrections export --corpus news > corrections.jsonl")
def export(corpus: Corpus = "default", url: Url = None) -> None:
    """Print the corrected documents with their labels, as JSON Lines for `mustalah train`."""
    with remote_corpus(url, corpus) as (client, path):
        write(client.request("GET", f"{path}/corrections", params={"format": "jsonl"}).content)


@corrections.command(epilog="Example: mustalah corrections remove economy-1 --corpus news")
def remove(document_id: DocumentId, corpus: Corpus = "default", url: Url = None) -> None:
    """Forget a document's correction."""
    with remote_corpus(url, corpus) as (client, path):
        client.request("DELETE", f"{path}/corrections", params={"id": document_id})
