"""The command groups that commands register with, and the options that several share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
train = typer.Typer(no_args_is_help=True)
evaluate = typer.Typer(no_args_is_help=True)
app.add_typer(
    train,
    name="train",
    help="Train a part of the model on your own data.",
    epilog="Example: mustalah train keyphrases archive.jsonl --out my-model",
)
app.add_typer(
    evaluate,
    name="evaluate",
    help="Score a model against labelled data.",
    epilog="Example: mustalah evaluate keyphrases held-out.jsonl --model my-model",
)


class TaggerName(StrEnum):
    FAST = "fast"
    STANZA = "stanza"


Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders, or - for standard input.")]
Model = Annotated[
    Path | None,
    typer.Option(
        "--model", envvar="MUSTALAH_MODEL", help="A folder from `mustalah train`. Default: the bundled model."
    ),
]
Tagger = Annotated[TaggerName, typer.Option("--tagger", envvar="MUSTALAH_TAGGER", case_sensitive=False)]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, help="Cores to use. Default: all, if the input is large.")]
TextField = Annotated[
    str | None, typer.Option("--text-field", help="The column that holds the text, if its name is unusual.")
]
Out = Annotated[Path, typer.Option("--out", file_okay=False, help="The model folder to write to.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("mustalah", version("mustalah"))
        raise typer.Exit


@app.callback(epilog="Example: mustalah extract article.txt")
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Keyphrases, terms and topics from Arabic text."""
