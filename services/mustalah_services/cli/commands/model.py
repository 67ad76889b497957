"""`mustalah model`"""

from pathlib import Path
from typing import Annotated

import typer

from mustalah.errors import ModelError
from mustalah_services.cli.app import command_group
from mustalah_services.cli.output import write, write_table
from mustalah_services.cli.remote import RemoteCorpus
from mustalah_services.protocol.calls.tags import CorpusModel

model = command_group("model", "Give a corpus on a running stack a model of its own.", "upload my-model --corpus news")


@model.command(epilog="Example: mustalah model upload my-model --corpus news")
def upload(
    remote: RemoteCorpus, folder: Annotated[Path, typer.Argument(help="A folder from `mustalah train`.")]
) -> None:
    """Replace the corpus's model with the folder's terms, and keyphrases, topics and tags for new documents."""
    from mustalah.analysis.annotators import OWN_PARTS

    found = [file for part in OWN_PARTS if (file := folder / f"{part}.npz").is_file()]
    if not found:
        raise ModelError(f"{folder} has no keyphrases, topics, tags or terms: `mustalah train` writes them with --out")
    for part in ("tagger", "body"):
        if (folder / f"{part}.npz").exists():
            typer.echo(f"The {part} is left out: one serves the whole stack, through MUSTALAH_MODEL.", err=True)
    _describe(remote.client.set_model(remote.corpus, found))


@model.command(epilog="Example: mustalah model show --corpus news")
def show(remote: RemoteCorpus) -> None:
    """Print the parts that the corpus has of its own."""
    _describe(remote.client.model(remote.corpus))


@model.command(epilog="Example: mustalah model remove --corpus news")
def remove(remote: RemoteCorpus) -> None:
    """Go back to the stack's model."""
    remote.client.delete_model(remote.corpus)


def _describe(own: CorpusModel) -> None:
    if own.parts:
        rows = [(part.name, part.bytes, f"{part.uploaded:%Y-%m-%d %H:%M:%S}") for part in own.parts]
        write_table(("part", "bytes", "uploaded (UTC)"), rows)
    else:
        write("The corpus uses the stack's model.\n")
    if own.vocabulary:
        write(f"Its tags are the {own.vocabulary:,} of its imported vocabulary.\n")
