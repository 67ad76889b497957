"""`mustalah vocabulary`"""

from pathlib import Path
from typing import Annotated

import typer

from mustalah_services.cli.app import command_group
from mustalah_services.cli.output import write
from mustalah_services.cli.remote import RemoteCorpus

vocabulary = command_group(
    "vocabulary", "Import and export the house tags of a corpus on a running stack.", "import tags.csv --corpus news"
)


@vocabulary.command("import", epilog="Example: mustalah vocabulary import tags.csv --corpus news")
def import_vocabulary(
    remote: RemoteCorpus,
    file: Annotated[Path, typer.Argument(help="A table with id, label and aliases, or SKOS as RDF/XML or Turtle.")],
) -> None:
    """Replace the corpus's vocabulary. Documents from now on carry its tags."""
    from mustalah.vocabulary.importing import read_vocabulary

    entries = read_vocabulary(file)
    remote.client.set_vocabulary(remote.corpus, entries)
    write(f"The corpus {remote.corpus} has {len(entries):,} tags.\n")


@vocabulary.command(epilog="Example: mustalah vocabulary export --model my-model > tags.csv")
def export(
    remote: RemoteCorpus,
    model: Annotated[Path | None, typer.Option(help="Export that of this model folder. Needs no server.")] = None,
) -> None:
    """Print a vocabulary as CSV, to edit and import again."""
    if model is None:
        write(remote.client.export(remote.corpus, "vocabulary", "csv"))
        return
    from mustalah.tags.model import TagModel
    from mustalah.vocabulary.importing import vocabulary_csv

    write("".join(vocabulary_csv(TagModel.load(model).entries)))


@vocabulary.command(epilog="Example: mustalah vocabulary remove --corpus news")
def remove(remote: RemoteCorpus) -> None:
    """Remove the imported vocabulary. That of the corpus's model, if any, applies again."""
    remote.client.delete_vocabulary(remote.corpus)
