"""Asking a question of files or of a stack's corpus, and printing the answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from msgspec import structs

from mustalah.answers import DocumentWithResult, Facets, Line, Point, Term, Trend
from mustalah.corpus.questions import Answer, Question
from mustalah.glossary.shapes import Suggestion
from mustalah_services.cli.app import Jobs, Model, ReadingOptions, Tagger, TaggerName, read_list
from mustalah_services.cli.output import write, write_csv, write_lines, write_list, write_table
from mustalah_services.cli.remote import Remote

if TYPE_CHECKING:
    from mustalah.terminology.stop_lists import StopList

_BARS = "▁▂▃▄▅▆▇█"


class TermFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"
    TBX = "tbx"


TermOutputFormat = Annotated[TermFormat, typer.Option("--format", case_sensitive=False)]


@dataclass(kw_only=True)
class LocalCorpusOptions(ReadingOptions):
    """How to make a corpus of files, without a server."""

    stop_list: Annotated[
        Path | None,
        typer.Option(help="A file with an entry on each line: ! marks an exemption, and [topic] a section."),
    ] = None
    keep: Annotated[Path | None, typer.Option(help="A file of fixed phrases to count, whatever their grammar.")] = None
    jobs: Jobs = None
    tagger: Tagger = TaggerName.FAST
    model: Model = None

    def for_library(self) -> dict[str, Any]:
        """The arguments of `explore` and `ask`."""
        from mustalah.analysis.analyzer import Analyzer

        analyzer, keep = Analyzer(self.model, self.tagger), read_list(self.keep)
        return {"analyzer": analyzer, "jobs": self.jobs, "stop_list": self._read_stop_list(), "keep": keep}

    def _read_stop_list(self) -> "StopList | None":
        from mustalah.readers import open_file
        from mustalah.terminology.stop_lists import StopList

        if self.stop_list is None:
            return None
        with open_file(self.stop_list) as file:
            return StopList.read(file, str(self.stop_list))


@dataclass(kw_only=True)
class QuestionInput:
    """What a question is about: files, or a corpus on a stack."""

    context: typer.Context
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", help="Files or folders, or - for standard input.")
    ] = None
    corpus: Annotated[str | None, typer.Option(help="A corpus on a running stack, in place of files.")] = None
    remote: Remote
    analysis: LocalCorpusOptions

    def remote_corpus(self, default: str | None = None) -> str | None:
        """The corpus to ask, or None for the files. Refuses the options that would have no effect."""
        corpus = self.corpus or (None if self.paths else default)
        if bool(self.paths) == bool(corpus):
            self.context.fail("Give either PATH... or --corpus NAME.")
        for option in fields(LocalCorpusOptions) if corpus else fields(Remote):
            if (source := self.context.get_parameter_source(option.name)) and source.name == "COMMANDLINE":
                flag = "--" + option.name.replace("_", "-")
                self.context.fail(f"{flag} goes with {'PATH..., not a corpus on a stack' if corpus else '--corpus'}.")
        return corpus

    @contextmanager
    def answering(
        self, question: Question[Answer], default_corpus: str | None = None, against: Sequence[str] = ()
    ) -> Iterator[Answer]:
        """The answer. After the block, the command exits with 1 if any document could not be read."""
        if corpus := self.remote_corpus(default_corpus):
            if len(against) > 1:
                self.context.fail("With --corpus, --against names one other corpus.")
            yield self.remote.client.ask(corpus, structs.replace(question, against=against[0]) if against else question)
            return
        from mustalah.corpus.api import ask

        with ExitStack() as readings:
            documents = readings.enter_context(self.analysis.read(self.paths or []))
            others = readings.enter_context(self.analysis.read(list(map(Path, against)))) if against else None
            yield ask(documents, question, against=others, **self.analysis.for_library())


def write_answer(question: Question[Any], answer: Any, output_format: str) -> None:
    """An item that has no entry in the tables below shows its plain fields."""
    kind = question.item_type() or question.answer_type()
    if output_format == "jsonl":
        write_lines(answer if question.item_type() else [answer])
    elif kind is Facets:
        rows = [
            (name, count, value) for name in ("topic", "source") for value, count in getattr(answer, f"{name}s").items()
        ]
        (write_csv if output_format == "csv" else write_table)(("filter", "documents", "value"), rows)
    elif output_format == "table":
        write_list(answer, _TABLE_ROWS.get(kind, _plain_cells), "Nothing was found.")
    elif kind is Term:
        from mustalah.terminology.exports import EXPORTS

        write(EXPORTS[output_format][0](answer))
    else:
        header = _CSV_COLUMNS.get(kind, kind.__struct_fields__)
        write_csv(header, ([_cell(getattr(item, name)) for name in header] for item in answer))


def _cell(value: object) -> object:
    return "؛ ".join(map(str, value)) if isinstance(value, list) else value


def _plain_cells(item: Any) -> dict[str, object]:
    return {name: _cell(value) for name, value in structs.asdict(item).items()}


def _sparkline(series: list[Point]) -> str:
    highest = max(point.documents for point in series) or 1
    return "".join(_BARS[(len(_BARS) - 1) * point.documents // highest] for point in series)


_TABLE_ROWS: dict[type, Callable[[Any], dict[str, object]]] = {
    Term: lambda one: {
        "score": one.score,
        "frequency": one.frequency,
        "documents": one.documents,
        "kind": one.kind,
        "term": one.text,
    },
    Trend: lambda one: {
        "score": one.score,
        "documents": one.documents,
        "expected": one.expected,
        "series": _sparkline(one.series),
        "term": one.text,
    },
    Line: lambda one: {"id": one.id, "context": f"{one.before}«{one.match}»{one.after}"},
    Suggestion: lambda one: {
        "score": one.score,
        "documents": one.documents,
        "against": one.into_documents,
        "term": one.term,
        "into": one.into,
    },
    DocumentWithResult: lambda one: {
        "time (UTC)": f"{one.time:%Y-%m-%d %H:%M}",
        "id": one.id,
        "topic": one.topic,
        "title": one.title or one.text[:80],
    },
}
_CSV_COLUMNS = {
    Trend: ("text", "key", "score", "frequency", "documents", "expected", "related"),
    DocumentWithResult: ("id", "time", "topic", "source", "url", "title", "text"),
}
