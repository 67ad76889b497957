"""`mustalah corrections`"""

from typing import Annotated

import typer

from mustalah_services.cli.app import command_group
from mustalah_services.cli.output import printable, write, write_list
from mustalah_services.cli.remote import RemoteCorpus
from mustalah_services.protocol.calls.tags import Correction

corrections = command_group(
    "corrections",
    "Keep editors' corrections on a running stack, for the next training.",
    'add economy-1 "الطاقة المتجددة" --corpus news',
)

DocumentId = Annotated[str, typer.Argument(metavar="ID", help="The document's id.")]


@corrections.command(epilog='Example: mustalah corrections add economy-1 "الطاقة المتجددة" "القطاع الخاص"')
def add(
    remote: RemoteCorpus,
    document_id: DocumentId,
    tags: Annotated[list[str] | None, typer.Argument(metavar="TAG...", help="Ids, labels or aliases.")] = None,
    topic: Annotated[str | None, typer.Option(help="The right topic.")] = None,
) -> None:
    """Say what all of a stored document's tags should be, or its topic."""
    kept = remote.client.correct(remote.corpus, document_id, tags or None, topic)
    if new := [tag.label for tag in kept.tags or () if tag.id is None]:
        typer.echo(f"Kept, though not in the vocabulary: {printable('، '.join(new))}", err=True)


@corrections.command("list", epilog="Example: mustalah corrections list --corpus news")
def list_corrections(remote: RemoteCorpus) -> None:
    """Print each corrected document's id, topic and tags."""
    write_list(list(remote.client.corrections(remote.corpus)), _row, "The corpus has no corrections.")


@corrections.command(epilog="Example: mustalah corrections export --corpus news > corrections.jsonl")
def export(remote: RemoteCorpus) -> None:
    """Print the corrected documents with their labels, as JSON Lines for `mustalah train`."""
    write(remote.client.export(remote.corpus, "corrections", "jsonl"))


@corrections.command(epilog="Example: mustalah corrections remove economy-1 --corpus news")
def remove(remote: RemoteCorpus, document_id: DocumentId) -> None:
    """Forget a document's correction."""
    remote.client.delete_correction(remote.corpus, document_id)


def _row(one: Correction) -> dict[str, str]:
    tags = "، ".join(tag.label for tag in one.tags or ())
    return {"corrected (UTC)": f"{one.corrected:%Y-%m-%d %H:%M}", "id": one.id, "topic": one.topic or "", "tags": tags}
