"""`mustalah extract`"""

from pathlib import Path
from typing import Annotated

import typer

from mustalah_services.cli.app import (
    Jobs,
    Model,
    NameList,
    OutputFormat,
    Paths,
    ReadingOptions,
    Tagger,
    TaggerName,
    app,
    read_list,
)
from mustalah_services.cli.output import PrintFormat, write, write_results


@app.command(epilog="Example: mustalah extract articles.jsonl --top 5 --format jsonl")
def extract(
    paths: Paths,
    top: Annotated[int, typer.Option(min=1, help="Keyphrases, and tags, per document.")] = 10,
    min_score: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, help="Leave out phrases and tags less likely than this.", show_default="only filler"
        ),
    ] = None,
    output_format: OutputFormat = PrintFormat.TABLE,
    explain: Annotated[bool, typer.Option("--explain", help="Show what raised or lowered each score.")] = False,
    keep: Annotated[Path | None, typer.Option(help="A file of phrases to keep whole, one on each line.")] = None,
    never: Annotated[Path | None, typer.Option(help="A file of phrases never to return.")] = None,
    vocabulary: Annotated[Path | None, typer.Option(help="House tags to assign: a CSV or SKOS file.")] = None,
    names: NameList = None,
    jobs: Jobs = None,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
    *,
    reading: ReadingOptions,
) -> None:
    """Print each document's keyphrases, topic, names and any house tags. Needs no server."""
    from mustalah.analysis.analyzer import AnalysisOptions, Analyzer
    from mustalah.analysis.first_run import compiling_ahead
    from mustalah.keyphrases.phrase_lists import PhraseLists
    from mustalah.parallel import available_cores

    analyzer = Analyzer(model, tagger, vocabulary=vocabulary, names=names)
    phrases = PhraseLists(read_list(keep), read_list(never))
    files = reading.read(paths)
    with files, compiling_ahead((jobs or available_cores()) - 1):
        options: AnalysisOptions = {"top": top, "min_score": min_score, "phrases": phrases, "explain": explain}
        if output_format is PrintFormat.JSONL:
            for lines in analyzer.analyze_to_json(files.with_failures(), jobs=jobs, **options):
                write(lines)
        else:
            write_results(analyzer.analyze_in_batches(files.with_failures(), jobs=jobs, **options), output_format)
