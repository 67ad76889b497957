"""The function that answers each question."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from datetime import timedelta
from functools import singledispatch
from typing import Any, NamedTuple

from msgspec import Raw
from msgspec.structs import asdict, replace

from mustalah.answers import (
    MAX_TOP,
    CorpusKeyphrase,
    CountedEntity,
    EntityProfile,
    Facets,
    Line,
    Point,
    Story,
    StoryProfile,
    Term,
    Trend,
)
from mustalah.brief.shapes import Brief
from mustalah.corpus import questions
from mustalah.corpus.brief import compile_brief
from mustalah.corpus.entities import CorpusEntities, EntityNotFoundError, naming
from mustalah.corpus.fuller_names import COMPARED_NAMES, suggest_fuller_names
from mustalah.corpus.stories import StoryNotFoundError, find_related, find_stories, in_story, story_articles
from mustalah.errors import InputError
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.readings import corpus_keys
from mustalah.glossary.shapes import Suggestion, TermProfile
from mustalah.glossary.suggestions import SEARCHED_WORDS, suggest_merges
from mustalah.readers.dates import time_zone
from mustalah.search.concordance import find_lines
from mustalah.search.matcher import compile_term
from mustalah.search.matches import StoredMatches
from mustalah.search.ranking import score_documents
from mustalah.search.results import describe_hits
from mustalah.store.listing import (
    best_documents,
    count_documents,
    count_labels,
    having_term,
    latest_documents,
    latest_words,
)
from mustalah.store.quoting import latest
from mustalah.store.selection import Selection
from mustalah.store.store import Store
from mustalah.store.stories import without_reprints
from mustalah.store.times import MICROSECOND, from_micros, to_micros
from mustalah.store.view import View
from mustalah.termbase.describing import MAX_SEARCHED_WORDS, SEARCHED_DOCUMENTS, describe_terms, explained_terms
from mustalah.termbase.shapes import DescribedTerm
from mustalah.terminology.lookup import look_up_term
from mustalah.terminology.measures import check_measure
from mustalah.terminology.model import TermModel
from mustalah.terminology.stop_lists import StopRules
from mustalah.terminology.terms import find_keyphrases, find_terms, recount_terms
from mustalah.trends.rising import find_trends, parse_window
from mustalah.trends.time_range import window_end
from mustalah.trends.timeline import find_timeline
from mustalah.watchlists.shapes import SavedWatchlist


class QuestionScope(NamedTuple):
    """The documents that a question's filters select, with the corpus's rules for them."""

    store: Store
    view: View
    glossary: Glossary
    stop_rules: StopRules
    term_model: Callable[[], TermModel]
    found: StoredMatches | None = None  # What the question's query finds in the whole corpus.
    watchlists: Mapping[str, SavedWatchlist] | None = None
    is_unhurried: bool = False


class LazyItemList(NamedTuple):
    """A page whose items are read as they are taken, as JSON, and the number on all pages."""

    items: Iterator[Raw]
    total: int


@singledispatch
def answer(question: questions.Question[Any], scope: QuestionScope) -> Any:
    """Compute a question's answer. That of a paged one is a `ItemList` or a `LazyItemList`."""
    raise NotImplementedError(type(question).__name__)


@answer.register
def _terms(question: questions.TermsQuestion, scope: QuestionScope) -> list[Term]:
    view, measure, against = scope.view, question.measure, question.against
    check_measure(measure, question.single_words)
    if against is not None and measure != "keyness":
        raise InputError(f"against is for the measure keyness, not {measure}")
    with nullcontext() if against is None else scope.store.view(against) as other:
        if other and other.size[0] and view.size[0] and other.fingerprint != view.fingerprint:
            raise InputError(f"{against!r} was built by another tagger or version: run `mustalah reindex`")
        options = question.top, measure, question.single_words, question.min_frequency, other, question.kind
        rules = scope.stop_rules if question.use_stop_list else None
        # In a termbase, foreign words belong in their term's row, and need none of their own.
        filters = question.search, question.undecided, isinstance(question, questions.TermbaseQuestion)
        return find_terms(view, scope.glossary, rules, scope.term_model(), *options, *filters)


@answer.register
def _termbase(question: questions.TermbaseQuestion, scope: QuestionScope) -> list[DescribedTerm]:
    searched = scope.view if scope.is_unhurried else latest(scope.view, SEARCHED_DOCUMENTS, MAX_SEARCHED_WORDS)
    terms, explained = _terms(question, scope), explained_terms(searched, scope.glossary)
    if question.glossed:
        listed = {term.key for term in terms}
        others = [one.as_term(key) for key, one in explained.items() if key not in listed]
        rules = scope.stop_rules if question.use_stop_list else None
        options = question.min_frequency, question.kind, question.search, question.undecided
        terms += recount_terms(searched, scope.glossary, rules, scope.term_model(), others, *options)[:MAX_TOP]
    return describe_terms(scope.view, searched, scope.glossary, terms, explained)


@answer.register
def _term(question: questions.TermQuestion, scope: QuestionScope) -> TermProfile:
    profile = look_up_term(scope.view, scope.glossary, scope.stop_rules, question.term)
    entities = CorpusEntities(scope.view, scope.glossary)
    thing = entities.find_written(profile.text)
    named = None if thing is None else entities.describe(scope.view, thing)
    return replace(profile, entity=named.key if named else None)


@answer.register
def _keyphrases(question: questions.KeyphrasesQuestion, scope: QuestionScope) -> list[CorpusKeyphrase]:
    return find_keyphrases(
        scope.view, scope.glossary, scope.stop_rules, scope.term_model(), question.top, question.search
    )


@answer.register
def _trends(question: questions.TrendsQuestion, scope: QuestionScope) -> list[Trend]:
    view, window = scope.view, parse_window(question.window)
    if (since := view.selection.since) is not None:
        if not view.size[0]:
            return []
        end = window_end(view)
        if (window := (to_micros(end) - to_micros(since) + 1) * MICROSECOND) > parse_window("3660d"):
            raise InputError("since must lie within ten years of the window's end")
        view = view.of(replace(view.selection, since=None, until=end))
    return find_trends(view, scope.glossary, scope.stop_rules, scope.term_model(), question.top, window)


@answer.register
def _brief(question: questions.BriefQuestion, scope: QuestionScope) -> Brief:
    def rising(view: View, top: int, window: timedelta) -> list[Trend]:
        return find_trends(view, scope.glossary, scope.stop_rules, scope.term_model(), top, window)

    query = scope.found.queries[0] if scope.found else None
    return compile_brief(question, scope.view, scope.glossary, scope.watchlists or {}, query, rising)


@answer.register
def _concordance(question: questions.ConcordanceQuestion, scope: QuestionScope) -> list[Line]:
    return find_lines(scope.view, scope.glossary, question.term, question.sort, question.start, question.limit)


@answer.register
def _timeline(question: questions.TimelineQuestion, scope: QuestionScope) -> list[Point]:
    subject, mentions = question.term or scope.found, None
    if question.entity and not subject:
        entities = CorpusEntities(scope.view, scope.glossary)
        mentions = entities.mentions(scope.view, entities.find(question.entity))
    return find_timeline(scope.view, scope.glossary, subject or mentions, question.interval, time_zone(question.tz))


@answer.register
def _documents(question: questions.DocumentsQuestion, scope: QuestionScope) -> LazyItemList:
    view, found, aliases, scores = scope.view, scope.found, scope.glossary.aliases, None
    if question.term:
        view = having_term(view, corpus_keys(view, aliases, question.term))
    listed = without_reprints(view) if question.fold else view
    if question.sort != "relevance":
        docs = latest_documents(listed, question.start, question.limit, by_arrival=question.sort == "arrival")
    elif found is None:
        raise InputError("sort=relevance needs a query")
    else:
        every = score_documents(found, aliases, question.boilerplate)
        docs, scores = best_documents(listed, found.docs, every, question.start, question.limit).values()
    if question.term and not found:
        found = StoredMatches(view.of(Selection(), docs), [compile_term(question.term, aliases)])
    return LazyItemList(describe_hits(view, docs, found, scores, question.fold), count_documents(listed))


@answer.register
def _related(question: questions.RelatedQuestion, scope: QuestionScope) -> list[Raw]:
    return find_related(scope.view, question.id, question.top)


@answer.register
def _stories(question: questions.StoriesQuestion, scope: QuestionScope) -> list[Story]:
    return find_stories(_period(scope.view, question.window), question.top, question.sort, question.min_size)


@answer.register
def _story(question: questions.StoryQuestion, scope: QuestionScope) -> StoryProfile:
    view = in_story(scope.view, question.id)
    if not (found := find_stories(view, 1)):
        raise StoryNotFoundError(f"none of the documents of story {question.id} passes the filters")
    timeline = find_timeline(view, scope.glossary, None, question.interval, time_zone(question.tz))
    return StoryProfile(**asdict(found[0]), articles=story_articles(view), timeline=timeline)


@answer.register
def _entities(question: questions.EntitiesQuestion, scope: QuestionScope) -> list[CountedEntity]:
    view = _period(scope.view, question.window)
    return CorpusEntities(view, scope.glossary).rank(view, question.top, question.type)


@answer.register
def _entity(question: questions.EntityQuestion, scope: QuestionScope) -> EntityProfile:
    view, entities = _period(scope.view, question.window), CorpusEntities(scope.view, scope.glossary)
    thing = entities.find(question.key)
    own = entities.describe(view, thing)
    if own is None:
        raise EntityNotFoundError(
            f"no name is listed as {question.key[:100]!r}: give a key, or a name as the documents write it"
        )
    mentions = entities.mentions(view, thing)
    within = naming(view, mentions["doc"])
    others = [one for one in entities.rank(within, question.top + 1, compare=False) if one.key != own.key]
    timeline = find_timeline(view, scope.glossary, mentions, question.interval, time_zone(question.tz or ""))
    sources = count_labels(within, "source", MAX_TOP)
    return EntityProfile(**asdict(own), sources=sources, timeline=timeline, appears_with=others[: question.top])


def _period(view: View, window: str | None) -> View:
    """The view with both ends of its time set, if it has a start or a length."""
    since = view.selection.since
    if window and since:
        raise InputError("give since or window, not both")
    if not (window or since):
        return view
    end = window_end(view.of(replace(view.selection, matching=None)))
    start = since or from_micros(to_micros(end) - parse_window(window or "") // MICROSECOND + 1)
    return view.of(replace(view.selection, since=start, until=max(start, end)))


@answer.register
def _facets(question: questions.FacetsQuestion, scope: QuestionScope) -> Facets:
    view = _period(scope.view, question.window) if question.window else scope.view
    selection = view.selection
    topics = count_labels(view.of(replace(selection, topic=None)), "topic", MAX_TOP)
    sources = count_labels(view.of(replace(selection, source=None)), "source", MAX_TOP)
    ends = {"since": selection.since, "until": selection.until} if question.window else {}
    return replace(Facets(topics, sources, count_documents(view)), **ends)


@answer.register
def _suggestions(question: questions.SuggestionsQuestion, scope: QuestionScope) -> list[Suggestion]:
    view, glossary = latest_words(scope.view, SEARCHED_WORDS), scope.glossary
    found = [] if question.kind == "name" else suggest_merges(view, glossary, question.top)
    if question.kind != "spelling":
        things = CorpusEntities(view, glossary).rank(view, COMPARED_NAMES, compare=False)
        spelled = {frozenset((one.term, one.into)) for one in found}
        found += (one for one in suggest_fuller_names(things, glossary) if {one.term, one.into} not in spelled)
    return sorted(found, key=lambda one: -one.score)[: question.top]
