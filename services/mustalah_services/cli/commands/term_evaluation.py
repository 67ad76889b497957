"""`mustalah evaluate terms`"""

from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from mustalah.answers import Measure
from mustalah.corpus.questions import TermsQuestion
from mustalah_services.cli.app import OutputFormat, evaluate, read_list
from mustalah_services.cli.asking import LocalCorpusOptions
from mustalah_services.cli.output import PrintFormat, write_csv, write_lines, write_table


@evaluate.command("terms", epilog="Example: mustalah evaluate terms articles.jsonl --reference glossary.txt")
def evaluate_terms(
    paths: Annotated[list[Path], typer.Argument(metavar="DATA...", help="The documents to draw terms from.")],
    reference: Annotated[list[Path], typer.Option(help="A file with a right term on each line, or a folder of them.")],
    measure: Annotated[list[str] | None, typer.Option(help="A measure to score. Default: every one.")] = None,
    by_topic: Annotated[bool, typer.Option("--by-topic", help="Score each topic's terms, and their mean.")] = False,
    topic: Annotated[str | None, typer.Option(help="Score only this topic's terms.")] = None,
    output_format: OutputFormat = PrintFormat.TABLE,
    *,
    analysis: LocalCorpusOptions,
) -> None:
    """Precision of the top 25, 50, 100 and 200 terms against a list, by measure, with and without the stop list."""
    from mustalah.corpus.api import explore
    from mustalah.training.term_evaluation import CUTOFFS, Reference, score_terms

    measures: list[Any] = [name.lower() for name in measure or get_args(Measure)]
    for name in measures:
        TermsQuestion(measure=name)  # Refuses a wrong one before the documents are read.
    files = [file for path in reference for file in (sorted(path.glob("[!.]*")) if path.is_dir() else [path])]
    listed = Reference(line for file in files for line in read_list(file))
    with (
        analysis.read(paths, folder_topics=True) as documents,
        explore(documents, detail="topics" if topic or by_topic else "counts", **analysis.for_library()) as corpus,
    ):
        topics = sorted(corpus.facets().topics) if by_topic and not topic else [topic]
        scores = score_terms(corpus, listed, measures, topics)
        header = ("measure", "stop list", "topic", *(f"P@{cutoff}" for cutoff in CUTOFFS))
        rows = [(s.measure, "yes" if s.stop_list else "no", s.topic, *s.precision.values()) for s in scores]
        if output_format is PrintFormat.JSONL:
            write_lines(scores)
        else:
            (write_csv if output_format is PrintFormat.CSV else write_table)(header, rows)
