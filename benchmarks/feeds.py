"""How quickly feeds are ingested, and how soon a new entry's result is on the event stream."""

import random
import time
from itertools import cycle
from statistics import median

from benchmarks.tables import row
from benchmarks.workload import Workload
from mustalah.text.documents import Document
from tests.feeds.site import Site
from tests.readers.files import item, rss
from tests.stack import Stack, until

INTERVAL = 1.0


def measure(workload: Workload, feeds: int = 500, entries: int = 20, trials: int = 20) -> None:
    articles = workload.articles(feeds * entries)
    supply = cycle(articles)
    with (
        Site() as site,
        Stack(workload.reference.scratch / "feeds", feed_allow_hosts=f"127.0.0.1:{site.server_port}") as stack,
    ):
        stack.add(articles[:20], "warm-up")
        urls = [
            site.put(f"/{feed}.xml", rss(*(item(next(supply), f"/{feed}/{entry}") for entry in range(entries))))
            for feed in range(feeds)
        ]
        seconds = _ingest(stack, urls, feeds * entries)
        delays = _delays(stack, site, [next(supply) for _ in range(trials)])
    row(f"{feeds} feeds of {entries} entries", f"{seconds:.0f} s", "under 60 s")
    row("A new entry's event, polled every second", f"median {median(delays):.2f} s, worst {max(delays):.2f} s", "2 s")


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
