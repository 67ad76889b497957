"""A local newspaper publishes the example articles one by one, and a stack follows its feed. Needs no internet.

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
from email.utils import formatdate
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from mustalah.readers import read_documents
from mustalah.text.documents import Document
from mustalah_services.client import Client
from mustalah_services.runtime.sockets import free_port

NAME = "صحيفة المثال"
CORPUS = "demo"
PAGES: dict[str, str] = {"/": '<html><link rel="alternate" type="application/rss+xml" href="/rss"></html>'}


class Newspaper(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        page = PAGES.get(self.path)
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", "application/rss+xml" if self.path == "/rss" else "text/html")
        self.end_headers()
        self.wfile.write((page or "").encode())

    def log_message(self, *_: object) -> None:
        pass


def publish(items: list[str], article: Document | None = None) -> None:
    """The feed gives only the first line, as many do, so the stack has to fetch the article's page."""
    if article:
        title, lines = escape(article.title), escape(article.text).split("\n")
        body = "".join(f"<p>{line}</p>" for line in lines)
        PAGES[f"/{article.id}"] = (
            f"<html><body><nav>{NAME}</nav><article><h1>{title}</h1>{body}</article></body></html>"
        )
        fields = f"<title>{title}</title><link>/{article.id}</link><pubDate>{formatdate(usegmt=True)}</pubDate>"
        items.insert(0, f"<item>{fields}<description>{lines[0]}</description></item>")
    PAGES["/rss"] = f'<rss version="2.0"><channel><title>{NAME}</title>{"".join(items)}</channel></rss>'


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


def main(pause: float) -> None:
    articles = [
        item for item in read_documents([Path(__file__).with_name("articles.jsonl")]) if isinstance(item, Document)
    ]
    items: list[str] = []
    publish(items)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Newspaper)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"127.0.0.1:{server.server_port}"
    print("Starting a stack...", flush=True)
    with running_stack(site) as url, Client(url) as client:
        client.request("POST", "/v1/feeds", json={"url": f"http://{site}/", "corpus": CORPUS, "interval": 0.5})
        print(f"{url} now follows the newspaper at http://{site}/ into the corpus {CORPUS!r}.\n")
        events = client.events(CORPUS, after=0)
        for article in articles:
            publish(items, article)
            result = next(events).result
            print(f"[{result.topic.label}]" if result.topic else "", article.title)
            print("   ", "، ".join(phrase.text for phrase in result.keyphrases[:5]), flush=True)
            time.sleep(pause)
        print(f"\nThe terms of all {client.corpus(CORPUS).documents} articles:")
        print("   ", "، ".join(term.text for term in client.terms(CORPUS, top=12)))
        if sys.stdin.isatty() and sys.stdout.isatty():
            input(f"\nExplore them at {url}, and press Enter to stop.")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, EOFError):
        main(float(sys.argv[1]) if len(sys.argv) > 1 else 0.5)
