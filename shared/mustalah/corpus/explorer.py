"""Asking one corpus of a store. The Python API, the command line and the service all ask here."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, cast

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from mustalah.answers import EncodedAnswer, ItemList
from mustalah.corpus import stop_lists
from mustalah.corpus.answering import LazyItemList, QuestionScope, answer
from mustalah.corpus.cache import AnswerCache
from mustalah.corpus.entities import CorpusEntities, naming
from mustalah.corpus.models import MODEL_FILES, own_term_model
from mustalah.corpus.questions import MAX_COUNT, Answer, PagedQuestion, Question, QuestionMethods, TermsQuestion, Time
from mustalah.corpus.stories import in_story
from mustalah.errors import InputError
from mustalah.glossary.aliases import Aliases
from mustalah.glossary.editing import read_glossary
from mustalah.readers.dates import time_zone
from mustalah.search.matcher import compile_query
from mustalah.search.matches import StoredMatches
from mustalah.search.ranking import compile_words
from mustalah.store.listing import exported_documents, filed_topics, has_stale_documents
from mustalah.store.selection import Matching, Selection, select
from mustalah.store.store import Store
from mustalah.store.view import View
from mustalah.terminology.model import TermModel, term_model
from mustalah.terminology.stop_lists import StopList
from mustalah.watchlists.shapes import SavedWatchlist


class UnknownTopicError(InputError): ...


@dataclasses.dataclass
class Explorer(QuestionMethods):
    """Answers questions about one corpus.

    `model_topics` gives the labels of the model that files its documents, or None if they can't be known.
    A page ends before it would pass `page_bytes`, unless it has only one item. `model` is the folder whose terms part
    serves a corpus that has none of its own. Whoever gives `watchlists` puts a question's watchlist into its `query`.
    """

    store: Store
    corpus: str
    cache: AnswerCache | None = None
    model_topics: Callable[[], Collection[str] | None] = lambda: None
    page_bytes: float = float("inf")
    model: Path | None = None
    watchlists: Mapping[str, SavedWatchlist] | None = None
    is_unhurried: bool = False  # No one else waits for the store, so a termbase may search every document.

    def ask(self, question: Question[Answer]) -> Answer:
        encoded = self.encode_answer(question)
        found = msgspec.json.decode(encoded.content, type=question.answer_type())
        return cast(Answer, ItemList(found, encoded.total) if question.item_type() else found)

    def encode_answer(self, question: Question[Any]) -> EncodedAnswer:
        if not (self.cache and question.is_cached):
            return self._compute(question)
        key = question, *map(self.store.revision, _others(question))
        return self.cache.get(self.corpus, key, lambda: self._compute(question))

    def export(self, question: Question[None]) -> Iterator[bytes]:
        """The documents that the filters select at one moment, with their results, as lines of JSON."""
        with self._scope(question) as scope:
            yield from exported_documents(scope.view)

    def stop_list(self) -> StopList:
        return stop_lists.read_stop_list(self.store, self.corpus)

    def set_stop_list(self, stop_list: StopList, topic: str | None = None) -> None:
        stop_lists.set_stop_list(self.store, self.corpus, stop_list, topic)

    def _ask_with(self, kind: type[Question[Answer]], /, *arguments: Any, **options: Any) -> Answer:
        return self.ask(kind(*arguments, **options))

    @contextmanager
    def _scope(self, question: Question[Any]) -> Iterator[QuestionScope]:
        if question.watchlist and self.watchlists is None:
            raise InputError("only a corpus on a stack has watchlists: give the query itself")
        times = _time(question.since), _time(question.until), time_zone(question.tz)
        selection, glossary = select(question.topic, question.source, *times), read_glossary(self.store, self.corpus)
        with self.store.view(self.corpus, selection) as view:
            if selection.topic is not None and not view.size[0]:
                self._check_topic(view.of(Selection()), selection.topic)
            if found := _search(view.of(Selection()), question, glossary.aliases):
                view = view.of(replace(selection, matching=Matching(found.docs[found.rows()])))
            if question.story:
                view = in_story(view, question.story)
            if question.entity:
                entities = CorpusEntities(view, glossary)
                view = naming(view, entities.mentions(view.of(Selection()), entities.find(question.entity))["doc"])
            rules = stop_lists.stop_rules(self.store, self.corpus, selection.topic)
            yield QuestionScope(
                self.store, view, glossary, rules, self._term_model, found, self.watchlists, self.is_unhurried
            )

    def _compute(self, question: Question[Any]) -> EncodedAnswer:
        with self._scope(question) as scope:
            view = scope.view
            partial = has_stale_documents(view) or any(self.store.corpus(other).stale for other in _others(question))
            if isinstance(question, PagedQuestion):
                # One item more tells whether there is a next page.
                listing = answer(replace(question, limit=min(question.limit + 1, MAX_COUNT)), scope)
                items = listing.items if isinstance(listing, LazyItemList) else listing
                return replace(self._page(question, items), partial=partial, total=listing.total)
            whole = answer(question, scope)
            if question.item_type():
                return EncodedAnswer(msgspec.json.encode(whole), None, partial, getattr(whole, "total", len(whole)))
            return EncodedAnswer(msgspec.json.encode(replace(whole, partial=partial)), None, partial)

    def _term_model(self) -> TermModel:
        return self.store.derived(MODEL_FILES, self.corpus, own_term_model) or term_model(self.model)

    def _page(self, question: PagedQuestion[Any], items: Iterable[object]) -> EncodedAnswer:
        page: list[Raw] = []
        size = 0
        for encoded in map(msgspec.json.encode, items):
            size += len(encoded)
            if len(page) == question.limit or (page and size > self.page_bytes):
                return EncodedAnswer(msgspec.json.encode(page), question.start + len(page))
            page.append(Raw(encoded))
        return EncodedAnswer(msgspec.json.encode(page))

    def _check_topic(self, corpus: View, topic: str) -> None:
        """Accept what is filed, and the model's topics unless all documents bring their own labels."""
        filed = filed_topics(corpus)
        if topic in filed or (predicted := () if filed and all(filed.values()) else self.model_topics()) is None:
            return
        if topic not in predicted:
            valid = sorted({*filed, *predicted} - {""})[:100]
            raise UnknownTopicError(f"no topic is named {topic[:80]!r}; there are: {', '.join(valid)}")


def _search(corpus: View, question: Question[Any], aliases: Aliases) -> StoredMatches | None:
    compile = compile_words if question.match == "any" else compile_query
    return StoredMatches(corpus, [compile(question.query, aliases, question.boilerplate)]) if question.query else None


def _others(question: Question[Any]) -> list[str]:
    """The other corpora that the answer depends on."""
    return [question.against] if isinstance(question, TermsQuestion) and question.against else []


def _time(given: Time) -> datetime | str:
    """Read an ISO time as it is, since dates in files have a narrower range of years."""
    text = str(given or "")
    try:
        return datetime.fromisoformat(text) if text[10:11] == "T" else text
    except ValueError:
        return text
