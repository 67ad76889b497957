"""What a tag model and 10,000 watchlists cost ingestion."""

import random
from collections.abc import Sequence

from benchmarks.local import run
from benchmarks.services import ingest
from benchmarks.tables import row
from benchmarks.workload import Workload
from mustalah.corpus.api import explore
from mustalah.text.documents import Document
from tests.feeds.site import Site
from tests.stack import Stack

WATCHLISTS, ARTICLES, ROUNDS = 10_000, 10_000, 2


def draw_queries(terms: Sequence[str], count: int) -> list[str]:
    """One to eight of the terms each, in four shapes."""
    chance = random.Random(0)

    def some(most: int) -> str:
        return " OR ".join(f'"{term}"' for term in chance.sample(terms, chance.randint(1, most)))

    shapes = ("{0}", "({0}) AND ({1})", "({0}) NOT ({1})", "({0}) NOT topic:sport")
    return [shapes[number % len(shapes)].format(some(5), some(3)) for number in range(count)]


def measure(workload: Workload) -> None:
    """Every watchlist has a webhook, whose receiver is down."""
    reference, sample = workload.reference, workload.reference.documents("news-dev", "ant-dev")
    with explore(sample) as corpus:
        terms = [term.text for term in corpus.keyphrases(3000)]
    model, articles = reference.scratch / "house", workload.articles(ARTICLES)
    seconds, _ = run("train", "tags", reference.path("news-train"), "--out", model)
    row("`train tags` on news-train", f"{seconds:.0f} s", "under 5 minutes")
    with (
        Site() as site,
        Stack(reference.scratch / "watched", feed_allow_hosts=f"127.0.0.1:{site.server_port}") as stack,
    ):
        stack.run("model", "upload", model, "--corpus", "tagged").check_returncode()
        for number, query in enumerate(draw_queries(terms, WATCHLISTS)):
            hook = {"url": f"http://127.0.0.1:{site.server_port}/missing"}
            stack.client.request(
                "POST", "/v1/corpora/watched/watchlists", json={"name": str(number), "query": query, "webhook": hook}
            )
        spent = dict.fromkeys(("plain", "tagged", "watched"), 0.0)
        for name in spent:
            ingest(stack, articles[:500], name)
        for turn in range(ROUNDS):
            fresh = [Document(one.text, one.title, f"{turn}-{one.id}") for one in articles]
            for name in spent:
                spent[name] += ingest(stack, fresh, name)
    row("Ingestion with that model", f"{spent['plain'] / spent['tagged']:.0%} as fast", "70%")
    row(f"Ingestion with {WATCHLISTS:,} watchlists", f"{spent['plain'] / spent['watched']:.0%} as fast", "80%")
