"""`mustalah feeds`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mustalah.errors import InputError, NotFoundError
from mustalah_services.cli.app import AsJson, command_group
from mustalah_services.cli.output import printable, write, write_list
from mustalah_services.cli.remote import AnyCorpus, Remote, RemoteCorpus

if TYPE_CHECKING:
    from mustalah_services.protocol.calls.feeds import Feed

feeds = command_group("feeds", "Follow RSS, Atom and JSON feeds with a running stack.", "add https://news.example/rss")

Interval = Annotated[float | None, typer.Option("--interval", help="Seconds between polls. Default: 300.")]

_FIRST_POLL_SECONDS = 10


@feeds.command(epilog="Example: mustalah feeds add https://news.example --corpus news --interval 120")
def add(
    remote: RemoteCorpus,
    address: Annotated[str, typer.Argument(help="A feed, or a page that links to one.")],
    interval: Interval = None,
) -> None:
    """Follow a feed, or change its interval, and show how its first poll went."""
    from mustalah_services.protocol.calls.feeds import with_scheme

    added = remote.client.add_feed(with_scheme(address), remote.corpus, interval)
    feed = remote.client.feed(added.id, wait=_FIRST_POLL_SECONDS)
    write_list([feed], _row, "")
    if feed.failures and not feed.gone:
        advice = f"It will be tried again; `mustalah feeds remove {feed.id}` gives it up."
        typer.echo(f"The feed was added, but its last poll failed. {advice}", err=True)


@feeds.command("list", epilog="Example: mustalah feeds list --corpus news")
def list_feeds(remote: Remote, corpus: AnyCorpus = None, as_json: AsJson = False) -> None:
    """Print each feed with its last poll and last error."""
    found = sorted(remote.client.feeds(corpus), key=lambda feed: (feed.corpus, feed.url))
    write_list(found, _row, "There are no feeds. Follow one with `mustalah feeds add`.", as_json)


@feeds.command(epilog="Example: mustalah feeds remove https://news.example/rss")
def remove(
    remote: Remote, feed: Annotated[str, typer.Argument(help="The feed's id or address.")], corpus: AnyCorpus = None
) -> None:
    """Stop following a feed. Its articles stay."""
    from mustalah_services.protocol.calls.feeds import with_scheme

    names = {feed, with_scheme(feed)}
    found = [one for one in remote.client.feeds(corpus) if names & {one.id, one.url, one.page, one.moved_from}]
    if not found:
        raise NotFoundError(f"there is no feed {feed!r}: see `mustalah feeds list`")
    if len(corpora := sorted({one.corpus for one in found})) > 1:
        raise InputError(f"several corpora follow it ({', '.join(corpora)}): choose one with --corpus")
    for one in found:
        remote.client.remove_feed(one.id)
        write(f"Removed {one.id} ({printable(one.url)}).\n")


@feeds.command("import", epilog="Example: mustalah feeds import subscriptions.opml --corpus news")
def import_feeds(
    remote: RemoteCorpus,
    file: Annotated[Path, typer.Argument(help="An OPML file, or - for standard input.")],
    interval: Interval = None,
) -> None:
    """Follow every feed in an OPML file. A bad address is reported, and the rest are added."""
    from mustalah.readers import open_file
    from mustalah.readers.feeds import read_opml
    from mustalah_services.client import ApiError
    from mustalah_services.protocol.calls.feeds import with_scheme

    with open_file(file) as opml:
        addresses = read_opml(opml, str(file))
    refused = 0
    for address in addresses:
        try:
            remote.client.add_feed(with_scheme(address), remote.corpus, interval)
        except ApiError as error:
            if not str(error).startswith("url: "):  # The other addresses would fare no better.
                raise
            refused += 1
            typer.echo(printable(f"{file}: {address}: {str(error).removeprefix('url: ')}"), err=True)
    write(f"Following {len(addresses) - refused:,} of {len(addresses):,} feeds in {remote.corpus}.\n")
    if refused:
        raise typer.Exit(1)


def _row(feed: "Feed") -> dict[str, object]:
    causes = {"not the article": feed.pages_rejected, "robots.txt": feed.pages_disallowed, "failed": feed.pages_failed}
    return {
        "id": feed.id,
        "corpus": feed.corpus,
        "interval": "stopped" if feed.gone else f"{max(feed.interval, feed.ttl or 0):g} s",
        "last poll (UTC)": f"{feed.last_poll:%Y-%m-%d %H:%M:%S}" if feed.last_poll else "not yet",
        "articles": feed.articles,
        "pages not used": ", ".join(f"{count:,} {cause}" for cause, count in causes.items() if count) or "0",
        "url": feed.url,
        "title or error": f"error: {feed.last_error}" if feed.last_error else feed.title,
    }
