"""Asking a question of files or of a stack's corpus, and printing the answer."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields
from enum import StrEnum
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from msgspec import Struct, structs

from mustalah.answers import (
    CorpusKeyphrase,
    CountedEntity,
    DocumentWithResult,
    EntityProfile,
    Facets,
    ItemList,
    Line,
    Point,
    Story,
    StoryArticle,
    StoryProfile,
    Term,
    Trend,
)
from mustalah.corpus.questions import Answer, Question
from mustalah.errors import InputError
from mustalah.glossary.shapes import GlossaryEntry, Suggestion, TermProfile
from mustalah.termbase.shapes import DescribedTerm
from mustalah_services.cli.app import Jobs, Model, ReadingOptions, Tagger, TaggerName, read_list
from mustalah_services.cli.output import output_file, write_lines, write_list
from mustalah_services.cli.overwriting import TermsFile
from mustalah_services.cli.remote import Remote

if TYPE_CHECKING:
    from mustalah.terminology.stop_lists import StopList

_BARS = "▁▂▃▄▅▆▇█"


AnswerFormat = StrEnum("AnswerFormat", ("table", "jsonl", "csv", "xlsx"))
TermFormat = StrEnum("TermFormat", ("table", "jsonl", "csv", "xlsx", "tbx"))
AnswerOutputFormat = Annotated[AnswerFormat, typer.Option("--format", case_sensitive=False)]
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

    def with_watchlist_id(self, corpus: str, question: Question[Answer]) -> Question[Answer]:
        """The command line also takes a watchlist's name."""
        name = question.watchlist
        return structs.replace(question, watchlist=self.remote.client.watchlist(corpus, name).id) if name else question

    @contextmanager
    def answering(
        self,
        question: Question[Answer],
        default_corpus: str | None = None,
        against: Sequence[str] = (),
        glossary: Sequence[GlossaryEntry] = (),
        beside: Sequence[Path] = (),
    ) -> Iterator[Answer]:
        """The answer. After the block, the command exits with 1 if any document could not be read.

        `glossary` applies to files. `beside` are the command's other files, which may lie in the documents' folder.
        """
        if corpus := self.remote_corpus(default_corpus):
            if len(against) > 1:
                self.context.fail("With --corpus, --against names one other corpus.")
            question = self.with_watchlist_id(corpus, question)
            yield self.remote.client.ask(corpus, structs.replace(question, against=against[0]) if against else question)
            return
        from mustalah.corpus.api import ask

        with ExitStack() as readings:
            documents = readings.enter_context(self.analysis.read(self.paths or [], beside=beside))
            others = readings.enter_context(self.analysis.read(list(map(Path, against)))) if against else None
            yield ask(documents, question, against=others, glossary=glossary, **self.analysis.for_library())


def write_answer(question: Question[Any], answer: Any, output_format: str, out: TermsFile | None = None) -> None:
    """An item that has no entry in the tables below shows its plain fields."""
    from mustalah.readers.dates import time_zone

    kind, zone = question.item_type() or question.answer_type(), time_zone(question.tz)
    if output_format == "xlsx" and not out and sys.stdout.isatty():
        raise InputError("xlsx is no text: send it to a file, with > results.xlsx")
    if output_format == "jsonl" and not out:
        write_lines(answer if question.item_type() else [answer])
        return
    if kind is Facets:
        counts = (("topic", answer.topics), ("source", answer.sources))
        kind, answer = _Facet, [_Facet(name, count, value) for name, own in counts for value, count in own.items()]
    if kind is EntityProfile:
        times = {point.time.isoformat(): point.documents for point in answer.timeline if point.documents}
        others = {other.text: other.documents for other in answer.appears_with}
        groups = {"entity": {answer.text: answer.documents}, "source": answer.sources, "time": times, "with": others}
        kind, answer = _Facet, [_Facet(name, n, value) for name, own in groups.items() for value, n in own.items()]
    if kind is TermProfile:
        cells = _plain_cells(answer) | {
            "equivalents": _cell([f"{tag}={one}" for tag, own in answer.equivalents.items() for one in own])
        }
        kind, answer = _Field, [_Field(name, str(value)) for name, value in cells.items() if value]
    if kind is StoryProfile:
        kind, answer = StoryArticle, answer.articles
    if output_format == "table":
        for item in answer if kind in (DocumentWithResult, StoryArticle) else ():
            item.time = item.time.astimezone(zone)
        for item in answer if kind is Story else ():
            item.first = item.first.astimezone(zone)
        write_list(answer, _TABLE_ROWS.get(kind, _plain_cells), "Nothing was found.")
        if isinstance(answer, ItemList) and answer.total > len(answer):
            print(f"{len(answer):,} of {answer.total:,}. Ask for more with --top.", file=sys.stderr)
    else:
        from mustalah.corpus.exports import write_export

        write_export(content := BytesIO(), kind, answer, output_format, zone)
        if out:
            decided = [one.text for one in answer if kind is DescribedTerm and one.status != "undecided"]
            out.write(content.getvalue(), decided)
            return
        with output_file(None) as file:
            file.write(content.getvalue())


class _Facet(Struct):
    filter: str
    documents: int
    value: str


class _Field(Struct):
    field: str
    value: str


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
    DescribedTerm: lambda one: {
        "frequency": one.frequency,
        "equivalents": "; ".join(text for texts in one.equivalents.values() for text in texts),
        "term": ": ".join(filter(None, (one.text, one.definition))),
    },
    CountedEntity: lambda one: {
        "documents": one.documents,
        **({} if one.change is None else {"change": f"{one.change:+}"}),
        "frequency": one.frequency,
        "type": one.type,
        "name": one.text,
    },
    CorpusKeyphrase: lambda one: {
        "score": one.score,
        "key in": one.key_documents,
        "documents": one.documents,
        "frequency": one.frequency,
        "term": one.text,
    },
    Trend: lambda one: {
        "score": one.score,
        "documents": one.documents,
        "originals": one.originals,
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
        "time": f"{one.time:%Y-%m-%d %H:%M %Z}",
        "id": one.id,
        "topic": one.topic,
        "text": " | ".join(filter(None, (one.title, one.snippet if one.matches or not one.title else "")))
        + (f" (and {one.reprints:,} reprint{'s' * (one.reprints > 1)})" if one.reprints else ""),
    },
    Story: lambda one: {
        "documents": one.size,
        "reprints": one.reprints,
        "sources": len(one.sources),
        "first": f"{one.first:%Y-%m-%d %H:%M %Z}",
        "id": one.id,
        "title": one.title,
    },
    StoryArticle: lambda one: {
        "time": f"{one.time:%Y-%m-%d %H:%M %Z}",
        "id": one.id,
        "reprint of": one.reprint_of or "",
        "source": one.source,
        "title": one.title,
    },
}
