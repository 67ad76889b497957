"""Terms, trends, concordances and stop lists."""

from mustalah.answers import Facets, Line, Point, Term, Trend
from mustalah.corpus import stop_lists
from mustalah.corpus.explorer import Explorer
from mustalah.terminology.stop_lists import StopList
from mustalah_services.protocol.calls import terms as calls
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.operations.watchlists import query_of
from mustalah_services.statistics.registry import operation


@operation
def find_terms(context: Context, call: calls.FindTerms) -> list[Term]:
    return Explorer(context.store, call.corpus).terms(
        call.top,
        measure=call.measure,
        single_words=call.single_words,
        min_frequency=call.min_frequency,
        use_stop_list=call.use_stop_list,
        against=call.against,
        **call.filters,
    )


@operation
def find_keyphrases(context: Context, call: calls.FindKeyphrases) -> list[Term]:
    return Explorer(context.store, call.corpus).keyphrases(call.top, **call.filters)


@operation
def find_trends(context: Context, call: calls.FindTrends) -> list[Trend]:
    corpus = Explorer(context.store, call.corpus)
    return corpus.trends(call.top, window=call.window, until=call.until, topic=call.topic, source=call.source)


@operation
def find_lines(context: Context, call: calls.FindLines) -> list[Line]:
    corpus = Explorer(context.store, call.corpus)
    return corpus.concordance(call.term, sort=call.sort, start=call.start, limit=call.limit, **call.filters)


@operation
def find_timeline(context: Context, call: calls.FindTimeline) -> list[Point]:
    return Explorer(context.store, call.corpus).timeline(call.term, interval=call.interval, **call.filters)


@operation
def find_documents(context: Context, call: calls.FindDocuments) -> list[bytes]:
    corpus = Explorer(context.store, call.corpus)
    query = query_of(context, call.corpus, call.search)
    found = corpus.documents(call.term, query=query, start=call.start, limit=call.limit, **call.filters)
    return [stored.to_json() for stored in found]


@operation
def get_facets(context: Context, call: calls.GetFacets) -> Facets:
    return Explorer(context.store, call.corpus).facets(**call.filters)


@operation
def get_stop_list(context: Context, call: calls.GetStopList) -> StopList:
    return Explorer(context.store, call.corpus).stop_list()


@operation
def set_stop_list(context: Context, call: calls.SetStopList) -> StopList:
    return stop_lists.set_stop_list(context.store, call.corpus, call.stop_list, call.topic)
