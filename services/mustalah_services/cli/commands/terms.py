"""`mustalah terms`, `trends`, `concordance` and `evaluate terms`"""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import msgspec
import typer

from mustalah.answers import MAX_TOP, Measure, Point
from mustalah.spreadsheet import csv_lines
from mustalah_services.cli.app import Jobs, Model, Paths, Tagger, TaggerName, TextField, app, evaluate
from mustalah_services.cli.output import Format, write, write_table
from mustalah_services.cli.progress import Reading

if TYPE_CHECKING:
    from mustalah.terminology.stop_lists import StopList

_BARS = "▁▂▃▄▅▆▇█"


class TermFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"
    TBX = "tbx"


class Sort(StrEnum):
    TIME = "time"
    BEFORE = "before"
    AFTER = "after"


Top = Annotated[int, typer.Option(min=1, max=MAX_TOP, help="How many to list.")]
Topic = Annotated[str | None, typer.Option(help="Only the documents with this topic: as given, or else predicted.")]
Source = Annotated[str | None, typer.Option(help="Only the documents from this source.")]
Since = Annotated[str | None, typer.Option(help="Only the documents from this date or time on.")]
Until = Annotated[str | None, typer.Option(help="Only the documents up to this date or time, inclusive.")]
StopListFile = Annotated[
    Path | None,
    typer.Option("--stop-list", help="A file with an entry on each line: ! marks an exemption, and [topic] a section."),
]
Output = Annotated[Format, typer.Option("--format", case_sensitive=False)]


@app.command(epilog="Example: mustalah terms articles.jsonl --topic economy --top 50 --format csv > terms.csv")
def terms(
    paths: Paths,
    top: Top = 100,
    measure: Annotated[str, typer.Option(help=f"One of {', '.join(get_args(Measure))}.")] = "termhood",
    topic: Topic = None,
    source: Source = None,
    since: Since = None,
    until: Until = None,
    output_format: Annotated[TermFormat, typer.Option("--format", case_sensitive=False)] = TermFormat.TABLE,
    single_words: Annotated[bool, typer.Option("--single-words", help="Rank single words too.")] = False,
    min_frequency: Annotated[int, typer.Option(min=1, help="Leave out rarer terms.")] = 1,
    stop_list: StopListFile = None,
    no_stop_list: Annotated[bool, typer.Option("--no-stop-list", help="Apply no stop list at all.")] = False,
    keep: Annotated[Path | None, typer.Option(help="A file of fixed phrases to count, whatever their grammar.")] = None,
    against: Annotated[list[Path] | None, typer.Option(help="Documents for keyness to compare with.")] = None,
    jobs: Jobs = None,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
    text_field: TextField = None,
) -> None:
    """Print the terms of all the documents together. Needs no server."""
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.corpus import api
    from mustalah.terminology.exports import EXPORTS

    if stop_list and no_stop_list:
        raise typer.BadParameter("give --stop-list or --no-stop-list, not both")
    with ExitStack() as readings:
        found = api.terms(
            readings.enter_context(Reading(paths, text_field)),
            top,
            measure=measure.lower(),
            single_words=single_words,
            min_frequency=min_frequency,
            stop_list=False if no_stop_list else _stop_list(stop_list),
            keep=_lines(keep) if keep else (),
            against=readings.enter_context(Reading(against, text_field)) if against else None,
            analyzer=Analyzer(model, tagger),
            jobs=jobs,
            topic=topic,
            source=source,
            since=since,
            until=until,
        )
        if output_format is TermFormat.TABLE:
            rows = [(term.score, term.frequency, term.documents, term.text) for term in found]
            write_table(("score", "frequency", "documents", "term"), rows)
        else:
            write(EXPORTS[output_format][0](found))


@app.command(epilog="Example: mustalah trends articles.jsonl --window 7d --until 2026-11-18")
def trends(
    paths: Paths,
    top: Top = 20,
    window: Annotated[str, typer.Option(help="Such as 30m, 24h, 7d or 2w.")] = "24h",
    until: Annotated[str | None, typer.Option(help="Where the window ends. Default: the latest document.")] = None,
    topic: Topic = None,
    source: Source = None,
    output_format: Output = Format.TABLE,
    stop_list: StopListFile = None,
    jobs: Jobs = None,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
    text_field: TextField = None,
) -> None:
    """Print the terms and names that rise in a window, against the time before it. Needs no server."""
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.corpus import api

    with Reading(paths, text_field) as documents:
        found = api.trends(
            documents, top, window=window, until=until, topic=topic, source=source, stop_list=_stop_list(stop_list),
            analyzer=Analyzer(model, tagger), jobs=jobs,
        )  # fmt: skip
        if output_format is Format.JSONL:
            write(msgspec.json.Encoder().encode_lines(found))
        elif output_format is Format.CSV:
            cells = [
                (t.text, t.key, t.score, t.frequency, t.documents, t.expected, "؛ ".join(t.related)) for t in found
            ]
            write("".join(csv_lines(("text", "key", "score", "frequency", "documents", "expected", "related"), cells)))
        else:
            rows = [(t.score, t.documents, t.expected, _sparkline(t.series), t.text) for t in found]
            write_table(("score", "documents", "expected", "series", "term"), rows)


@app.command(epilog='Example: mustalah concordance "القطاع الخاص" articles.jsonl --sort after')
def concordance(
    term: Annotated[str, typer.Argument(help="Any written form of a term.")],
    paths: Paths,
    top: Top = 50,
    sort: Annotated[Sort, typer.Option(help="The latest first, or by the words before or after.")] = Sort.TIME,
    topic: Topic = None,
    source: Source = None,
    since: Since = None,
    until: Until = None,
    output_format: Output = Format.TABLE,
    jobs: Jobs = None,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
    text_field: TextField = None,
) -> None:
    """Print a term's occurrences in context. Needs no server."""
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.answers import Line
    from mustalah.corpus.api import Detail, explore
    from mustalah.store.selection import select

    detail: Detail = "topics" if select(topic, source, since, until).topic else "counts"
    with (
        Reading(paths, text_field) as documents,
        explore(documents, Analyzer(model, tagger), jobs=jobs, detail=detail) as corpus,
    ):
        lines = corpus.concordance(
            term, sort=sort.value, limit=top, topic=topic, source=source, since=since, until=until
        )
        if output_format is Format.JSONL:
            write(msgspec.json.Encoder().encode_lines(lines))
        elif output_format is Format.CSV:
            write("".join(csv_lines(Line.__struct_fields__, map(msgspec.structs.astuple, lines))))
        else:
            write_table(("id", "context"), [(line.id, f"{line.before}«{line.match}»{line.after}") for line in lines])


@evaluate.command("terms", epilog="Example: mustalah evaluate terms articles.jsonl --reference glossary.txt")
def evaluate_terms(
    paths: Annotated[list[Path], typer.Argument(metavar="DATA...", help="The documents to draw terms from.")],
    reference: Annotated[list[Path], typer.Option(help="A file with a right term on each line, or a folder of them.")],
    measure: Annotated[list[str] | None, typer.Option(help="A measure to score. Default: every one.")] = None,
    by_topic: Annotated[bool, typer.Option("--by-topic", help="Score each topic's terms, and their mean.")] = False,
    topic: Topic = None,
    stop_list: StopListFile = None,
    output_format: Output = Format.TABLE,
    jobs: Jobs = None,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
    text_field: TextField = None,
) -> None:
    """Precision of the top 25, 50, 100 and 200 terms against a list, by measure, with and without the stop list."""
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.corpus.api import Detail, explore
    from mustalah.terminology.measures import check_measure
    from mustalah.training.term_evaluation import CUTOFFS, Reference, score_terms

    measures = [name.lower() for name in measure or get_args(Measure)]
    for name in measures:
        check_measure(name, single_words=False)
    files = [file for path in reference for file in (sorted(path.glob("[!.]*")) if path.is_dir() else [path])]
    listed = Reference(line for file in files for line in _lines(file))
    detail: Detail = "topics" if topic or by_topic else "counts"
    with (
        Reading(paths, text_field) as documents,
        explore(
            documents, Analyzer(model, tagger), jobs=jobs, stop_list=_stop_list(stop_list), detail=detail
        ) as corpus,
    ):
        topics = sorted(corpus.facets().topics) if by_topic and not topic else [topic]
        scores = score_terms(corpus, listed, measures, topics)
        header = ("measure", "stop list", "topic", *(f"P@{cutoff}" for cutoff in CUTOFFS))
        rows = [(s.measure, "yes" if s.stop_list else "no", s.topic, *s.precision.values()) for s in scores]
        if output_format is Format.JSONL:
            write(msgspec.json.Encoder().encode_lines(scores))
        elif output_format is Format.CSV:
            write("".join(csv_lines(header, rows)))
        else:
            write_table(header, rows)


def _stop_list(path: Path | None) -> "StopList | None":
    from mustalah.readers import open_file
    from mustalah.terminology.stop_lists import StopList

    if path is None:
        return None
    with open_file(path) as file:
        return StopList.read(file, str(path))


def _lines(path: Path) -> list[str]:
    from mustalah.readers import open_file, read_lines

    with open_file(path) as file:
        return [line for _, line in read_lines(file, str(path))]


def _sparkline(series: list[Point]) -> str:
    highest = max(point.documents for point in series) or 1
    return "".join(_BARS[(len(_BARS) - 1) * point.documents // highest] for point in series)
