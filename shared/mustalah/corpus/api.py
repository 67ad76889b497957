"""A corpus without a server: documents go into a temporary store, and the same questions can be asked of it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal
from warnings import warn

import numpy as np
from msgspec.structs import replace

from mustalah.analysis.analyzer import Analyzer, DocumentLike, as_documents, default_analyzer
from mustalah.answers import Term, Trend
from mustalah.body.segments import RepeatedSegments
from mustalah.corpus.cache import AnswerCache
from mustalah.corpus.explorer import Explorer
from mustalah.corpus.questions import Answer, Detail, Question, TermsQuestion, TrendsQuestion
from mustalah.corpus.repeats import REPEATED, update_repeats
from mustalah.errors import NotFoundError
from mustalah.glossary.editing import add_entries
from mustalah.glossary.shapes import GlossaryEntry
from mustalah.keyphrases.phrase_lists import PhraseLists
from mustalah.parallel import map_batches
from mustalah.results import Failure
from mustalah.store.bodies import identity
from mustalah.store.commits import Commit, Slot
from mustalah.store.rows import prepare
from mustalah.store.store import Store
from mustalah.terminology.stop_lists import StopList
from mustalah.text.documents import BATCH_DOCUMENTS, Document, batches

_CORPUS = "documents"
_MEMORY = "700MB"
_BATCHES_PER_COMMIT, _WORDS_PER_BATCH = 8, 40_000
_FIELDS = {"entities": ["entities"], "stories": ["keyphrases"], "brief": ["keyphrases", "entities"]}


def ask(
    documents: Iterable[DocumentLike],
    question: Question[Answer],
    analyzer: Analyzer | None = None,
    *,
    jobs: int | None = None,
    stop_list: StopList | None = None,
    keep: Sequence[str] = (),
    against: Iterable[DocumentLike] | None = None,
    glossary: Sequence[GlossaryEntry] = (),
) -> Answer:
    """Answer one question about some documents, analysing no more than it needs.

    `stop_list` changes the general one. `keep` lists fixed phrases that fit no pattern. `against` gives the documents
    for `keyness` to compare with. `glossary` has the decisions that apply.
    """
    detail = "topics" if (question.topic or question.query) and question.needs == "counts" else question.needs
    if question.story or (detail == "stories" and (question.topic or question.query)):
        detail = "results"
    with explore((), analyzer, stop_list=stop_list) as corpus:
        if against is not None:
            question = replace(question, against="reference")
            _add_documents(corpus.store, "reference", (), analyzer)
        # Asking the empty corpus finds a wrong date, window or query before the documents are read.
        with suppress(NotFoundError):
            corpus.ask(replace(question, topic=None))
        _add_documents(corpus.store, _CORPUS, documents, analyzer, jobs=jobs, keep=keep, detail=detail)
        if against is not None:
            _add_documents(corpus.store, "reference", against, analyzer, jobs=jobs, keep=keep, detail="counts")
        if glossary:
            add_entries(corpus.store, _CORPUS, glossary, keep_apart=False)
        return corpus.ask(question)


def terms(
    documents: Iterable[DocumentLike],
    *arguments: Any,
    stop_list: StopList | Literal[False] | None = None,
    keep: Sequence[str] = (),
    against: Iterable[DocumentLike] | None = None,
    analyzer: Analyzer | None = None,
    jobs: int | None = None,
    **options: Any,
) -> list[Term]:
    """`ask` a `TermsQuestion` made of the other arguments, such as `top`. `stop_list=False` turns stop lists off."""
    options.setdefault("use_stop_list", stop_list is not False)
    question = TermsQuestion(*arguments, **options)
    return ask(documents, question, analyzer, jobs=jobs, stop_list=stop_list or None, keep=keep, against=against)


def trends(
    documents: Iterable[DocumentLike],
    *arguments: Any,
    stop_list: StopList | None = None,
    analyzer: Analyzer | None = None,
    jobs: int | None = None,
    **options: Any,
) -> list[Trend]:
    """`ask` a `TrendsQuestion` made of the other arguments, such as `top` and `window`."""
    return ask(documents, TrendsQuestion(*arguments, **options), analyzer, jobs=jobs, stop_list=stop_list)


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
        corpus = Explorer(store, _CORPUS, AnswerCache(store), lambda: (analyzer or default_analyzer()).topic_labels)
        corpus.model, corpus.is_unhurried = analyzer.model if analyzer else None, True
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
    is_filtered = detail not in ("counts", "stories")
    phrases = PhraseLists([keep] if isinstance(keep, str) else list(keep)) if keep else None

    def analyse(repeated: RepeatedSegments | None, numbered: tuple[list[Document], list[int]]) -> Commit:
        batch, numbers = numbered
        candidates = stages.candidates(batch, repeated)
        if detail == "results":
            classified = stages.classify(candidates, phrases=phrases)
        else:
            fields = ["topics"] if is_filtered and not all(document.topic for document in batch) else []
            fields += _FIELDS.get(detail, [])
            classified = stages.classify(candidates, fields=fields, phrases=phrases)
        prepared = prepare(*classified, searchable=is_filtered, model=stages.model)
        prepared.aliases = prepared.identities  # So that a question can still name a document by its id.
        prepared.identities = np.array([*map(_identity, batch, numbers)], np.int64)
        return Commit(corpus, fingerprint, arrived, slots=[Slot("", 0, n) for n in numbers], prepared=prepared)

    def add(numbered: Iterable[tuple[list[Document], list[int]]], repeated: RepeatedSegments | None = None) -> None:
        commits = map_batches(partial(analyse, repeated), numbered, jobs)
        while waiting := list(islice(commits, _BATCHES_PER_COMMIT)):
            store.commit(waiting)

    def outdated(after: int = 0) -> Iterator[tuple[list[Document], list[int]]]:
        while found := store.outdated_documents(corpus, after, BATCH_DOCUMENTS, _WORDS_PER_BATCH):
            yield [stored.document for stored in found], [stored.version for stored in found]
            after = found[-1].version

    with store.change(corpus) as change:
        change.create()
    add((batch, list(islice(versions, len(batch)))) for batch in batches(_usable(documents)))
    update_repeats(store, corpus)
    add(outdated(), store.get(REPEATED, corpus))


def _identity(document: Document, version: int) -> int:
    """Two files may both number their documents from 1, so only the same text under the same given id counts once."""
    content = document.content_id()
    return identity(f"{document.id} {content}" if document.id != content else f" {version}")


def _usable(documents: Iterable[DocumentLike]) -> Iterator[Document]:
    for item in as_documents(documents):
        if isinstance(item, Failure):
            warn(f"skipped {item.error}", stacklevel=2)
        elif item.published and item.published.utcoffset():
            yield replace(item, published=item.published.astimezone(UTC))  # As a stack stores it.
        else:
            yield item
