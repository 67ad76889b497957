"""`mustalah export` and `mustalah sync`"""

import logging
import sys
from collections.abc import Iterable
from contextlib import closing
from enum import StrEnum
from math import inf
from pathlib import Path
from typing import Annotated

import typer

from mustalah.corpus.questions import ExportQuestion
from mustalah.errors import InputError
from mustalah_services.cli.app import AsJson, Model, Tagger, TaggerName, app, command_group
from mustalah_services.cli.asking import QuestionInput
from mustalah_services.cli.output import chosen_format, output_file, write_list
from mustalah_services.cli.remote import RemoteCorpus

sync = command_group(
    "sync", "Keep a search index in step with a corpus.", "opensearch http://localhost:9200 --corpus news"
)


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    PARQUET = "parquet"


@app.command(epilog="Example: mustalah export --corpus news --format parquet --out news.parquet")
def export(
    question: ExportQuestion,
    about: QuestionInput,
    output_format: Annotated[
        ExportFormat | None,
        typer.Option("--format", case_sensitive=False, help="Default: jsonl, unless --out ends in .parquet."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="The file to write. Default: standard output.")
    ] = None,
) -> None:
    """Write the documents with their results. `submit` reads the file back."""
    as_parquet = chosen_format(output_format, out, ExportFormat, "jsonl") == "parquet"
    if as_parquet:
        from mustalah.readers.parquet import require_arrow

        require_arrow()
        if out is None and sys.stdout.isatty():
            raise InputError("Parquet is no text: name a file with --out")

    def write(lines: Iterable[bytes]) -> None:
        with output_file(out) as file:
            if as_parquet:
                from mustalah.arrow import write_parquet

                write_parquet(lines, file)
            else:
                file.writelines(lines)

    if corpus := about.remote_corpus():
        write(about.remote.client.export_documents(corpus, about.with_watchlist_id(corpus, question)))
        return
    from mustalah.corpus.api import explore

    with (
        about.analysis.read(about.paths or []) as documents,
        explore(documents, **about.analysis.for_library()) as local,
    ):
        write(local.export(question))


@sync.command(epilog="Example: mustalah sync opensearch https://localhost:9200 --corpus news --ca-cert ca.pem --follow")
def opensearch(
    address: Annotated[str, typer.Argument(metavar="URL", help="OpenSearch or Elasticsearch.")],
    remote: RemoteCorpus,
    index: Annotated[str | None, typer.Option(help="Default: the corpus's name.")] = None,
    follow: Annotated[bool, typer.Option("--follow", help="Keep running, and wait through any outage.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Send everything, as after restoring the index.")] = False,
    ca_cert: Annotated[Path | None, typer.Option(help="The certificate of a private authority to trust.")] = None,
    client_cert: Annotated[Path | None, typer.Option(help="A PEM file with a client certificate and its key.")] = None,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
) -> None:
    """Copy what has changed in a corpus since the last run. Documents that expire stay in the index.

    Credentials are read from MUSTALAH_OPENSEARCH_USER and MUSTALAH_OPENSEARCH_PASSWORD, or MUSTALAH_OPENSEARCH_API_KEY.
    """
    from mustalah.tagging import load_tagger
    from mustalah_services.client import Client
    from mustalah_services.sync.connection import EngineConnection
    from mustalah_services.sync.index import SearchIndex
    from mustalah_services.sync.syncing import IndexSync

    logging.basicConfig(format="mustalah: warning: %(message)s")
    patience = inf if follow else 120
    with (
        closing(EngineConnection(address, ca_cert, client_cert)) as engine,
        Client(remote.url, patience=patience) as client,
    ):
        target = SearchIndex(engine, index or remote.corpus.lower(), remote.corpus)
        run = IndexSync(client, target, load_tagger(tagger, model), patience, again)
        run.catch_up()
        target.refresh()
        counts = f"{run.sent:,} documents sent, {run.deleted:,} deleted, {run.merged:,} stories merged"
        typer.echo(f"{target.url} is in step: {counts}", err=True)
        if follow:
            run.follow()
    if run.missed:
        raise typer.Exit(1)


@sync.command("list", epilog="Example: mustalah sync list --corpus news")
def list_syncs(remote: RemoteCorpus, as_json: AsJson = False) -> None:
    """The indexes of a corpus, and how many changes wait for each."""
    write_list(
        remote.client.syncs(remote.corpus),
        lambda one: {
            "waiting": one.waiting,
            "missed": one.missed,
            "seen": f"{one.seen:%Y-%m-%d %H:%M %Z}",
            "index": one.name,
        },
        "No index is kept in step with this corpus.",
        as_json,
    )


@sync.command(epilog="Example: mustalah sync remove http://localhost:9200/news --corpus news")
def remove(index: Annotated[str, typer.Argument(help="As `sync list` names it.")], remote: RemoteCorpus) -> None:
    """Forget an index, so that documents no longer wait for it before they expire. The index stays."""
    remote.client.remove_sync(remote.corpus, index)
