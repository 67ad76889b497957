"""`mustalah train entities` and `mustalah evaluate entities`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mustalah.errors import InputError
from mustalah_services.cli.app import LabelledReadingOptions, Model, NameList, Out, Tagger, TaggerName, evaluate, train
from mustalah_services.cli.output import write, write_table

if TYPE_CHECKING:
    from mustalah.training.entities.labels import Example

_DATA_HELP = "Documents with `names` or `entities`, or CoNLL files named .conll or .bio."


@train.command("entities", epilog="Example: mustalah train entities labelled.jsonl --out my-model")
def train_entities(
    out: Out,
    data: Annotated[list[Path] | None, typer.Argument(metavar="[DATA...]", help=_DATA_HELP)] = None,
    names: NameList = None,
    untagged: Annotated[
        list[Path] | None, typer.Option(help="An archive. With it, nothing of the bundled model is used. Repeatable.")
    ] = None,
    labels: Annotated[
        list[Path] | None, typer.Option(help="JSON Lines: the `id` and `names` of some untagged documents. Repeatable.")
    ] = None,
    tagger: Tagger = TaggerName.FAST,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Learn names from your labels, or put your list of names in a model folder."""
    from mustalah.entities.listed import checked_names
    from mustalah.entities.model import EntityModel, save_names
    from mustalah.training.entities import training
    from mustalah.training.entities.labels import labelled_by
    from mustalah.training.keyphrases.training import base_analyzer

    if not (data or labels or names) or (labels and not untagged):
        raise InputError("give labelled documents, --labels with --untagged, or a list of --names")
    listed = checked_names(names) if names else None
    if data or labels:
        sources, chosen = [_examples(path, reading) for path in data or ()], base_analyzer(out, tagger).tagger
        if untagged:
            with reading.read(untagged) as files:
                archive = list(files)
            sources += [labelled_by(path, archive) for path in labels or ()]
            model = training.train_from_scratch(sources, archive, chosen, lambda step: print(step, file=sys.stderr))
        else:
            model = training.train_further(sources, chosen, EntityModel.load(None))
        model.save(out)
    if listed is not None:
        save_names(out, listed)
    write(f"Use it with --model {out}\n")


@evaluate.command("entities", epilog="Example: mustalah evaluate entities held-out.jsonl --model my-model")
def evaluate_entities(
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help=_DATA_HELP)],
    names: NameList = None,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Measure names, their types and their grouping against labels."""
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.training.entities import evaluation

    examples = [example for path in data for example in _examples(path, reading)]
    scores = evaluation.evaluate_entities(Analyzer(model, tagger, names=names), examples)
    write_table(evaluation.NameScore._fields, scores)


def _examples(path: Path, reading: LabelledReadingOptions) -> "list[Example]":
    from mustalah.training.entities.labels import CONLL_SUFFIXES, examples_of, read_conll

    if CONLL_SUFFIXES.intersection(map(str.lower, path.suffixes)):
        return list(read_conll(path))
    with reading.read([path]) as documents:
        return examples_of(documents, str(path))
