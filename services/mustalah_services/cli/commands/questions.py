"""A command for each question about a corpus, made from its struct."""

from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec import NODEFAULT
from msgspec.structs import replace

from mustalah.answers import Term
from mustalah.corpus.questions import (
    QUESTIONS,
    DocumentsQuestion,
    Question,
    TermbaseQuestion,
    TermsQuestion,
    parameters_of,
)
from mustalah.errors import InputError
from mustalah_services.cli.app import AsJson, CommandGroup, app
from mustalah_services.cli.asking import (
    AnswerFormat,
    AnswerOutputFormat,
    QuestionInput,
    TermFormat,
    TermOutputFormat,
    write_answer,
)
from mustalah_services.cli.output import OutFile, PrintFormat, chosen_format, write_results
from mustalah_services.cli.overwriting import Overwrite, TermsFile
from mustalah_services.cli.progress import print_warning


@app.command(epilog="Example: mustalah terms articles.jsonl --topic economy --top 50 --format csv > terms.csv")
def terms(
    question: TermsQuestion,
    about: QuestionInput,
    against: Annotated[
        list[str] | None, typer.Option(help="For keyness to compare with: files, or, with --corpus, another corpus.")
    ] = None,
    reviewed: Annotated[
        list[Path] | None, typer.Option(help="A reviewed sheet or a termbase, whose decided terms are left out.")
    ] = None,
    no_glossed: Annotated[
        bool, typer.Option("--no-glossed", help="Don't add the rarer glossed or defined terms to a sheet.")
    ] = False,
    output_format: Annotated[
        TermFormat | None, typer.Option("--format", case_sensitive=False, help="Default: as --out ends, or table.")
    ] = None,
    out: OutFile = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """The terms of all the documents together, best first. xlsx is a sheet to review, with contexts and equivalents."""
    if about.analysis.stop_list and not question.use_stop_list:
        raise typer.BadParameter("give --stop-list or --no-stop-list, not both")
    if reviewed and about.corpus:
        raise typer.BadParameter("--reviewed goes with PATH...: for a corpus, use `glossary import` and --undecided")
    chosen = chosen_format("jsonl" if as_json else output_format, out, TermFormat, "table")
    question = replace(question, undecided=question.undecided or bool(reviewed)).for_format(chosen)
    if no_glossed and isinstance(question, TermbaseQuestion):
        question = replace(question, glossed=False)
    glossary, beside = [], [*(reviewed or ()), *filter(None, [out])]
    if reviewed:
        from mustalah.glossary.importing import read_entries, with_extracted_terms

        if out and out.exists() and any(path.exists() and out.samefile(path) for path in reviewed):
            raise InputError(f"{out} is being read: give --out another name")
        glossary = with_extracted_terms(read_entries(reviewed, print_warning))
    file = TermsFile(out, [f"terms of {about.corpus}"] if about.corpus else [], overwrite) if out else None
    with about.answering(question, against=against or (), glossary=glossary, beside=beside) as answer:
        write_answer(question, answer, chosen, file)


@app.command(epilog="Example: mustalah search '\"القطاع الخاص\" NOT topic:sport' --corpus news")
def search(
    query: Annotated[str | None, typer.Argument(help="A query, as for a watchlist.")] = None,
    watchlist: Annotated[str | None, typer.Option(help="The name or id of a watchlist, in place of a query.")] = None,
    *,
    question: DocumentsQuestion,
    about: QuestionInput,
    follow: Annotated[bool, typer.Option("--follow", help="Print results as matches arrive, from now on.")] = False,
    output_format: AnswerOutputFormat = AnswerFormat.table,
    as_json: AsJson = False,
) -> None:
    """The documents that match a query, the latest first. Without files, those of a running stack."""
    corpus, chosen = about.remote_corpus("default"), "jsonl" if as_json else output_format.value
    if query and watchlist:
        raise InputError("give either a query or --watchlist")
    if not follow:
        with about.answering(replace(question, query=query, watchlist=watchlist), corpus) as answer:
            write_answer(question, answer, chosen)
        return
    if (
        not corpus
        or chosen == "xlsx"
        or question != DocumentsQuestion(limit=question.limit, boilerplate=question.boilerplate)
    ):
        raise InputError(
            "--follow starts now, on a stack, so it takes no files, xlsx, --since, --until or other filter"
        )
    watchlist = watchlist and about.remote.client.watchlist(corpus, watchlist).id
    events = about.remote.client.events(corpus, query=query, watchlist=watchlist, boilerplate=question.boilerplate)
    write_results(([event.result] for event in events), PrintFormat(chosen))


def add_question_command(
    kind: type[Question[Any]], group: CommandGroup = app, words: str = "", default_corpus: str | None = None
) -> None:
    """Add the command `mustalah WORDS`, which is named after the question unless they are given."""

    def ask(
        question: Question[Any], about: QuestionInput, output_format: str = "table", as_json: AsJson = False
    ) -> None:
        with about.answering(question, default_corpus) as answer:
            write_answer(question, answer, "jsonl" if as_json else output_format)

    ask.__annotations__ |= {
        "question": kind,
        "output_format": TermOutputFormat if issubclass(kind.item_type() or object, Term) else AnswerOutputFormat,
    }
    words = words or kind.name()
    required = "".join(
        f' "{one.meta.examples[0]}"' for one in parameters_of(kind) if one.default is NODEFAULT and one.meta.examples
    )
    example = f"Example: mustalah {words}{required} --corpus news --topic economy"
    group.command(words.split()[-1], help=kind.__doc__, epilog=example)(ask)


for _kind in QUESTIONS:
    if _kind.name() not in ("terms", "documents", "suggestions", "brief"):  # These have commands of their own.
        add_question_command(_kind)
