"""`mustalah train body`"""

from pathlib import Path
from typing import Annotated

import typer

from mustalah.errors import InputError
from mustalah_services.cli.app import Out, Paths, ReadingOptions, Tagger, TaggerName, read_list, train
from mustalah_services.cli.output import write


@train.command("body", epilog="Example: mustalah train body archive.jsonl --labels labels.jsonl --out my-model")
def train_body(
    paths: Paths,
    labels: Annotated[Path, typer.Option(help="JSON Lines: each document's `id` and `boilerplate` spans.")],
    out: Out,
    examples: Annotated[Path | None, typer.Option(help="Written boilerplate. Default: the bundled examples.")] = None,
    tagger: Tagger = TaggerName.FAST,
    *,
    reading: ReadingOptions,
) -> None:
    """Learn to tell datelines, bylines, teasers and footers from the article."""
    import msgspec

    from mustalah.model_files import BUNDLED
    from mustalah.training.body import training
    from mustalah.training.keyphrases.training import base_analyzer

    try:
        spans = msgspec.json.Decoder(training.BodyLabels).decode_lines("\n".join(read_list(labels)))
    except msgspec.DecodeError as error:
        raise InputError(f"{labels}: {error}") from None
    lines = read_list(examples or BUNDLED / "body-examples.txt")
    with reading.read(paths) as documents:
        training.train_body(documents, spans, lines, base_analyzer(out, tagger).tagger).save(out)
        write(f"Use it with --model {out}\n")
