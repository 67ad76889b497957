"""`mustalah model`"""

from pathlib import Path
from typing import Annotated

import typer

from mustalah.errors import InputError, ModelError
from mustalah_services.cli.app import app
from mustalah_services.cli.output import write, write_table
from mustalah_services.cli.remote import Corpus, Url
from mustalah_services.cli.remote_corpus import remote_corpus
from mustalah_services.protocol.calls.tags import CorpusModel

model = typer.Typer(no_args_is_help=True)
app.add_typer(
    model,
    name="model",
    help="Give a corpus on a running stack a model of its own.",
    epilog="Example: mustalah model upload my-model --corpus news",
)


@model.command(epilog="Example: mustalah model upload my-model --corpus news")
def upload(
    folder: Annotated[Path, typer.Argument(help="A folder from `mustalah train`.")],
    corpus: Corpus = "default",
    url: Url = None,
) -> None:
    """Replace the corpus's model with the folder's keyphrases, topics and tags, for documents from now on."""
    from mustalah.analysis.annotators import OWN_PARTS

    found = [file for part in OWN_PARTS if (file := folder / f"{part}.npz").is_file()]
    if not found:
        raise ModelError(f"{folder} has no keyphrases, topics or tags: `mustalah train` writes them with --out")
    if (folder / "tagger.npz").exists():
        typer.echo("The tagger is left out: one serves the whole stack, through MUSTALAH_MODEL.", err=True)
    try:
        files = [("file", (file.name, file.read_bytes())) for file in found]
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    with remote_corpus(url, corpus) as (client, path):
        _describe(client.call("PUT", f"{path}/model", CorpusModel, files=files))


@model.command(epilog="Example: mustalah model show --corpus news")
def show(corpus: Corpus = "default", url: Url = None) -> None:
    """Print the parts that the corpus has of its own."""
    with remote_corpus(url, corpus) as (client, path):
        _describe(client.call("GET", f"{path}/model", CorpusModel))


@model.command(epilog="Example: mustalah model remove --corpus news")
def remove(corpus: Corpus = "default", url: Url = None) -> None:
    """Go back to the stack's model."""
    with remote_corpus(url, corpus) as (client, path):
        client.request("DELETE", f"{path}/model")


def _describe(own: CorpusModel) -> None:
    if own.parts:
        rows = [(part.name, part.bytes, f"{part.uploaded:%Y-%m-%d %H:%M:%S}") for part in own.parts]
        write_table(("part", "bytes", "uploaded (UTC)"), rows)
    else:
        write("The corpus uses the stack's model.\n")
    if own.vocabulary:
        write(f"Its tags are the {own.vocabulary:,} of its imported vocabulary.\n")
