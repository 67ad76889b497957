"""One document's result at once, from the gateway's own copy of the library."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from mustalah.analysis.analyzer import AnalysisOptions
from mustalah.errors import CorpusNotFoundError
from mustalah.readers import document_from_record
from mustalah.readers.limits import MAX_LINE_BYTES
from mustalah.results import Result
from mustalah_services.gateway.bodies import receive_body
from mustalah_services.gateway.inputs import CorpusName, PostedDocument, decode_json
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.pipeline.analysis import REPEATED_SEGMENTS, corpus_options

router = APIRouter(tags=["analysis"])

_MEMORY_PER_BYTE = 48


@router.post("/v1/extract", responses=answers(Result), openapi_extra=takes(PostedDocument))
async def extract(
    request: Request,
    stack: StackParameter,
    top: Annotated[int, Query(ge=1, le=1000)] = 10,
    min_score: Annotated[float | None, Query(ge=0, le=1, description="Without it, only filler is left out.")] = None,
    corpus: Annotated[
        CorpusName | None, Query(description="Use this corpus's model, vocabulary, frequencies and lists.")
    ] = None,
    explain: Annotated[bool, Query(description="Say why each phrase ranked where it did.")] = False,
) -> Response:
    """A document's keyphrases and topics. Nothing is stored."""
    body = await receive_body(request, MAX_LINE_BYTES, _MEMORY_PER_BYTE)

    def analyse() -> Response:
        document = document_from_record(decode_json(body.open().read()))  # type: ignore[arg-type]
        analyzer, options = stack.analyzer, AnalysisOptions(top=top, min_score=min_score, explain=explain)
        repeated = None
        if corpus:
            if not (state := stack.published.of(corpus)).exists:
                raise CorpusNotFoundError(f"no corpus is named {corpus!r}")
            analyzer, options = stack.analyzers.of(state), options | corpus_options(state)
            repeated = state.get(REPEATED_SEGMENTS)
        return reply(analyzer.classify(analyzer.candidates([document], repeated), **options).results[0])

    return await body.run(analyse)
