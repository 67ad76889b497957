"""A route for each question about a corpus, made from its struct, and the stop list that shapes the answers."""

from inspect import Parameter, signature
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Query, Request, Response
from msgspec import NODEFAULT, UNSET, Raw

from mustalah.answers import Term
from mustalah.corpus.questions import QUESTIONS, Question, QuestionParameter, parameters_of
from mustalah.terminology.exports import EXPORTS
from mustalah.terminology.stop_lists import StopList
from mustalah_services.gateway.bodies import UNKNOWN_EXPANSION, receive_body
from mustalah_services.gateway.inputs import SMALL_BODY_BYTES, CorpusPath
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.protocol.calls import terms as calls
from mustalah_services.protocol.shapes import MAX_PAGE_ITEMS, PARTIAL_HEADER, Page

router = APIRouter(prefix="/v1/corpora/{name}")

Format = Annotated[Literal["json", "jsonl", "csv", "tbx"], Query(alias="format")]
# Generated clients name their methods after these. Any other is `list_` and the question's name.
_OPERATION_IDS = {
    "concordance": "list_lines", "timeline": "list_points", "facets": "get_facets", "suggestions": "suggest_merges",
}  # fmt: skip


def _add_question_route(kind: type[Question[Any]]) -> None:
    item = kind.item_type()

    async def ask(stack: StackParameter, name: CorpusPath, output_format: Format = "json", **given: Any) -> Response:
        answer = await stack.statistics.call(calls.Ask(name, kind(**given)))
        headers = {PARTIAL_HEADER: "true"} if answer.partial else {}
        if output_format in EXPORTS:
            write, media_type = EXPORTS[output_format]
            headers["Content-Disposition"] = f'attachment; filename="{kind.name()}.{output_format}"'
            return Response(write(msgspec.json.decode(answer.content, type=list[Term])), 200, headers, media_type)
        content: Any = Raw(answer.content)
        page = Page(content, str(answer.next) if answer.next else None, answer.partial or UNSET)
        return reply(page if item else content, 200, headers)

    stack, name, output_format, _ = signature(ask).parameters.values()
    parameters = [stack, name, *map(_query_parameter, parameters_of(kind))]
    responses = answers(Page[item] if item else kind.answer_type())  # type: ignore[valid-type]
    if item is Term:
        parameters.append(output_format.replace(kind=Parameter.KEYWORD_ONLY))
        responses[200]["content"] |= {media_type.partition(";")[0]: {} for _, media_type in EXPORTS.values()}
    ask.__signature__ = signature(ask).replace(parameters=parameters)  # type: ignore[attr-defined]
    operation_id = _OPERATION_IDS.get(kind.name(), f"list_{kind.name()}")
    tag = kind.path().rpartition("/")[0] or "terms"
    router.get(f"/{kind.path()}", name=operation_id, tags=[tag], description=kind.__doc__, responses=responses)(ask)


def _query_parameter(one: QuestionParameter) -> Parameter:
    meta, highest = one.meta, MAX_PAGE_ITEMS if one.name == "limit" else one.meta.le
    query = Query(alias=one.http_name, description=meta.description, examples=meta.examples, ge=meta.ge, le=highest)
    default = Parameter.empty if one.default is NODEFAULT else one.default
    return Parameter(one.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[one.type, query])


for _kind in QUESTIONS:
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
