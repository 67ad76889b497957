"""`mustalah glossary`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from msgspec.structs import replace

from mustalah.corpus.questions import ConcordanceQuestion, SuggestionsQuestion, TermsQuestion
from mustalah.errors import InputError, MustalahError
from mustalah.glossary.shapes import Action, Decision, GlossaryEntry
from mustalah_services.cli.app import AsJson, command_group, read_list
from mustalah_services.cli.commands.questions import add_question_command
from mustalah_services.cli.output import write_lines, write_list, write_table
from mustalah_services.cli.remote import RemoteCorpus

if TYPE_CHECKING:
    from mustalah_services.client.corpora import DecidedEntries

glossary = command_group(
    "glossary",
    "Approve, reject and merge the terms of a corpus, and import and export termbases.",
    "merge ترمب --into ترامب --corpus news",
)
add_question_command(ConcordanceQuestion, glossary, "glossary concordance", "default")
add_question_command(SuggestionsQuestion, glossary, "glossary suggest", "default")


class Status(StrEnum):
    APPROVED = "approved"
    REJECTED = "rejected"
    UNDECIDED = "undecided"


Terms = Annotated[list[str] | None, typer.Argument(metavar="TERM...", help="Terms in any written form. Quote phrases.")]
File = Annotated[Path | None, typer.Option("--file", help="A file with a term on each line, or - for standard input.")]
Definition = Annotated[str | None, typer.Option(help="What the term means.")]
Into = Annotated[str, typer.Option("--into", help="The preferred spelling.")]


@glossary.command("terms", epilog="Example: mustalah glossary terms --corpus law --against news")
def list_terms(
    remote: RemoteCorpus,
    question: TermsQuestion,
    measure: Annotated[str | None, typer.Option(help="Default: termhood, or keyness with --against.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the corpus's terms as the glossary has them, each with its status."""
    if measure or question.against:
        question = replace(question, measure=measure or "keyness")
    found = remote.client.ask(remote.corpus, question)
    if as_json:
        return write_lines(found)
    statuses = {entry.key: entry.status for entry in remote.client.glossary(remote.corpus)}
    rows = [(one.score, one.frequency, one.documents, statuses.get(one.key, "undecided"), one.text) for one in found]
    return write_table(("score", "frequency", "documents", "status", "term"), rows)


@glossary.command(epilog='Example: mustalah glossary approve "القطاع الخاص" "البنك المركزي"')
def approve(remote: RemoteCorpus, terms: Terms = None, file: File = None, definition: Definition = None) -> None:
    """Approve terms, so that they are exported."""
    _decide(remote, "approve", terms, file, definition=definition)


@glossary.command(epilog='Example: mustalah glossary describe "القطاع الخاص" --equivalent "en=private sector"')
def describe(
    remote: RemoteCorpus,
    term: Annotated[str, typer.Argument(help="A term in any written form.")],
    definition: Definition = None,
    equivalent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LANGUAGE=TERM", help="Repeat it for each. Other languages stay. fr= removes French, and '' all."
        ),
    ] = None,
    context: Annotated[str | None, typer.Option(help="A sentence that uses the term.")] = None,
    source: Annotated[str | None, typer.Option(help="Where the context is from.")] = None,
    subject: Annotated[str | None, typer.Option(help="The subject field.")] = None,
    note: Annotated[str | None, typer.Option(help="Anything else.")] = None,
) -> None:
    """Write about a term. Each option that is given replaces what was there."""
    equivalents: dict[str, list[str]] = {}
    for given in filter(None, equivalent or ()):
        language, equals, text = given.partition("=")
        if not equals:
            raise InputError(f"--equivalent starts with a language, as in en={given[:40]}")
        equivalents.setdefault(language, []).append(text)
    texts = {"definition": definition, "context": context, "source": source, "subject": subject, "note": note}
    _decide(remote, "describe", [term], None, equivalents=equivalents if equivalent else None, **texts)


@glossary.command(epilog='Example: mustalah glossary restore "العام الماضي"')
def restore(remote: RemoteCorpus, terms: Terms = None, file: File = None) -> None:
    """Show rejected terms again, approved if they were before."""
    _decide(remote, "restore", terms, file)


@glossary.command(epilog="Example: mustalah glossary undo 3f9c2a71d04be865")
def undo(remote: RemoteCorpus, change: Annotated[str, typer.Argument(help="As printed after the change.")]) -> None:
    """Take back one change exactly, unless one of its entries has changed since."""
    write_change(remote, remote.client.undo(remote.corpus, change))


@glossary.command(epilog='Example: mustalah glossary reject "العام الماضي"')
def reject(remote: RemoteCorpus, terms: Terms = None, file: File = None) -> None:
    """Leave terms out of the corpus's terms, keyphrases and trends."""
    _decide(remote, "reject", terms, file)


@glossary.command(epilog='Example: mustalah glossary reset "العام الماضي"')
def reset(remote: RemoteCorpus, terms: Terms = None, file: File = None) -> None:
    """Make terms undecided."""
    _decide(remote, "reset", terms, file)


@glossary.command(epilog="Example: mustalah glossary merge جوجل قوقل --into غوغل")
def merge(remote: RemoteCorpus, into: Into, terms: Terms = None) -> None:
    """Count other spellings as the preferred one."""
    try:
        _decide(remote, "merge", terms, into=into, cautious=sys.stdin.isatty())
    except MustalahError as error:
        if not error.code.startswith("merge_into_"):
            raise
        typer.confirm(f"{error}. Merge anyway?", abort=True, err=True)
        _decide(remote, "merge", terms, into=into)


@glossary.command(epilog="Example: mustalah glossary split جوجل")
def split(remote: RemoteCorpus, terms: Terms = None) -> None:
    """Undo `merge`: for an alias, or for all that were merged into a preferred spelling."""
    _decide(remote, "split", terms)


@glossary.command(epilog="Example: mustalah glossary dismiss أيسلندا --into أيرلندا")
def dismiss(remote: RemoteCorpus, into: Into, terms: Terms = None) -> None:
    """Decline a suggested merge, so that it is not suggested again."""
    _decide(remote, "dismiss", terms, into=into)


@glossary.command("list", epilog="Example: mustalah glossary list --status rejected")
def list_entries(
    remote: RemoteCorpus,
    status: Annotated[Status | None, typer.Option(case_sensitive=False, help="Default: any.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the terms that have been approved, rejected or merged."""
    found = remote.client.glossary(remote.corpus, status.value if status else None)
    write_list(found, _row, "There are no such terms. Add one with `mustalah glossary approve`.", as_json)


def _decide(
    remote: RemoteCorpus, action: Action, terms: list[str] | None, file: Path | None = None, **more: Any
) -> None:
    if not (texts := [*(terms or ()), *filter(None, read_list(file))]):
        raise InputError(f"name the terms to {action}")
    write_change(remote, remote.client.decide(remote.corpus, Decision(action, texts, **more)))


def write_change(remote: RemoteCorpus, entries: "DecidedEntries") -> None:
    write_list(entries, _row, "No entry is concerned.")
    undoing = f"To undo this: mustalah glossary undo {entries.change} --corpus {remote.corpus}"
    print(undoing if entries.change else "Nothing changed.", file=sys.stderr)


def _row(entry: GlossaryEntry) -> dict[str, str]:
    return {"status": entry.status, "term": entry.text, "aliases": "، ".join(entry.aliases)}
