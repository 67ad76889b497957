"""`mustalah watchlists`"""

import os
from enum import StrEnum
from typing import Annotated

import typer
from msgspec import UNSET

from mustalah.errors import InputError
from mustalah.watchlists.shapes import NewWatchlist, Watchlist, WatchlistChange, Webhook
from mustalah_services.cli.app import AsJson, command_group
from mustalah_services.cli.output import printable, write, write_lines, write_list
from mustalah_services.cli.remote import RemoteCorpus

watchlists = command_group(
    "watchlists",
    "Keep saved queries, with their webhooks and Atom feeds, on a running stack.",
    "add oil 'النفط OR أوبك' --corpus news",
)

_SECRET_VARIABLE = "MUSTALAH_WEBHOOK_SECRET"
_BOILERPLATE = "Match datelines, bylines and footers too."

_ONCE = "Announce only the first match of each story, by webhook and in the feed."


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


@watchlists.command(
    epilog="Example: mustalah watchlists add oil 'النفط NOT topic:sport' --webhook https://cms.example/in"
)
def add(
    remote: RemoteCorpus,
    name: Annotated[str, typer.Argument(help="A name that no other watchlist of the corpus has.")],
    query: Annotated[str, typer.Argument(help='Words, "phrases" and fields, with AND, OR, NOT, NEAR/5 and ( ).')],
    webhook: Hook = None,
    on: On = None,
    secret: Secret = None,
    boilerplate: Annotated[bool, typer.Option("--boilerplate", help=_BOILERPLATE)] = False,
    once_per_story: Annotated[bool, typer.Option("--once-per-story", help=_ONCE)] = False,
    as_json: AsJson = False,
) -> None:
    """Save a query, and print its feed's address and its webhook's secret."""
    new = NewWatchlist(name, query, _webhook(webhook, on, secret), boilerplate, once_per_story)
    _report(remote, remote.client.add_watchlist(remote.corpus, new), as_json)


@watchlists.command(epilog="Example: mustalah watchlists change oil --query 'النفط OR الغاز'")
def change(
    remote: RemoteCorpus,
    name: Name,
    query: Annotated[str | None, typer.Option(help="A new query.")] = None,
    rename: Annotated[str | None, typer.Option(help="A new name.")] = None,
    webhook: Hook = None,
    on: On = None,
    secret: Secret = None,
    no_webhook: Annotated[bool, typer.Option("--no-webhook", help="Remove the webhook.")] = False,
    boilerplate: Annotated[bool | None, typer.Option(help=_BOILERPLATE)] = None,
    once_per_story: Annotated[bool | None, typer.Option(help=_ONCE)] = None,
    renew_feed: Annotated[bool, typer.Option("--renew-feed", help="Close the feed's address, for a new one.")] = False,
    as_json: AsJson = False,
) -> None:
    """Change what is given, and keep the rest."""
    if webhook and no_webhook:
        raise InputError("give --webhook or --no-webhook, not both")
    old = remote.client.watchlist(remote.corpus, name)
    kept = [Occasion(one) for one in old.webhook.on] if old.webhook and webhook else None
    hook = _webhook(webhook, on or kept, secret) or (None if no_webhook else UNSET)
    given = WatchlistChange(UNSET if rename is None else rename, UNSET if query is None else query, hook, renew_feed)
    given.boilerplate = UNSET if boilerplate is None else boilerplate
    given.once_per_story = UNSET if once_per_story is None else once_per_story
    _report(remote, remote.client.change_watchlist(remote.corpus, old.id, given), as_json)


@watchlists.command("list", epilog="Example: mustalah watchlists list --corpus news")
def list_watchlists(remote: RemoteCorpus, as_json: AsJson = False) -> None:
    """Print each watchlist, and how its webhook fares."""
    write_list(
        remote.client.watchlists(remote.corpus),
        lambda one: {"id": one.id, "webhook": _health(one), "name": one.name, "query": one.query},
        "There are no watchlists. Save one with `mustalah watchlists add`.",
        as_json,
    )


@watchlists.command(epilog="Example: mustalah watchlists show oil")
def show(remote: RemoteCorpus, name: Name, as_json: AsJson = False) -> None:
    """Print one watchlist, with its feed's address."""
    _report(remote, remote.client.watchlist(remote.corpus, name), as_json)


@watchlists.command(epilog="Example: mustalah watchlists remove oil")
def remove(remote: RemoteCorpus, name: Name) -> None:
    """Remove a watchlist, with its feed and whatever waits for its webhook."""
    found = remote.client.watchlist(remote.corpus, name)
    remote.client.delete_watchlist(remote.corpus, found.id)
    write(f"Removed {found.id} ({printable(found.name)}).\n")


def _webhook(url: str | None, on: list[Occasion] | None, secret: str | None) -> Webhook | None:
    if url is None and (on or secret not in (None, os.environ.get(_SECRET_VARIABLE))):
        raise InputError("--on and --secret need --webhook")
    return None if url is None else Webhook(url, secret, sorted({one.value for one in on or Occasion}))


def _health(watchlist: Watchlist) -> str:
    if (hook := watchlist.webhook) is None:
        return "none"
    counts = f"{hook.host}: {hook.delivered:,} delivered, {hook.pending:,} pending"
    return counts + f", {hook.dropped:,} dropped" * bool(hook.dropped) + f"; {hook.last_error}" * bool(hook.last_error)


def _report(remote: RemoteCorpus, watchlist: Watchlist, as_json: bool) -> None:
    if as_json:
        write_lines([watchlist])
    else:
        lines = {"id": watchlist.id, "name": watchlist.name, "query": watchlist.query}
        lines |= {"feed": remote.client.url + watchlist.feed, "webhook": _health(watchlist)}
        lines |= {"alerts": "once for each story"} if watchlist.once_per_story else {}
        lines |= {"secret": f"{watchlist.secret} (shown only now)"} if watchlist.secret else {}
        write("".join(f"{label:<8} {printable(text)}\n" for label, text in lines.items()))
    if watchlist.unseen:
        typer.echo(printable(f"No document has these yet: {'، '.join(watchlist.unseen)}"), err=True)
