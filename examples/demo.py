"""Five local outlets publish a day of invented news, and a stack follows their feeds. Needs no internet.

python examples/demo.py [SECONDS between articles]
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path

from mustalah.readers import read_documents
from mustalah.text.documents import Document
from mustalah_services.client import Client
from mustalah_services.runtime.sockets import free_port

CORPUS = "demo"
# The day is the one that the web page offers too. The days before it give its trends something to rise above.
DAY = Path(str(files("mustalah_services.gateway") / "page" / "examples.jsonl"))
DAYS_BEFORE = Path(__file__).with_name("articles.jsonl")
WATCHED = {"ميناء المرجان": '"ميناء المرجان"', "القطاع الخاص": '"القطاع الخاص" NOT topic:sport'}
PAGES: dict[str, str] = {}


class Outlets(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        page = PAGES.get(self.path)
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", "application/rss+xml" if self.path.endswith("/rss") else "text/html")
        self.end_headers()
        self.wfile.write((page or "").encode())

    def log_message(self, *_: object) -> None:
        pass


class Outlet:
    """Its feed gives only an article's first line, as many do, so the stack has to fetch the article's page."""

    def __init__(self, name: str, number: int) -> None:
        self.name, self.feed = name, f"/{number}/rss"
        self._list("")

    def publish(self, article: Document, published: datetime) -> None:
        title, lines = escape(article.title), escape(article.text).split("\n")
        body = "".join(f"<p>{line}</p>" for line in lines)
        PAGES[f"/{article.id}"] = (
            f"<html><body><nav>{self.name}</nav><article><h1>{title}</h1>{body}</article></body></html>"
        )
        fields = f"<title>{title}</title><link>/{article.id}</link><pubDate>{format_datetime(published)}</pubDate>"
        self._list(f"<item>{fields}<description>{lines[0]}</description></item>{self._items}")

    def _list(self, items: str) -> None:
        self._items = items
        PAGES[self.feed] = f'<rss version="2.0"><channel><title>{self.name}</title>{items}</channel></rss>'


@contextmanager
def running_stack(allowed_host: str) -> Iterator[str]:
    """A stack of its own, with a data folder that goes when it ends."""
    port = free_port()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MUSTALAH_")}
    environment |= {"MUSTALAH_FEED_ALLOW_HOSTS": allowed_host, "MUSTALAH_LOG_LEVEL": "warning"}
    with tempfile.TemporaryDirectory(prefix="mustalah-demo-") as folder:
        command = [sys.executable, "-m", "mustalah_services.cli", "up", "--port", str(port), "--data", folder]
        log = Path(folder, "stack.log")
        with (
            log.open("wb") as output,
            subprocess.Popen(command, env=environment, stdout=output, stderr=output) as stack,
        ):
            try:
                while "Mustalah is ready" not in log.read_text(errors="replace"):
                    if stack.poll() is not None:
                        sys.exit(f"The stack did not start:\n{log.read_text(errors='replace')}")
                    time.sleep(0.1)
                yield f"http://127.0.0.1:{port}"
            finally:
                stack.terminate()


def dated_articles(path: Path) -> list[tuple[Document, datetime]]:
    return [(item, item.published) for item in read_documents([path]) if isinstance(item, Document) and item.published]


def report(client: Client) -> None:
    print("\nThe day's top stories:")
    for story in client.stories(CORPUS, window="24h", top=5):
        print(f"    {story.size} articles from {len(story.sources)} outlets, {story.reprints} reprinted:", story.title)
    print("Its most mentioned names:")
    print("   ", "، ".join(name.text for name in client.entities(CORPUS, window="24h", top=8)))
    print(f"The terms of all {client.corpus(CORPUS).documents} articles:")
    print("   ", "، ".join(term.text for term in client.terms(CORPUS, top=12)))
    query = WATCHED["القطاع الخاص"]
    print(f"A search for {query}:")
    for hit in client.documents(CORPUS, query=query, fold=True, limit=3):
        print("   ", hit.snippet)


def main(pause: float) -> None:
    before, day = dated_articles(DAYS_BEFORE), dated_articles(DAY)
    delay = datetime.now(UTC) - day[-1][1]
    sources = dict.fromkeys(article.source for article, _ in before + day)
    outlets = {name: Outlet(name, number) for number, name in enumerate(sources)}
    for article, published in before:
        outlets[article.source].publish(article, published + delay)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Outlets)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"127.0.0.1:{server.server_port}"
    print("Starting a stack...", flush=True)
    with running_stack(site) as url, Client(url) as client:
        for name, query in WATCHED.items():
            client.request("POST", f"/v1/corpora/{CORPUS}/watchlists", json={"name": name, "query": query})
        for outlet in outlets.values():
            client.add_feed(f"http://{site}{outlet.feed}", CORPUS, 0.5)
        print(f"Open {url} to watch the articles of {len(outlets)} outlets form stories.\n", flush=True)
        events = client.events(CORPUS, after=0)
        for _ in before:
            next(events)
        for article, published in day:
            outlets[article.source].publish(article, published + delay)
            result = next(events).result
            print(f"[{result.topic.label}]" if result.topic else "", f"{article.source}: {article.title}")
            print("   ", "، ".join(phrase.text for phrase in result.keyphrases[:5]), flush=True)
            time.sleep(pause)
        report(client)
        if sys.stdin.isatty() and sys.stdout.isatty():
            print(f"\nThe day's brief is at {url}/v1/corpora/{CORPUS}/brief?format=html")
            input(f"Explore the rest at {url}, and press Enter to stop.")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, EOFError):
        main(float(sys.argv[1]) if len(sys.argv) > 1 else 0.5)
