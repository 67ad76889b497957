"""`mustalah vocabulary`"""

from pathlib import Path
from typing import Annotated

import typer

from mustalah_services.cli.app import app
from mustalah_services.cli.output import write
from mustalah_services.cli.remote import Corpus, Url
from mustalah_services.cli.remote_corpus import remote_corpus

vocabulary = typer.Typer(no_args_is_help=True)
app.add_typer(
    vocabulary,
    name="vocabulary",
    help="Import and export the house tags of a corpus on a running stack.",
    epilog="Example: mustalah vocabulary import tags.csv --corpus news",
)


@vocabulary.command("import", epilog="Example: mustalah vocabulary import tags.csv --corpus news")
def import_vocabulary(
    file: Annotated[Path, typer.Argument(help="A table with id, label and aliases, or SKOS as RDF/XML or Turtle.")],
    corpus: Corpus = "default",
    url: Url = None,
) -> None:
    """Replace the corpus's vocabulary. Documents from now on carry its tags."""
    import msgspec

    from mustalah.vocabulary.importing import read_vocabulary

    entries = read_vocabulary(file)
    with remote_corpus(url, corpus) as (client, path):
        client.request("PUT", f"{path}/vocabulary", json={"items": msgspec.to_builtins(entries)})
    write(f"The corpus {corpus} has {len(entries):,} tags.\n")


@vocabulary.command(epilog="Example: mustalah vocabulary export --model my-model > tags.csv")
def export(
    model: Annotated[Path | None, typer.Option(help="Export that of this model folder. Needs no server.")] = None,
    corpus: Corpus = "default",
    url: Url = None,
) -> None:
    """Print a vocabulary as CSV, to edit and import again."""
    if model is None:
        with remote_corpus(url, corpus) as (client, path):
            write(client.request("GET", f"{path}/vocabulary", params={"format": "csv"}).content)
        return
    from mustalah.tags.model import TagModel
    from mustalah.vocabulary.importing import vocabulary_csv

    write("".join(vocabulary_csv(TagModel.load(model).entries)))


@vocabulary.command(epilog="Example: mustalah vocabulary remove --corpus news")
def remove(corpus: Corpus = "default", url: Url = None) -> None:
    """Remove the imported vocabulary. That of the corpus's model, if any, applies again."""
    with remote_corpus(url, corpus) as (client, path):
        client.request("DELETE", f"{path}/vocabulary")
