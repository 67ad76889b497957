"""The brief, as JSON or as a file to hand on."""

from inspect import signature
from typing import Annotated, Any

import msgspec
from anyio import to_thread
from fastapi import APIRouter, Query, Response
from msgspec import Raw

from mustalah.brief.files import MEDIA_TYPES, BriefFormat, write_brief
from mustalah.brief.html import POLICY
from mustalah.brief.shapes import Brief
from mustalah.corpus.questions import BriefQuestion, parameters_of
from mustalah_services.gateway.inputs import CorpusPath
from mustalah_services.gateway.openapi import answers
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.routes.terms import http_parameter
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.protocol.calls import terms as calls
from mustalah_services.protocol.shapes import PARTIAL_HEADER

router = APIRouter(tags=["terms"])


async def get_brief(
    stack: StackParameter,
    name: CorpusPath,
    file_format: Annotated[BriefFormat, Query(alias="format", description="`html` is one file.")] = "json",
    **given: Any,
) -> Response:
    answer = await stack.statistics.call(calls.Ask(name, BriefQuestion(**given)))
    headers = {PARTIAL_HEADER: "true"} if answer.partial else {}
    if file_format == "json":
        return reply(Raw(answer.content), 200, headers)
    brief = msgspec.json.decode(answer.content, type=Brief)
    day = f"-{brief.until.date()}" if brief.until else ""
    disposition = "inline" if file_format == "html" else "attachment"
    headers |= {
        "Content-Disposition": f'{disposition}; filename="brief{day}.{file_format}"',
        "Content-Security-Policy": POLICY,
    }
    return Response(await to_thread.run_sync(write_brief, brief, file_format), 200, headers, MEDIA_TYPES[file_format])


def _add_route() -> None:
    *own, _ = signature(get_brief).parameters.values()
    parameters = [*own, *(http_parameter(one, "") for one in parameters_of(BriefQuestion))]
    get_brief.__signature__ = signature(get_brief).replace(parameters=parameters)  # type: ignore[attr-defined]
    responses = answers(Brief)
    responses[200]["content"] |= {"text/html": {}, MEDIA_TYPES["docx"]: {}}
    router.get("/v1/corpora/{name}/brief", description=BriefQuestion.__doc__, responses=responses)(get_brief)


_add_route()
