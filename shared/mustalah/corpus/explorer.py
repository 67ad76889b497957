"""The questions that can be asked of a corpus. The Python API, the command line and the service all ask them here."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from datetime import datetime
from typing import Unpack

from mustalah.answers import MAX_TOP, Facets, Interval, Line, Order, Point, Term, Trend
from mustalah.corpus import stop_lists
from mustalah.errors import InputError
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.editing import read_glossary
from mustalah.glossary.shapes import Suggestion
from mustalah.glossary.suggestions import suggest_merges
from mustalah.search import concordance as search
from mustalah.search.matcher import compile_query
from mustalah.search.matches import find_matches
from mustalah.store.cache import Answer
from mustalah.store.commits import StoredDocument
from mustalah.store.listing import count_labels, filed_topics
from mustalah.store.selection import Filters, Selection, select
from mustalah.store.store import Store
from mustalah.store.view import View
from mustalah.terminology.measures import check_measure
from mustalah.terminology.stop_lists import StopList, StopRules
from mustalah.terminology.terms import find_keyphrases, find_terms
from mustalah.trends.rising import find_trends, parse_window
from mustalah.trends.timeline import find_timeline

_BUNDLED_TOPICS = ("culture", "economy", "health", "politics", "religion", "sport", "technology")


class Explorer:
    """One corpus of a store. Repeated questions share their answers, so leave those unchanged."""

    def __init__(self, store: Store, corpus: str) -> None:
        self.store, self.corpus = store, corpus

    def terms(
        self,
        top: int = 100,
        *,
        measure: str = "termhood",
        single_words: bool = False,
        min_frequency: int = 1,
        use_stop_list: bool = True,
        against: str | None = None,
        **filters: Unpack[Filters],
    ) -> list[Term]:
        """The best terms by a measure. `against` names another corpus of the store for `keyness` to compare with."""
        check_term_options(top, measure, single_words, against is not None)

        def answer(view: View) -> list[Term]:
            with nullcontext() if against is None else self.store.view(against) as other:
                if other and other.size[0] and view.size[0] and other.fingerprint != view.fingerprint:
                    raise InputError(f"{against!r} was built by another tagger or version: run `mustalah reindex`")
                rules = self._rules(view) if use_stop_list else None
                return find_terms(view, self._g, rules, top, measure, single_words, min_frequency, other)

        reference = None if against is None else (against, self.store.revision(against))
        return self._ask(
            ("terms", top, measure, single_words, min_frequency, use_stop_list, reference), filters, answer
        )

    def keyphrases(self, top: int = 100, **filters: Unpack[Filters]) -> list[Term]:
        """The phrases that are key in most documents."""
        check_top(top)
        return self._ask(
            ("keyphrases", top), filters, lambda view: find_keyphrases(view, self._g, self._rules(view), top)
        )

    def trends(
        self,
        top: int = 20,
        *,
        window: str = "24h",
        until: datetime | str | None = None,
        topic: str | None = None,
        source: str | None = None,
    ) -> list[Trend]:
        """What rises in the window that ends at `until`, or else at the latest document."""
        check_top(top)
        length, filters = parse_window(window), Filters(until=until, topic=topic, source=source)
        return self._ask(
            ("trends", top, length), filters, lambda view: find_trends(view, self._g, self._rules(view), top, length)
        )

    def concordance(
        self, term: str, *, sort: Order = "time", start: int = 0, limit: int = 50, **filters: Unpack[Filters]
    ) -> list[Line]:
        """A term's occurrences in context. Any written form finds it."""
        _check_page(start, limit)
        question = ("concordance", term, sort, start, limit)
        return self._ask(question, filters, lambda view: search.find_lines(view, self._g, term, sort, start, limit))

    def timeline(self, term: str, *, interval: Interval | None = None, **filters: Unpack[Filters]) -> list[Point]:
        """A term's counts over time, by an interval that suits the corpus unless one is given."""
        return self._ask(
            ("timeline", term, interval), filters, lambda view: find_timeline(view, self._g, term, interval)
        )

    def documents(
        self,
        term: str | None = None,
        *,
        query: str | None = None,
        start: int = 0,
        limit: int = 50,
        **filters: Unpack[Filters],
    ) -> list[StoredDocument]:
        """The documents that have a term and match a watchlist's query, where those are given, latest first."""
        _check_page(start, limit)

        def answer(view: View) -> list[StoredDocument]:
            if query is not None:
                view = view.of(view.selection, find_matches(view, compile_query(query, self._g.aliases)))
            return list(search.find_documents(view, self._g, term, start, limit))

        return self._read(select(**filters), answer)

    def suggestions(self, top: int = 50) -> list[Suggestion]:
        """Names that are likely spellings of another, and that the glossary has not decided about."""
        check_top(top)
        return self._ask(("suggestions", top), {}, lambda view: suggest_merges(view, self._g, top))

    def facets(self, **filters: Unpack[Filters]) -> Facets:
        def answer(view: View) -> Facets:
            return Facets(count_labels(view, "topic", MAX_TOP), count_labels(view, "source", MAX_TOP))

        return self._ask("facets", filters, answer)

    def stop_list(self) -> StopList:
        return stop_lists.read_stop_list(self.store, self.corpus)

    def set_stop_list(self, stop_list: StopList, topic: str | None = None) -> None:
        stop_lists.set_stop_list(self.store, self.corpus, stop_list, topic)

    @property
    def _g(self) -> Glossary:
        return read_glossary(self.store, self.corpus)

    def _rules(self, view: View) -> StopRules:
        return stop_lists.stop_rules(self.store, self.corpus, view.selection.topic)

    def _ask(self, question: Hashable, filters: Filters, answer: Callable[[View], Answer]) -> Answer:
        selection = select(**filters)
        return self.store.cached(self.corpus, (question, selection), lambda: self._read(selection, answer))

    def _read(self, selection: Selection, answer: Callable[[View], Answer]) -> Answer:
        with self.store.view(self.corpus, selection) as view:
            if selection.topic is not None and not view.size[0]:
                _check_topic(view.of(Selection()), selection.topic)
            return answer(view)


def check_term_options(top: int, measure: str, single_words: bool, has_reference: bool) -> None:
    check_top(top)
    check_measure(measure, single_words)
    if has_reference and measure != "keyness":
        raise InputError(f"against is for the measure keyness, not {measure}")


def check_top(top: int) -> None:
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"top must lie between 1 and {MAX_TOP:,}, not {top}")


def _check_page(start: int, limit: int) -> None:
    if not (0 <= start < 2**31 and 1 <= limit < 2**31):
        raise InputError(f"start must be 0 or more and limit 1 or more, not {start} and {limit}")


def _check_topic(corpus: View, topic: str) -> None:
    """A bundled topic that no document has been given yet is valid, unless all documents bring their own labels."""
    filed = filed_topics(corpus)
    valid = {*filed, *(() if filed and all(filed.values()) else _BUNDLED_TOPICS)} - {""}
    if topic not in valid:
        raise InputError(f"no topic is named {topic[:80]!r}; there are: {', '.join(sorted(valid)[:100])}")
