"""`mustalah train stories` and `mustalah evaluate stories`"""

from pathlib import Path
from typing import Annotated

import typer

from mustalah_services.cli.app import LabelledReadingOptions, Model, Out, Tagger, TaggerName, evaluate, read_list, train
from mustalah_services.cli.output import write, write_table

_Labelled = Annotated[
    list[Path], typer.Argument(metavar="DATA...", help="Every article of some days, each with its `story`.")
]


@train.command("stories", epilog="Example: mustalah train stories days.jsonl --out my-model")
def train_stories(
    data: _Labelled,
    out: Out,
    reprints: Annotated[
        Path | None, typer.Option(help="JSON Lines: two `documents`, and whether they are a `reprint`.")
    ] = None,
    tagger: Tagger = TaggerName.FAST,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Learn where your newsroom draws the line between stories."""
    from mustalah.training.keyphrases.training import base_analyzer
    from mustalah.training.stories import training
    from mustalah.training.stories.evaluation import labelled_spans
    from mustalah.training.stories.reprints import read_pairs, with_reprints

    analyzer, pairs = base_analyzer(out, tagger), read_pairs(read_list(reprints), str(reprints))
    with reading.read(data) as documents:
        model = training.train_stories(list(labelled_spans(documents, analyzer)))
        (with_reprints(model, pairs, analyzer) if reprints else model).save(out)
        write(f"Use it with --model {out}\n")


@evaluate.command("stories", epilog="Example: mustalah evaluate stories held-out.jsonl --model my-model")
def evaluate_stories(
    data: _Labelled, tagger: Tagger = TaggerName.FAST, model: Model = None, *, reading: LabelledReadingOptions
) -> None:
    """Measure the stories that are found against labels."""
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.stories.model import story_model
    from mustalah.training.stories import evaluation

    with reading.read(data) as documents:
        spans = evaluation.labelled_spans(documents, Analyzer(model, tagger))
        write_table(evaluation.StoryScore._fields, [evaluation.evaluate_stories(story_model(model), spans)])
