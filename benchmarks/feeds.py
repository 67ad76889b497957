"""How quickly feeds are ingested, and how soon a new entry's result is on the event stream.

python -m benchmarks.feeds ARTICLES...
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle
from statistics import median

from mustalah.readers import read_documents
from mustalah.text.documents import Document
from tests.feeds.site import Site
from tests.readers.files import item, rss
from tests.stack import Stack, until

INTERVAL = 1.0


def measure(articles: Sequence[Document], feeds: int = 500, entries: int = 20, trials: int = 20) -> dict[str, float]:
    """`articles` fill the feeds, and are repeated under other links if there are too few."""
    supply = cycle(articles)
    with (
        tempfile.TemporaryDirectory() as folder,
        Site() as site,
        Stack(folder, feed_allow_hosts=f"127.0.0.1:{site.server_port}") as stack,
    ):
        stack.add(articles[:20], "warm-up")
        urls = [
            site.put(f"/{feed}.xml", rss(*(item(next(supply), f"/{feed}/{entry}") for entry in range(entries))))
            for feed in range(feeds)
        ]
        seconds = _ingest(stack, urls, feeds * entries)
        delays = _delays(stack, site, [next(supply) for _ in range(trials)])
    return {
        "feeds": feeds,
        "entries": feeds * entries,
        "ingest_seconds": seconds,
        "interval_seconds": INTERVAL,
        "median_delay_seconds": median(delays),
        "worst_delay_seconds": max(delays),
    }


def _ingest(stack: Stack, urls: list[str], total: int) -> float:
    """From the first subscription until every entry is committed."""
    start = time.perf_counter()
    for url in urls:
        stack.client.request("POST", "/v1/feeds", json={"url": url, "corpus": "bulk"})
    until(lambda: time.sleep(0.2) or stack.client.corpus("bulk").documents == total, "the entries", 900)
    return time.perf_counter() - start


def _delays(stack: Stack, site: Site, articles: list[Document]) -> list[float]:
    """From an entry's publication, at a random point between polls, until its event."""
    feed = {"url": site.put("/live.xml", rss()), "corpus": "live", "interval": INTERVAL}
    stack.client.request("POST", "/v1/feeds", json=feed)
    events, chance, items, delays = stack.client.events("live", 0), random.Random(0), [], []
    for number, article in enumerate(articles):
        time.sleep(chance.uniform(0, INTERVAL))
        items.insert(0, item(article, f"/live/{number}"))
        site.put("/live.xml", rss(*items))
        start = time.perf_counter()
        next(events)
        delays.append(time.perf_counter() - start)
    return delays


if __name__ == "__main__":
    found = read_documents(sys.argv[1:] or ["examples/articles.jsonl"])
    print(json.dumps(measure([one for one in found if isinstance(one, Document)]), indent=2))
