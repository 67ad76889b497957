"""`mustalah train terms` and `mustalah evaluate terms`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer
from msgspec import Struct
from msgspec.structs import astuple

from mustalah.answers import Measure
from mustalah.corpus.questions import TermsQuestion
from mustalah.errors import InputError
from mustalah_services.cli.app import (
    LabelledReadingOptions,
    Out,
    OutputFormat,
    Tagger,
    TaggerName,
    evaluate,
    read_list,
    train,
)
from mustalah_services.cli.asking import LocalCorpusOptions
from mustalah_services.cli.output import PrintFormat, write, write_csv, write_lines, write_table

if TYPE_CHECKING:
    from mustalah.text.documents import Document
    from mustalah_services.cli.progress import ProgressReader

Data = Annotated[list[Path], typer.Argument(metavar="DATA...", help="The documents to draw terms from.")]
_JUDGEMENTS = "A table or JSON Lines with each phrase's `text` and `label`: T term, N name, F free or X fragment."


@train.command("terms", epilog="Example: mustalah train terms contracts/ --judgements judged.csv --out my-model")
def train_terms(
    paths: Data,
    judgements: Annotated[list[Path], typer.Option(help=_JUDGEMENTS)],
    out: Out,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Take nothing from the bundled model.")] = False,
    tagger: Tagger = TaggerName.FAST,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Learn which phrases are terms and names, from judgements of those that `mustalah terms` lists."""
    from mustalah.terminology.model import term_model
    from mustalah.training.keyphrases.training import base_analyzer
    from mustalah.training.terms import training
    from mustalah.training.terms.judgements import read_judgements

    judged, base = read_judgements(judgements), None if from_scratch else term_model(None)
    with (reader := reading.read(paths)):
        model, used = training.train_terms(_by_name(paths, reader), judged, base_analyzer(out, tagger), base)
        model.save(out)
        write(f"Learnt from {used:,} of {len(judged):,} judged phrases. Use it with --model {out}\n")


@evaluate.command("terms", epilog="Example: mustalah evaluate terms articles.jsonl --reference glossary.txt")
def evaluate_terms(
    paths: Data,
    reference: Annotated[
        list[Path] | None, typer.Option(help="A file with a right term on each line, or a folder of them.")
    ] = None,
    judgements: Annotated[list[Path] | None, typer.Option(help=_JUDGEMENTS)] = None,
    measure: Annotated[list[str] | None, typer.Option(help="A measure to score. Default: every one.")] = None,
    by_topic: Annotated[bool, typer.Option("--by-topic", help="Score each topic's terms, and their mean.")] = False,
    topic: Annotated[str | None, typer.Option(help="Score only this topic's terms.")] = None,
    output_format: OutputFormat = PrintFormat.TABLE,
    *,
    analysis: LocalCorpusOptions,
) -> None:
    """Score each measure: its top 25 to 200 terms against a list, or its order of judged phrases."""
    from mustalah.corpus.api import explore
    from mustalah.training.terms.evaluation import CUTOFFS, JudgedScore, Reference, score_judged, score_terms
    from mustalah.training.terms.judgements import by_origin, read_judgements

    measures: list[Any] = [name.lower() for name in measure or get_args(Measure)]
    for name in measures:
        TermsQuestion(measure=name)  # Refuses a wrong one before the documents are read.
    if bool(reference) == bool(judgements):
        raise InputError("give either --reference or --judgements")
    if judgements:
        if topic or by_topic:
            raise InputError("--topic and --by-topic go with --reference: judgements name their own topic")
        judged, scores = read_judgements(judgements), []
        with (reader := analysis.read(paths, folder_topics=True)):
            for selected, group in by_origin(judged, _by_name(paths, reader)):
                with explore(selected, detail="counts", **analysis.for_library()) as corpus:
                    scores += [score_judged(corpus, group, name) for name in measures]
            _write(scores, JudgedScore.__struct_fields__, [*map(astuple, scores)], output_format)
        return
    files = [file for path in reference or () for file in (sorted(path.glob("[!.]*")) if path.is_dir() else [path])]
    listed = Reference(line for file in files for line in read_list(file))
    with (
        analysis.read(paths, folder_topics=True) as documents,
        explore(documents, detail="topics" if topic or by_topic else "counts", **analysis.for_library()) as corpus,
    ):
        topics = sorted(corpus.facets().topics) if by_topic and not topic else [topic]
        found = score_terms(corpus, listed, measures, topics)
        header = ("measure", "stop list", "topic", *(f"P@{cutoff}" for cutoff in CUTOFFS))
        rows = [(s.measure, "yes" if s.stop_list else "no", s.topic, *s.precision.values()) for s in found]
        _write(found, header, rows, output_format)


def _by_name(paths: Sequence[Path], reader: "ProgressReader") -> dict[str, list["Document"]]:
    """The documents under each path's name, less its extensions, which is how judgements name a corpus."""
    corpora: dict[str, list[Document]] = {}
    for path, documents in zip(paths, reader.by_path(), strict=True):
        corpora.setdefault(path.name.partition(".")[0], []).extend(documents)
    return corpora


def _write(scores: Sequence[Struct], header: Sequence[str], rows: Sequence[Any], output_format: PrintFormat) -> None:
    if output_format is PrintFormat.JSONL:
        write_lines(scores)
    else:
        (write_csv if output_format is PrintFormat.CSV else write_table)(header, rows)
