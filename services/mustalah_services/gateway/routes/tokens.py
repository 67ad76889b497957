"""A text's tokens and lemmas, so that a search engine can treat queries as documents are treated."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from mustalah.errors import InputError
from mustalah.readers import document_from_record
from mustalah.tagging.listing import TaggedToken, list_tokens
from mustalah_services.gateway.bodies import receive_body
from mustalah_services.gateway.inputs import SMALL_BODY_BYTES, PostedDocument, decode_json
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter

router = APIRouter(tags=["analysis"])

# The answer is some thirty times the size of the text.
MAX_CHARACTERS = 1_000_000
_MEMORY_PER_BYTE = 256


class TaggedDocument(Struct):
    id: str
    tokens: list[TaggedToken]


@router.post("/v1/tag", responses=answers(TaggedDocument), openapi_extra=takes(PostedDocument))
async def tag_text(request: Request, stack: StackParameter) -> Response:
    """Each token with its offsets, and its words with their lemmas and parts of speech. Nothing is stored."""
    body = await receive_body(request, SMALL_BODY_BYTES, _MEMORY_PER_BYTE)

    def tag() -> Response:
        document = document_from_record(decode_json(body.open().read()))  # type: ignore[arg-type]
        if document.characters > MAX_CHARACTERS:
            raise InputError(f"text has {document.characters:,} characters; the limit here is {MAX_CHARACTERS:,}")
        return reply(TaggedDocument(document.id, list_tokens(stack.analyzer.tagger, [document])[0]))

    return await body.run(tag)
