"""What a tag model and 1,000 watchlists cost ingestion, and how many of a name's articles a watchlist finds."""

import random
from collections import defaultdict
from collections.abc import Sequence

from benchmarks.local import run
from benchmarks.services import ingest
from benchmarks.tables import row
from benchmarks.workload import Workload
from mustalah.corpus.api import explore
from mustalah.corpus.explorer import Explorer
from mustalah.text.documents import Document
from mustalah.text.tokens import clean_words
from tests.feeds.site import Site
from tests.stack import Stack

WATCHLISTS, ARTICLES, ROUNDS = 1000, 10_000, 2
_RECALL_TERMS = 200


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
        row(
            "Articles with a common keyphrase that a query finds",
            f"{_recall(corpus, sample, terms[:_RECALL_TERMS]):.1%}",
            "",
        )
    model, articles = reference.scratch / "house", workload.articles(ARTICLES)
    seconds, _ = run("train", "tags", reference.path("news-train"), "--out", model)
    row("`train tags` on news-train", f"{seconds:.0f} s", "under 5 minutes")
    with (
        Site() as site,
        Stack(reference.scratch / "watched", feed_allow_hosts=f"127.0.0.1:{site.server_port}") as stack,
    ):
        stack.run("model", "upload", model, "--corpus", "watched").check_returncode()
        for number, query in enumerate(draw_queries(terms, WATCHLISTS)):
            hook = {"url": f"http://127.0.0.1:{site.server_port}/missing"}
            stack.client.request(
                "POST", "/v1/corpora/watched/watchlists", json={"name": str(number), "query": query, "webhook": hook}
            )
        spent = dict.fromkeys(("plain", "watched"), 0.0)
        for name in spent:
            ingest(stack, articles[:500], name)
        for turn in range(ROUNDS):
            fresh = [Document(one.text, one.title, f"{turn}-{one.id}") for one in articles]
            for name in spent:
                spent[name] += ingest(stack, fresh, name)
    row(
        f"Ingestion with that model and {WATCHLISTS:,} watchlists",
        f"{spent['plain'] / spent['watched']:.0%} as fast",
        "70%",
    )


def _recall(corpus: Explorer, articles: Sequence[Document], terms: Sequence[str]) -> float:
    """Of the articles that have a term letter for letter, the share that a query for it finds."""
    having = defaultdict(set)
    for article in articles:
        text = f" {' '.join(clean_words(article.title))} . {' '.join(clean_words(article.text))} "
        for term in terms:
            if f" {term} " in text:
                having[term].add(article.id)
    found = sum(
        len(ids & {one.document.id for one in corpus.documents(query=f'"{term}"', limit=len(articles))})
        for term, ids in having.items()
    )
    return found / sum(map(len, having.values()))
