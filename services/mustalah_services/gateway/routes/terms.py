"""A route for each question about a corpus, made from its struct, and the stop list that shapes the answers."""

from collections.abc import Iterator
from inspect import Parameter, signature
from tempfile import TemporaryFile
from typing import IO, Annotated, Any, Literal, get_args

import msgspec
from anyio import from_thread, to_thread
from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import NODEFAULT, UNSET, Raw
from msgspec.structs import replace

from mustalah.answers import EncodedAnswer, Term
from mustalah.corpus.exports import MEDIA_TYPES, write_export
from mustalah.corpus.questions import MAX_COUNT, QUESTIONS, BriefQuestion, Question, QuestionParameter, parameters_of
from mustalah.errors import InputError
from mustalah.readers.dates import time_zone
from mustalah.terminology.stop_lists import StopList
from mustalah_services.gateway.bodies import UNKNOWN_EXPANSION, receive_body
from mustalah_services.gateway.inputs import SMALL_BODY_BYTES, CorpusPath
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.routes.corpora import DOCUMENT_PATH
from mustalah_services.gateway.stack import Stack, StackParameter
from mustalah_services.protocol.calls import terms as calls
from mustalah_services.protocol.shapes import MAX_PAGE_ITEMS, PARTIAL_HEADER, Page

router = APIRouter(prefix="/v1/corpora/{name}")

MAX_EXPORTED = 100_000

_Format = Literal["json", "jsonl", "csv", "xlsx"]
_FORMAT = Query(alias="format", description="A file has the whole list, unless `limit` is given.")
# Generated clients name their methods after these. Any other is `list_` and the question's name.
_OPERATION_IDS = {
    "concordance": "list_lines", "timeline": "list_points", "facets": "get_facets", "entity": "get_entity",
    "suggestions": "suggest_merges", "term": "get_term",
    "story": "get_story",
}  # fmt: skip


def _add_question_route(kind: type[Question[Any]]) -> None:
    item = kind.item_type()

    async def ask(
        request: Request, stack: StackParameter, name: CorpusPath, output_format: str = "json", **given: Any
    ) -> Response:
        question = kind(**given).for_format(output_format)
        if output_format != "json" and "limit" in given and "limit" not in request.query_params:
            question = replace(question, limit=MAX_COUNT)
        answer = await stack.statistics.call(calls.Ask(name, question))
        headers = {PARTIAL_HEADER: "true"} if answer.partial else {}
        if output_format != "json":
            headers["Content-Disposition"] = f'attachment; filename="{kind.name()}.{output_format}"'
            file = await to_thread.run_sync(_export, stack, name, question, answer, output_format)
            return StreamingResponse(_chunks(file), 200, headers, MEDIA_TYPES[output_format])
        content: Any = Raw(answer.content)
        page = Page(content, str(answer.next) if answer.next else None, answer.partial or UNSET, answer.total)
        return reply(page if item else content, 200, headers)

    *parameters, output_format, _ = signature(ask).parameters.values()
    parameters += (http_parameter(one, kind.path()) for one in parameters_of(kind))
    responses = answers(Page[item] if item else kind.answer_type())  # type: ignore[valid-type]
    if item:
        formats: Any = Literal[_Format, "tbx"] if issubclass(item, Term) else _Format
        parameters.append(output_format.replace(kind=Parameter.KEYWORD_ONLY, annotation=Annotated[formats, _FORMAT]))
        responses[200]["content"] |= {MEDIA_TYPES[one].partition(";")[0]: {} for one in get_args(formats)[1:]}
    ask.__signature__ = signature(ask).replace(parameters=parameters)  # type: ignore[attr-defined]
    operation_id = _OPERATION_IDS.get(kind.name(), f"list_{kind.name()}")
    tag = kind.path().rpartition("/")[0].partition("/")[0] or "terms"
    path = kind.path().replace("documents/{id}", DOCUMENT_PATH)
    router.get(f"/{path}", name=operation_id, tags=[tag], description=kind.__doc__, responses=responses)(ask)


def _export(stack: Stack, corpus: str, question: Any, first: EncodedAnswer, output_format: str) -> IO[bytes]:
    """Write an answer to a temporary file, asking for its later pages as they are needed."""
    if (size := min(first.total, getattr(question, "limit", MAX_COUNT))) > MAX_EXPORTED:
        raise InputError(f"a file has at most {MAX_EXPORTED:,} rows, not {size:,}: narrow it with since and until")

    def items(answer: EncodedAnswer = first) -> Iterator[Any]:
        yield from msgspec.json.decode(answer.content, type=question.answer_type())
        while answer.next and (left := question.start + question.limit - answer.next) > 0:
            following = calls.Ask(corpus, replace(question, start=answer.next, limit=left))
            answer = from_thread.run(stack.statistics.call, following)
            yield from msgspec.json.decode(answer.content, type=question.answer_type())

    file = TemporaryFile()  # noqa: SIM115
    write_export(file, question.item_type(), items(), output_format, time_zone(question.tz))
    return file


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(2**20), b"")


def http_parameter(one: QuestionParameter, path: str) -> Parameter:
    meta, highest = one.meta, MAX_PAGE_ITEMS if one.name == "limit" else one.meta.le
    place = Path if f"{{{one.name}}}" in path else Query
    query = place(alias=one.http_name, description=meta.description, examples=meta.examples, ge=meta.ge, le=highest)
    default = Parameter.empty if one.default is NODEFAULT else one.default
    return Parameter(one.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[one.type, query])


for _kind in QUESTIONS:
    if _kind is not BriefQuestion:  # It has formats of its own.
        _add_question_route(_kind)


@router.get("/stop-list", tags=["terms"], responses=answers(StopList))
async def get_stop_list(stack: StackParameter, name: CorpusPath) -> Response:
    return reply(await stack.statistics.call(calls.GetStopList(name)))


@router.put(
    "/stop-list",
    tags=["terms"],
    responses=answers(StopList),
    openapi_extra=takes(StopList, **{"text/plain": {"type": "string"}}),
)
async def set_stop_list(
    request: Request,
    stack: StackParameter,
    name: CorpusPath,
    topic: Annotated[str | None, Query(description="Replace only this topic's entries.")] = None,
) -> Response:
    """Replace the stop list, from JSON or from a file. It applies at once, to the documents already stored too."""
    body = await receive_body(request, SMALL_BODY_BYTES, UNKNOWN_EXPANSION)
    stop_list = await body.run(lambda: StopList.read(body.open(), "body"))
    return reply(await stack.statistics.call(calls.SetStopList(name, stop_list, topic or None)))


@router.delete("/stop-list", tags=["terms"], status_code=204)
async def clear_stop_list(stack: StackParameter, name: CorpusPath, topic: str | None = None) -> None:
    """Go back to the general stop list, for the corpus or for one topic."""
    await stack.statistics.call(calls.GetStopList(name))
    await stack.statistics.call(calls.SetStopList(name, StopList(), topic or None))
