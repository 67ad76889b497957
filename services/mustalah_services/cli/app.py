"""The command groups that commands register with, and the options that several share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from mustalah_services.cli.option_groups import expand_groups
from mustalah_services.cli.output import PrintFormat
from mustalah_services.cli.progress import ProgressReader

Function = TypeVar("Function", bound=Callable[..., Any])


class CommandGroup(typer.Typer):
    """Commands that may take groups of options."""

    def command(self, name: str | None = None, **options: Any) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            typer.Typer.command(self, name, **options)(expand_groups(function))
            return function

        return register


app = CommandGroup(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def command_group(name: str, description: str, example: str) -> CommandGroup:
    group = CommandGroup(no_args_is_help=True)
    app.add_typer(group, name=name, help=description, epilog=f"Example: mustalah {name} {example}")
    return group


train = command_group("train", "Train a part of the model on your own data.", "keyphrases archive.jsonl --out my-model")
evaluate = command_group(
    "evaluate", "Score a model against labelled data.", "keyphrases held-out.jsonl --model my-model"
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
NameList = Annotated[
    Path | None, typer.Option("--names", help="Names always to recognise: a table with `name`, `type` and `aliases`.")
]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, help="Cores to use. Default: all, if the input is large.")]
Out = Annotated[Path, typer.Option("--out", file_okay=False, help="The model folder to write to.")]
OutputFormat = Annotated[PrintFormat, typer.Option("--format", case_sensitive=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]


@dataclass
class LabelledReadingOptions:
    """How `train` and `evaluate` read documents. The names of subfolders are labels."""

    text_field: Annotated[str | None, typer.Option(help="The text's column, if its name is unusual.")] = None
    field: Annotated[
        list[str] | None, typer.Option(metavar="NAME=PATH", help="Where a field is, such as published=meta.date.")
    ] = None

    def read(self, paths: Sequence[Path], **options: Any) -> ProgressReader:
        from mustalah.readers import parse_fields

        return ProgressReader(
            paths, self.text_field, fields=parse_fields(self.field or []), **{"folder_topics": True} | options
        )


@dataclass
class ReadingOptions(LabelledReadingOptions):
    """How the other commands read documents."""

    folder_topics: Annotated[
        bool, typer.Option("--folder-topics", help="Label each document with the name of its subfolder.")
    ] = False

    def read(self, paths: Sequence[Path], **options: Any) -> ProgressReader:
        return super().read(paths, **{"folder_topics": self.folder_topics} | options)


def read_list(path: Path | None) -> list[str]:
    """The lines of a file that an option names, if it names one."""
    from mustalah.readers import open_file, read_lines

    if path is None:
        return []
    with open_file(path) as file:
        return [line for _, line in read_lines(file, str(path))]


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
