"""`mustalah feeds`"""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from mustalah.errors import InputError, NotFoundError
from mustalah_services.cli.app import app
from mustalah_services.cli.output import printable, write, write_table
from mustalah_services.cli.remote import Corpus, Url

if TYPE_CHECKING:
    from mustalah_services.protocol.calls.feeds import Feed

feeds = typer.Typer(no_args_is_help=True)
app.add_typer(
    feeds,
    name="feeds",
    help="Follow RSS, Atom and JSON feeds with a running stack.",
    epilog="Example: mustalah feeds add https://news.example/rss --corpus news",
)

AnyCorpus = Annotated[str | None, typer.Option("--corpus", help="Default: every corpus.")]
Interval = Annotated[float | None, typer.Option("--interval", help="Seconds between polls. Default: 300.")]

_FIRST_POLL_SECONDS = 10


@feeds.command(epilog="Example: mustalah feeds add https://news.example --corpus news --interval 120")
def add(
    address: Annotated[str, typer.Argument(help="A feed, or a page that links to one.")],
    corpus: Corpus = "default",
    interval: Interval = None,
    url: Url = None,
) -> None:
    """Follow a feed, or change its interval, and show how its first poll went."""
    from mustalah_services.client import Client

    with Client(url) as client:
        feed = client.feed(client.add_feed(_with_scheme(address), corpus, interval).id, wait=_FIRST_POLL_SECONDS)
    _print_table([feed])
    if feed.failures and not feed.gone:
        advice = f"It will be tried again; `mustalah feeds remove {feed.id}` gives it up."
        typer.echo(f"The feed was added, but its last poll failed. {advice}", err=True)


@feeds.command("list", epilog="Example: mustalah feeds list --corpus news")
def list_feeds(
    corpus: AnyCorpus = None,
    url: Url = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Print each feed with its last poll and last error."""
    from mustalah_services.client import Client

    with Client(url) as client:
        found = sorted(client.feeds(corpus), key=lambda feed: (feed.corpus, feed.url))
    if as_json:
        write(msgspec.json.Encoder().encode_lines(found))
    elif found:
        _print_table(found)
    else:
        typer.echo("There are no feeds. Follow one with `mustalah feeds add`.", err=True)


@feeds.command(epilog="Example: mustalah feeds remove https://news.example/rss")
def remove(
    feed: Annotated[str, typer.Argument(help="The feed's id or address.")], corpus: AnyCorpus = None, url: Url = None
) -> None:
    """Stop following a feed. Its articles stay."""
    from mustalah_services.client import Client

    with Client(url) as client:
        names = {feed, _with_scheme(feed)}
        found = [one for one in client.feeds(corpus) if names & {one.id, one.url, one.page, one.moved_from}]
        if not found:
            raise NotFoundError(f"there is no feed {feed!r}: see `mustalah feeds list`")
        if len(corpora := sorted({one.corpus for one in found})) > 1:
            raise InputError(f"several corpora follow it ({', '.join(corpora)}): choose one with --corpus")
        for one in found:
            client.remove_feed(one.id)
            write(f"Removed {one.id} ({printable(one.url)}).\n")


@feeds.command("import", epilog="Example: mustalah feeds import subscriptions.opml --corpus news")
def import_feeds(
    file: Annotated[Path, typer.Argument(help="An OPML file, or - for standard input.")],
    corpus: Corpus = "default",
    interval: Interval = None,
    url: Url = None,
) -> None:
    """Follow every feed in an OPML file. A bad address is reported, and the rest are added."""
    from mustalah.readers import open_file
    from mustalah.readers.feeds import read_opml
    from mustalah_services.client import ApiError, Client

    with open_file(file) as opml:
        addresses = read_opml(opml, str(file))
    refused = 0
    with Client(url) as client:
        for address in addresses:
            try:
                client.add_feed(_with_scheme(address), corpus, interval)
            except ApiError as error:
                if not str(error).startswith("url: "):  # The other addresses would fare no better.
                    raise
                refused += 1
                typer.echo(printable(f"{file}: {address}: {str(error).removeprefix('url: ')}"), err=True)
    write(f"Following {len(addresses) - refused:,} of {len(addresses):,} feeds in {corpus}.\n")
    if refused:
        raise typer.Exit(1)


def _with_scheme(address: str) -> str:
    """Complete an address as people type it, or as some readers export it."""
    address = address.strip()
    return re.sub("^feed://", "http://", address) if "://" in address else f"https://{address}"


def _print_table(found: "list[Feed]") -> None:
    rows = [
        (
            feed.id,
            feed.corpus,
            "stopped" if feed.gone else f"{max(feed.interval, feed.ttl or 0):g} s",
            f"{feed.last_poll:%Y-%m-%d %H:%M:%S}" if feed.last_poll else "not yet",
            feed.articles,
            _kept_summaries(feed),
            feed.url,
            f"error: {feed.last_error}" if feed.last_error else feed.title,
        )
        for feed in found
    ]
    write_table(
        ("id", "corpus", "interval", "last poll (UTC)", "articles", "pages not used", "url", "title or error"), rows
    )


def _kept_summaries(feed: "Feed") -> str:
    causes = {"not the article": feed.pages_rejected, "robots.txt": feed.pages_disallowed, "failed": feed.pages_failed}
    return ", ".join(f"{count:,} {cause}" for cause, count in causes.items() if count) or "0"
