"""`mustalah watchlists` and `mustalah search`"""

import json
import os
from enum import StrEnum
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from mustalah.errors import InputError, NotFoundError
from mustalah.watchlists.shapes import Watchlist
from mustalah_services.cli.app import app
from mustalah_services.cli.output import Format, printable, write, write_results, write_table
from mustalah_services.cli.remote import Corpus, Url
from mustalah_services.cli.remote_corpus import remote_corpus

if TYPE_CHECKING:
    from mustalah_services.client import Client

watchlists = typer.Typer(no_args_is_help=True)
app.add_typer(
    watchlists,
    name="watchlists",
    help="Keep saved queries, with their webhooks and Atom feeds, on a running stack.",
    epilog="Example: mustalah watchlists add oil 'النفط OR أوبك' --corpus news",
)


_SECRET_VARIABLE = "MUSTALAH_WEBHOOK_SECRET"


class Occasion(StrEnum):
    MATCH = "match"
    TREND = "trend"


Name = Annotated[str, typer.Argument(help="The watchlist's name or id.")]
Hook = Annotated[str | None, typer.Option("--webhook", help="A URL to call.")]
On = Annotated[list[Occasion] | None, typer.Option("--on", help="When to call it. Default: on both.")]
Secret = Annotated[
    str | None,
    typer.Option("--secret", envvar=_SECRET_VARIABLE, help="What to sign with. Default: one is made."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]


@watchlists.command(
    epilog="Example: mustalah watchlists add oil 'النفط NOT topic:sport' --webhook https://cms.example/in"
)
def add(
    name: Annotated[str, typer.Argument(help="A name that no other watchlist of the corpus has.")],
    query: Annotated[str, typer.Argument(help='Terms, "phrases", topic: and source:, with AND, OR, NOT and ( ).')],
    webhook: Hook = None,
    on: On = None,
    secret: Secret = None,
    corpus: Corpus = "default",
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Save a query, and print its feed's address and its webhook's secret."""
    with remote_corpus(url, corpus) as (client, path):
        body = {"name": name, "query": query, "webhook": _webhook(webhook, on, secret)}
        _report(client, client.call("POST", f"{path}/watchlists", Watchlist, content=json.dumps(body)), as_json)


@watchlists.command(epilog="Example: mustalah watchlists change oil --query 'النفط OR الغاز'")
def change(
    name: Name,
    query: Annotated[str | None, typer.Option(help="A new query.")] = None,
    rename: Annotated[str | None, typer.Option(help="A new name.")] = None,
    webhook: Hook = None,
    on: On = None,
    secret: Secret = None,
    no_webhook: Annotated[bool, typer.Option("--no-webhook", help="Remove the webhook.")] = False,
    renew_feed: Annotated[bool, typer.Option("--renew-feed", help="Close the feed's address, for a new one.")] = False,
    corpus: Corpus = "default",
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Change what is given, and keep the rest."""
    if webhook and no_webhook:
        raise InputError("give --webhook or --no-webhook, not both")
    with remote_corpus(url, corpus) as (client, path):
        old = _find(client, path, name)
        kept = [Occasion(one) for one in old.webhook.on] if old.webhook and webhook else None
        given = {"name": rename, "query": query, "webhook": _webhook(webhook, on or kept, secret)}
        body = {key: value for key, value in given.items() if value is not None} | {"renew_feed": renew_feed}
        content = json.dumps(body | ({"webhook": None} if no_webhook else {}))
        _report(client, client.call("PATCH", f"{path}/watchlists/{old.id}", Watchlist, content=content), as_json)


@watchlists.command("list", epilog="Example: mustalah watchlists list --corpus news")
def list_watchlists(corpus: Corpus = "default", url: Url = None, as_json: AsJson = False) -> None:
    """Print each watchlist, and how its webhook fares."""
    with remote_corpus(url, corpus) as (client, path):
        found = list(client.pages(f"{path}/watchlists", Watchlist))
    if as_json:
        write(msgspec.json.Encoder().encode_lines(found))
    elif found:
        write_table(("id", "webhook", "name", "query"), [(one.id, _health(one), one.name, one.query) for one in found])
    else:
        typer.echo("There are no watchlists. Save one with `mustalah watchlists add`.", err=True)


@watchlists.command(epilog="Example: mustalah watchlists show oil")
def show(name: Name, corpus: Corpus = "default", url: Url = None, as_json: AsJson = False) -> None:
    """Print one watchlist, with its feed's address."""
    with remote_corpus(url, corpus) as (client, path):
        _report(client, _find(client, path, name), as_json)


@watchlists.command(epilog="Example: mustalah watchlists remove oil")
def remove(name: Name, corpus: Corpus = "default", url: Url = None) -> None:
    """Remove a watchlist, with its feed and whatever waits for its webhook."""
    with remote_corpus(url, corpus) as (client, path):
        found = _find(client, path, name)
        client.request("DELETE", f"{path}/watchlists/{found.id}")
    write(f"Removed {found.id} ({printable(found.name)}).\n")


@app.command(epilog="Example: mustalah search '\"القطاع الخاص\" NOT topic:sport' --corpus news")
def search(
    query: Annotated[str | None, typer.Argument(help="A query, as for a watchlist.")] = None,
    watchlist: Annotated[str | None, typer.Option(help="The name or id of a watchlist, in place of a query.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many to list.")] = 50,
    since: Annotated[str | None, typer.Option(help="Only the documents from this date or time on.")] = None,
    until: Annotated[str | None, typer.Option(help="Only the documents up to this date or time, inclusive.")] = None,
    follow: Annotated[bool, typer.Option("--follow", help="Print results as matches arrive, from now on.")] = False,
    corpus: Corpus = "default",
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Print the documents of a running stack that match a query, the latest first."""
    from mustalah.answers import DocumentWithResult

    if bool(query) == bool(watchlist):
        raise InputError("give either a query or --watchlist")
    if follow and (since or until):
        raise InputError("--follow starts now, so it takes neither --since nor --until")
    with remote_corpus(url, corpus) as (client, path):
        id = _find(client, path, watchlist).id if watchlist else None
        if follow:
            events = client.events(corpus, query=query, watchlist=id)
            return write_results(([event.result] for event in events), Format.JSONL if as_json else Format.TABLE)
        params: dict[str, Any] = {"q": query, "watchlist": id, "since": since, "until": until, "limit": min(top, 500)}
        found = list(islice(client.pages(f"{path}/documents", DocumentWithResult, **params), top))
    if as_json:
        return write(msgspec.json.Encoder().encode_lines(found))
    if not found:
        return typer.echo("No document matches.", err=True)
    rows = [(f"{one.time:%Y-%m-%d %H:%M}", one.id, one.topic, one.title or one.text[:80]) for one in found]
    return write_table(("time (UTC)", "id", "topic", "title"), rows)


def _find(client: "Client", path: str, name: str) -> Watchlist:
    for watchlist in client.pages(f"{path}/watchlists", Watchlist):
        if " ".join(name.split()) in (watchlist.id, watchlist.name):
            return watchlist
    raise NotFoundError(f"there is no watchlist {name!r}: see `mustalah watchlists list`")


def _webhook(url: str | None, on: list[Occasion] | None, secret: str | None) -> dict[str, object] | None:
    if url is None and (on or secret not in (None, os.environ.get(_SECRET_VARIABLE))):
        raise InputError("--on and --secret need --webhook")
    return None if url is None else {"url": url, "secret": secret, "on": sorted(set(on or Occasion))}


def _health(watchlist: Watchlist) -> str:
    if (hook := watchlist.webhook) is None:
        return "none"
    counts = f"{hook.host}: {hook.delivered:,} delivered, {hook.pending:,} pending"
    return counts + f", {hook.dropped:,} dropped" * bool(hook.dropped) + f"; {hook.last_error}" * bool(hook.last_error)


def _report(client: "Client", watchlist: Watchlist, as_json: bool) -> None:
    if as_json:
        write(msgspec.json.encode(watchlist) + b"\n")
    else:
        lines = {"id": watchlist.id, "name": watchlist.name, "query": watchlist.query}
        lines |= {"feed": client.url + watchlist.feed, "webhook": _health(watchlist)}
        lines |= {"secret": f"{watchlist.secret} (shown only now)"} if watchlist.secret else {}
        write("".join(f"{label:<8} {printable(text)}\n" for label, text in lines.items()))
    if watchlist.unseen:
        typer.echo(printable(f"No document has these yet: {'، '.join(watchlist.unseen)}"), err=True)
