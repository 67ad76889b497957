"""What a corpus says as a whole: terms, keyphrases, trends, concordances, and the stop list that shapes them."""

from collections.abc import Sequence
from io import BytesIO
from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Depends, Query, Request, Response
from msgspec import Raw

from mustalah.answers import (
    MAX_TOP,
    DocumentWithResult,
    Facets,
    Interval,
    Line,
    Measure,
    Order,
    Point,
    Term,
    Trend,
)
from mustalah.terminology.exports import EXPORTS
from mustalah.terminology.stop_lists import StopList
from mustalah_services.gateway.inputs import SMALL_BODY_BYTES, CorpusName, CorpusPath, read_body
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.searching import Searched
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.protocol.calls import terms as calls
from mustalah_services.protocol.calls.terms import Filters
from mustalah_services.protocol.shapes import Page

router = APIRouter(prefix="/v1/corpora/{name}", tags=["terms"])

Top = Annotated[int, Query(ge=1, le=MAX_TOP)]
Limit = Annotated[int, Query(ge=1, le=500, description="Items on a page.")]
Offset = Annotated[int, Query(ge=0, lt=2**30, description="The `next` of the page before.")]
Topic = Annotated[str | None, Query(description="The given topic, or else the predicted one.")]
Time = Annotated[str | None, Query(description="Inclusive. A date alone means that whole day, in UTC.")]
TermText = Annotated[str, Query(description="Any written form.", examples=["القطاع الخاص"])]
Format = Annotated[Literal["json", "jsonl", "csv", "tbx"], Query(alias="format")]


async def _filters(topic: Topic = None, source: str | None = None, since: Time = None, until: Time = None) -> Filters:
    return Filters(topic=topic, source=source, since=since, until=until)


Filtered = Annotated[Filters, Depends(_filters)]
_TERMS = answers(Page[Term])
_TERMS[200]["content"] |= {media_type.partition(";")[0]: {} for _, media_type in EXPORTS.values()}


@router.get("/terms", responses=_TERMS)
async def list_terms(
    stack: StackParameter,
    name: CorpusPath,
    filters: Filtered,
    top: Top = 100,
    measure: Annotated[str, Query(json_schema_extra={"enum": list(get_args(Measure))})] = "termhood",
    single_words: bool = False,
    min_frequency: Annotated[int, Query(ge=1, lt=2**31)] = 1,
    stop_list: Annotated[bool, Query(description="Whether stop lists apply.")] = True,
    against: Annotated[CorpusName | None, Query(description="A corpus for `keyness` to compare with.")] = None,
    output_format: Format = "json",
) -> Response:
    """The corpus's terms, best first."""
    call = calls.FindTerms(name, filters, top, measure, single_words, min_frequency, stop_list, against)
    return _export(await stack.statistics.call(call), output_format, "terms")


@router.get("/keyphrases", responses=_TERMS)
async def list_keyphrases(
    stack: StackParameter, name: CorpusPath, filters: Filtered, top: Top = 100, output_format: Format = "json"
) -> Response:
    """The phrases that are key in most documents. The score is their share of the documents."""
    return _export(await stack.statistics.call(calls.FindKeyphrases(name, filters, top)), output_format, "keyphrases")


@router.get("/trends", responses=answers(Page[Trend]))
async def list_trends(
    stack: StackParameter,
    name: CorpusPath,
    top: Annotated[int, Query(ge=1, le=500)] = 20,
    window: Annotated[str, Query(description="Such as 30m, 24h, 7d or 2w.")] = "24h",
    until: Annotated[str | None, Query(description="Where the window ends. Default: the latest document.")] = None,
    topic: Topic = None,
    source: str | None = None,
) -> Response:
    """The terms and names that rise in a window, against the time before it."""
    return reply(Page(await stack.statistics.call(calls.FindTrends(name, top, window, until, topic, source))))


@router.get("/concordance", responses=answers(Page[Line]))
async def list_lines(
    stack: StackParameter,
    name: CorpusPath,
    filters: Filtered,
    term: TermText,
    sort: Annotated[Order, Query(description="The latest first, or by the words before or after.")] = "time",
    cursor: Offset = 0,
    limit: Limit = 50,
) -> Response:
    """A term's occurrences in context."""
    lines = await stack.statistics.call(calls.FindLines(name, filters, term, sort, cursor, limit + 1))
    return _page(lines, cursor, limit)


@router.get("/timeline", responses=answers(Page[Point]))
async def list_points(
    stack: StackParameter, name: CorpusPath, filters: Filtered, term: TermText, interval: Interval | None = None
) -> Response:
    """A term's counts over time."""
    return reply(Page(await stack.statistics.call(calls.FindTimeline(name, filters, term, interval))))


@router.get("/documents", responses=answers(Page[DocumentWithResult]))
async def list_documents(
    stack: StackParameter,
    name: CorpusPath,
    filters: Filtered,
    search: Searched,
    term: Annotated[str | None, Query(description="Any written form.")] = None,
    cursor: Offset = 0,
    limit: Limit = 50,
) -> Response:
    """Documents with their results, the latest first."""
    found = await stack.statistics.call(calls.FindDocuments(name, filters, term or None, search, cursor, limit + 1))
    return _page([Raw(document) for document in found], cursor, limit)


@router.get("/facets", responses=answers(Facets))
async def get_facets(stack: StackParameter, name: CorpusPath, filters: Filtered) -> Response:
    """The topics and sources to filter by, each with its number of documents."""
    return reply(await stack.statistics.call(calls.GetFacets(name, filters)))


@router.get("/stop-list", responses=answers(StopList))
async def get_stop_list(stack: StackParameter, name: CorpusPath) -> Response:
    return reply(await stack.statistics.call(calls.GetStopList(name)))


@router.put(
    "/stop-list", responses=answers(StopList), openapi_extra=takes(StopList, **{"text/plain": {"type": "string"}})
)
async def set_stop_list(
    request: Request,
    stack: StackParameter,
    name: CorpusPath,
    topic: Annotated[str | None, Query(description="Replace only this topic's entries.")] = None,
) -> Response:
    """Replace the stop list, from JSON or from a file. It applies at once, to the documents already stored too."""
    body = await read_body(request, SMALL_BODY_BYTES)
    stop_list = StopList.read(BytesIO(body), "body")
    return reply(await stack.statistics.call(calls.SetStopList(name, stop_list, topic or None)))


@router.delete("/stop-list", status_code=204)
async def clear_stop_list(stack: StackParameter, name: CorpusPath, topic: str | None = None) -> None:
    """Go back to the general stop list, for the corpus or for one topic."""
    await stack.statistics.call(calls.GetStopList(name))
    await stack.statistics.call(calls.SetStopList(name, StopList(), topic or None))


def _export(terms: list[Term], output_format: str, stem: str) -> Response:
    if output_format not in EXPORTS:
        return reply(Page(terms))
    write, media_type = EXPORTS[output_format]
    return Response(
        write(terms), 200, {"Content-Disposition": f'attachment; filename="{stem}.{output_format}"'}, media_type
    )


def _page(found: Sequence[Any], start: int, limit: int) -> Response:
    """`found` holds one item beyond the page, if there is any."""
    return reply(Page(list(found[:limit]), str(start + limit) if len(found) > limit else None))
