"""What 1,000 watchlists cost a commit, and how many of a name's articles a watchlist finds.

python -m benchmarks.watchlists ARTICLES...
"""

import json
import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from mustalah.analyzer import default_analyzer
from mustalah.corpus.commits import Added, Commit, Slot
from mustalah.corpus.database import Transaction
from mustalah.corpus.explorer import Explorer
from mustalah.corpus.rows import prepare
from mustalah.corpus.store import Store
from mustalah.corpus.watching import Watchlists
from mustalah.readers import read_documents
from mustalah.text.documents import Document, batches
from mustalah.text.tokens import clean_words
from mustalah.vocabulary.watchlists import NewWatchlist, Webhook

_RECALL_TERMS = 200


def draw_queries(terms: Sequence[str], count: int) -> list[str]:
    """One to eight of the terms each, in four shapes."""
    chance = random.Random(0)

    def some(most: int) -> str:
        return " OR ".join(f'"{term}"' for term in chance.sample(terms, chance.randint(1, most)))

    shapes = ("{0}", "({0}) AND ({1})", "({0}) NOT ({1})", "({0}) NOT topic:sport")
    return [shapes[number % len(shapes)].format(some(5), some(3)) for number in range(count)]


def measure(articles: Sequence[Document], count: int = 1000) -> dict[str, float]:
    """Every watchlist has a webhook. Nothing is sent: this is the cost that a commit bears."""
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "store")) as store:
        for commit in _commits(articles, "sample"):
            store.commit([commit])
        sample = Explorer(store, "sample")
        terms = [term.text for term in sample.keyphrases(3000)]
        watchlists = Watchlists(store)
        for number, query in enumerate(draw_queries(terms, count)):
            watchlists.add("news", NewWatchlist(str(number), query, Webhook("https://cms.example/in")))
        [hook], seconds = store.on_commit, []

        def timed(transaction: Transaction, added: list[Added]) -> None:
            started = time.process_time()
            hook(transaction, added)
            seconds.append(time.process_time() - started)

        store.on_commit[:] = [timed]
        for commit in _commits(articles, "news"):
            store.commit([commit])
        return {
            "articles": len(articles),
            "watchlists": count,
            "matches per article": round(sum(store.outbox.pending().values()) / len(articles), 1),
            "CPU ms per article": round(1000 * sum(seconds) / len(articles), 4),
            "recall": round(_recall(sample, articles, terms[:_RECALL_TERMS]), 3),
        }


def _commits(articles: Sequence[Document], corpus: str) -> list[Commit]:
    analyzer, commits, version = default_analyzer(), [], 0
    for batch in batches(articles):
        candidates = analyzer.find_candidates(analyzer.tag(batch))
        slots = [Slot("", 0, version := version + 1) for _ in batch]
        prepared = prepare(candidates, analyzer.classify(candidates))
        commits.append(Commit(corpus, analyzer.fingerprint, datetime.now(UTC), [], slots, prepared))
    return commits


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


if __name__ == "__main__":
    documents = read_documents([Path(argument) for argument in sys.argv[1:]])
    print(json.dumps(measure([document for document in documents if isinstance(document, Document)])))
