"""A day's brief through the services, at 20,000 articles a day."""

import os
from datetime import timedelta
from itertools import islice

from msgspec.structs import replace

from benchmarks.growing import DAILY_ARTICLES, START, growing_articles
from benchmarks.local import timed
from benchmarks.services import ingest
from benchmarks.tables import row
from benchmarks.watchlists import draw_queries
from benchmarks.workload import Workload
from mustalah.watchlists.shapes import NewWatchlist
from tests.stack import Stack

WATCHLISTS = 20
DAYS = int(os.environ.get("DAYS", 5))


def measure(workload: Workload) -> None:
    """Each request has a title of its own, so that none is answered from the cache."""
    articles, gap = growing_articles(workload.real, DAILY_ARTICLES * DAYS, seed=2), timedelta(days=1) / DAILY_ARTICLES
    dated = (replace(one, published=START + place * gap) for place, one in enumerate(articles))
    with Stack(workload.reference.scratch / "brief") as stack:
        for _ in range(DAYS):
            ingest(stack, list(islice(dated, DAILY_ARTICLES)), "daily")
        terms = [term.text for term in stack.client.keyphrases("daily", 300)]
        for number, query in enumerate(draw_queries(terms, WATCHLISTS)):
            stack.client.add_watchlist("daily", NewWatchlist(str(number), query))

        def seconds(file_format: str) -> float:
            params = {"format": file_format, "title": file_format}
            return timed(lambda: stack.http.get("/v1/corpora/daily/brief", params=params).raise_for_status())

        times = ", ".join(f"{one} {seconds(one):.2f} s" for one in ("html", "docx", "json"))
    row(f"A day's brief: {DAYS} days of {DAILY_ARTICLES:,} articles, {WATCHLISTS} watchlists", times, "under 3 s")
