"""A corpus without a server: documents go into a temporary store, and the same questions can be asked of it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Unpack
from warnings import warn

import numpy as np

from mustalah.analysis.analyzer import Analyzer, DocumentLike, as_documents, default_analyzer
from mustalah.answers import Term, Trend
from mustalah.corpus.explorer import Explorer, check_term_options, check_top
from mustalah.keyphrases.phrase_lists import PhraseLists
from mustalah.parallel import map_batches
from mustalah.results import Failure
from mustalah.store.bodies import identity
from mustalah.store.commits import Commit, Prepared, Slot
from mustalah.store.rows import prepare
from mustalah.store.selection import Filters, select
from mustalah.store.store import Store
from mustalah.terminology.stop_lists import StopList
from mustalah.text.documents import Document, batches
from mustalah.trends.rising import parse_window

# How much of each result to work out. Counts need none of it, and the topic filter needs only topics.
Detail = Literal["counts", "topics", "results"]

_CORPUS, _REFERENCE = "documents", "reference"
_MEMORY = "700MB"
_BATCHES_PER_COMMIT = 8
_unnamed = count()


def terms(
    documents: Iterable[DocumentLike],
    top: int = 100,
    *,
    measure: str = "termhood",
    single_words: bool = False,
    min_frequency: int = 1,
    stop_list: StopList | Literal[False] | None = None,
    keep: Sequence[str] = (),
    against: Iterable[DocumentLike] | None = None,
    analyzer: Analyzer | None = None,
    jobs: int | None = None,
    **filters: Unpack[Filters],
) -> list[Term]:
    """The terms of all the documents together, best first.

    `stop_list` changes the general one, or, if False, turns it off. `keep` lists fixed phrases that fit no pattern.
    `against` gives the documents for `keyness` to compare with.
    """
    check_term_options(top, measure, single_words, against is not None)
    detail: Detail = "topics" if select(**filters).topic else "counts"
    with explore(documents, analyzer, jobs=jobs, stop_list=stop_list or None, keep=keep, detail=detail) as corpus:
        if against is not None:
            _add_documents(corpus.store, _REFERENCE, against, analyzer, jobs=jobs, keep=keep, detail="counts")
        return corpus.terms(
            top,
            measure=measure,
            single_words=single_words,
            min_frequency=min_frequency,
            use_stop_list=stop_list is not False,
            against=None if against is None else _REFERENCE,
            **filters,
        )


def trends(
    documents: Iterable[DocumentLike],
    top: int = 20,
    *,
    window: str = "24h",
    until: datetime | str | None = None,
    topic: str | None = None,
    source: str | None = None,
    stop_list: StopList | None = None,
    analyzer: Analyzer | None = None,
    jobs: int | None = None,
) -> list[Trend]:
    """The terms and names that rise in the window that ends at `until`, or else at the latest document."""
    check_top(top)
    parse_window(window)
    detail: Detail = "topics" if select(topic, until=until).topic else "counts"
    with explore(documents, analyzer, jobs=jobs, stop_list=stop_list, detail=detail) as corpus:
        return corpus.trends(top, window=window, until=until, topic=topic, source=source)


@contextmanager
def explore(
    documents: Iterable[DocumentLike],
    analyzer: Analyzer | None = None,
    *,
    jobs: int | None = None,
    stop_list: StopList | None = None,
    keep: Sequence[str] = (),
    detail: Detail = "results",
) -> Iterator[Explorer]:
    """Analyse documents once, to ask many questions of them. One that can't be used gives a warning."""
    with TemporaryDirectory(prefix="mustalah-") as folder, Store(Path(folder, "store.duckdb"), memory=_MEMORY) as store:
        corpus = Explorer(store, _CORPUS)
        corpus.set_stop_list(stop_list or StopList())
        _add_documents(store, _CORPUS, documents, analyzer, jobs=jobs, keep=keep, detail=detail)
        yield corpus


def _add_documents(
    store: Store,
    corpus: str,
    documents: Iterable[DocumentLike],
    analyzer: Analyzer | None = None,
    *,
    jobs: int | None = None,
    keep: Sequence[str] = (),
    detail: Detail = "results",
) -> None:
    stages = analyzer or default_analyzer()
    fingerprint, arrived, versions = stages.fingerprint, datetime.now(UTC), count(store.highest_version() + 1)
    phrases = PhraseLists(list(keep)) if keep else None

    def analyse(batch: list[Document]) -> Prepared:
        candidates = stages.candidates(batch)
        if detail == "results":
            classified = stages.classify(candidates, phrases=phrases)
        else:
            needed = detail == "topics" and not all(document.topic for document in batch)
            classified = stages.classify(candidates, fields=["topics"] if needed else [], phrases=phrases)
        prepared = prepare(*classified)
        prepared.identities = np.array([_identity(document) for document in batch], np.int64)
        return prepared

    with store.change(corpus) as change:
        change.create()
    waiting: list[Commit] = []
    for prepared in map_batches(analyse, batches(_usable(documents)), jobs):
        slots = [Slot("", 0, next(versions)) for _ in range(len(prepared))]
        waiting.append(Commit(corpus, fingerprint, arrived, slots=slots, prepared=prepared))
        if len(waiting) == _BATCHES_PER_COMMIT:
            store.commit(waiting)
            waiting = []
    store.commit(waiting)


def _identity(document: Document) -> int:
    """Two files may both number their documents from 1, so only the same text under the same given id counts once."""
    content = document.content_id()
    return identity(f"{document.id} {content}" if document.id != content else str(next(_unnamed)))


def _usable(documents: Iterable[DocumentLike]) -> Iterator[Document]:
    for item in as_documents(documents):
        if isinstance(item, Failure):
            warn(f"skipped {item.error}", stacklevel=2)
        else:
            yield item
