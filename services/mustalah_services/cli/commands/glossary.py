"""`mustalah glossary`"""

import json
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from mustalah.answers import Line, Term
from mustalah.errors import InputError
from mustalah.glossary.shapes import Action, GlossaryEntry, Suggestion
from mustalah_services.cli.app import app
from mustalah_services.cli.commands.terms import Sort, Top, Topic
from mustalah_services.cli.output import write, write_table
from mustalah_services.cli.remote import Corpus, Url
from mustalah_services.cli.remote_corpus import remote_corpus

glossary = typer.Typer(no_args_is_help=True)
app.add_typer(
    glossary,
    name="glossary",
    help="Approve, reject and merge the terms of a corpus on a running stack.",
    epilog="Example: mustalah glossary merge ترمب --into ترامب --corpus news",
)


class Status(StrEnum):
    APPROVED = "approved"
    REJECTED = "rejected"
    UNDECIDED = "undecided"


class Export(StrEnum):
    TBX = "tbx"
    CSV = "csv"
    SYNONYMS = "synonyms"


Terms = Annotated[list[str] | None, typer.Argument(metavar="TERM...", help="Terms in any written form. Quote phrases.")]
File = Annotated[Path | None, typer.Option("--file", help="A file with a term on each line, or - for standard input.")]
Into = Annotated[str, typer.Option("--into", help="The preferred spelling.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]


@glossary.command("terms", epilog="Example: mustalah glossary terms --corpus law --against news")
def list_terms(
    top: Top = 100,
    measure: Annotated[str | None, typer.Option(help="Default: termhood, or keyness with --against.")] = None,
    against: Annotated[str | None, typer.Option(help="Another corpus for keyness to compare with.")] = None,
    topic: Topic = None,
    single_words: Annotated[bool, typer.Option("--single-words", help="Rank single words too.")] = False,
    corpus: Corpus = "default",
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Print the corpus's terms as the glossary has them, each with its status."""
    options: dict[str, Any] = {"top": top, "against": against, "topic": topic, "single_words": single_words}
    with remote_corpus(url, corpus) as (client, path):
        found = list(client.pages(f"{path}/terms", Term, measure=measure or (against and "keyness"), **options))
        statuses = {entry.key: entry.status for entry in client.pages(f"{path}/glossary", GlossaryEntry)}
    if as_json:
        write(msgspec.json.Encoder().encode_lines(found))
    else:
        rows = [
            (one.score, one.frequency, one.documents, statuses.get(one.key, "undecided"), one.text) for one in found
        ]
        write_table(("score", "frequency", "documents", "status", "term"), rows)


@glossary.command(epilog='Example: mustalah glossary concordance "القطاع الخاص" --sort before --corpus news')
def concordance(
    term: Annotated[str, typer.Argument(help="Any written form of a term.")],
    top: Top = 50,
    sort: Annotated[Sort, typer.Option(help="The latest first, or by the words before or after.")] = Sort.TIME,
    corpus: Corpus = "default",
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Print a term's occurrences in the corpus, in all its merged spellings."""
    with remote_corpus(url, corpus) as (client, path):
        found = list(islice(client.pages(f"{path}/concordance", Line, term=term, sort=sort, limit=min(top, 500)), top))
    if as_json:
        write(msgspec.json.Encoder().encode_lines(found))
    else:
        write_table(("id", "context"), [(line.id, f"{line.before}«{line.match}»{line.after}") for line in found])


@glossary.command(epilog='Example: mustalah glossary approve "القطاع الخاص" "البنك المركزي"')
def approve(
    terms: Terms = None,
    file: File = None,
    definition: Annotated[str | None, typer.Option(help="What the term means.")] = None,
    corpus: Corpus = "default",
    url: Url = None,
) -> None:
    """Approve terms, so that they are exported."""
    _decide(url, corpus, "approve", terms, file, definition=definition)


@glossary.command(epilog='Example: mustalah glossary reject "العام الماضي"')
def reject(terms: Terms = None, file: File = None, corpus: Corpus = "default", url: Url = None) -> None:
    """Leave terms out of the corpus's terms, keyphrases and trends."""
    _decide(url, corpus, "reject", terms, file)


@glossary.command(epilog='Example: mustalah glossary reset "العام الماضي"')
def reset(terms: Terms = None, file: File = None, corpus: Corpus = "default", url: Url = None) -> None:
    """Undo `approve` or `reject`."""
    _decide(url, corpus, "reset", terms, file)


@glossary.command(epilog="Example: mustalah glossary merge جوجل قوقل --into غوغل")
def merge(into: Into, terms: Terms = None, corpus: Corpus = "default", url: Url = None) -> None:
    """Count other spellings as the preferred one."""
    _decide(url, corpus, "merge", terms, into=into)


@glossary.command(epilog="Example: mustalah glossary split جوجل")
def split(terms: Terms = None, corpus: Corpus = "default", url: Url = None) -> None:
    """Undo `merge`: for an alias, or for all that were merged into a preferred spelling."""
    _decide(url, corpus, "split", terms)


@glossary.command(epilog="Example: mustalah glossary dismiss أيسلندا --into أيرلندا")
def dismiss(into: Into, terms: Terms = None, corpus: Corpus = "default", url: Url = None) -> None:
    """Decline a suggested merge, so that it is not suggested again."""
    _decide(url, corpus, "dismiss", terms, into=into)


@glossary.command(epilog="Example: mustalah glossary suggest --top 20 --corpus news")
def suggest(
    top: Annotated[int, typer.Option(min=1, max=1000, help="How many to list.")] = 50,
    corpus: Corpus = "default",
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Print likely spellings of one name, the likeliest first."""
    with remote_corpus(url, corpus) as (client, path):
        found = list(client.pages(f"{path}/glossary/suggestions", Suggestion, top=top))
    if as_json:
        write(msgspec.json.Encoder().encode_lines(found))
    elif found:
        rows = [(one.score, one.documents, one.into_documents, one.term, one.into) for one in found]
        write_table(("score", "documents", "against", "term", "into"), rows)
    else:
        typer.echo("No two spellings look like one name.", err=True)


@glossary.command("list", epilog="Example: mustalah glossary list --status rejected")
def list_entries(
    status: Annotated[Status | None, typer.Option(case_sensitive=False, help="Default: any.")] = None,
    corpus: Corpus = "default",
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Print the terms that have been approved, rejected or merged."""
    with remote_corpus(url, corpus) as (client, path):
        found = list(client.pages(f"{path}/glossary", GlossaryEntry, status=status))
    if as_json:
        write(msgspec.json.Encoder().encode_lines(found))
    elif found:
        _print_entries(found)
    else:
        typer.echo("There are no such terms. Add one with `mustalah glossary approve`.", err=True)


@glossary.command(epilog="Example: mustalah glossary export --format synonyms > synonyms.txt")
def export(
    output_format: Annotated[Export, typer.Option("--format", case_sensitive=False)] = Export.TBX,
    corpus: Corpus = "default",
    url: Url = None,
) -> None:
    """Print the approved terms as TBX or CSV, or the merged spellings as synonyms for Solr and Elasticsearch."""
    with remote_corpus(url, corpus) as (client, path):
        write(client.request("GET", f"{path}/glossary", params={"format": output_format}).content)


def _decide(
    url: str | None, corpus: str, action: Action, terms: list[str] | None, file: Path | None = None, **more: str | None
) -> None:
    from mustalah.readers import open_file, read_lines
    from mustalah_services.protocol.shapes import Page

    texts = list(terms or ())
    if file:
        with open_file(file) as opened:
            texts += [line for _, line in read_lines(opened, str(file)) if line]
    if not texts:
        raise InputError(f"name the terms to {action}")
    with remote_corpus(url, corpus) as (client, path):
        body = json.dumps({"action": action, "terms": texts, **more})
        _print_entries(client.call("POST", f"{path}/glossary", Page[GlossaryEntry], content=body).items)


def _print_entries(entries: list[GlossaryEntry]) -> None:
    write_table(("status", "term", "aliases"), [(one.status, one.text, "، ".join(one.aliases)) for one in entries])
