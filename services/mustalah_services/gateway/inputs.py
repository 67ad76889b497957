"""Reading requests: names, cursors and JSON bodies."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import Path, Query, Request
from msgspec import Struct
from pydantic import AfterValidator

from mustalah.errors import InputError, TooLongError
from mustalah.readers import decode_record
from mustalah.readers.limits import OverLimitError
from mustalah.readers.streams import DamagedFileError, WrongEncodingError
from mustalah_services.gateway.bodies import RequestBody, receive_body
from mustalah_services.protocol.problems import MalformedBodyError, TooLargeError

Value = TypeVar("Value")

DEFAULT_CORPUS = "default"
SMALL_BODY_BYTES = 8 * 2**20
# The most memory that a byte takes once parsed, as in a list of empty objects.
_JSON_EXPANSION = 32
_MAX_JSON_VALUES = 3_000_000
_TOO_LONG = re.compile(r"Expected `str` of length <= (\d+) - at `\$\.?(.*)`")
_CORPUS_NAME = re.compile(r"\w[\w.-]{0,63}")


def check_corpus_name(name: object) -> str:
    if not isinstance(name, str) or not _CORPUS_NAME.fullmatch(name):
        raise InputError(
            "a corpus's name has 1 to 64 letters, digits, underscores and, after the first, dots or hyphens"
        )
    return name


CorpusName = Annotated[str, AfterValidator(check_corpus_name)]
CorpusPath = Annotated[CorpusName, Path(description="The corpus.", examples=[DEFAULT_CORPUS])]
Cursor = Annotated[int, Query(ge=0, lt=2**62, description="The `next` of the page before.")]


class UnknownParameterError(InputError): ...


async def check_parameters(request: Request) -> None:
    """Refuse a query parameter that the route's description lacks, or a second value where it takes one."""
    # Feed readers and health checks add parameters of their own.
    if not request.scope["query_string"] or request.scope["path"].startswith(("/atom/", "/healthz")):
        return
    described = request.app.openapi()["paths"].get(request.scope["route"].path_format, {})
    if not (operation := described.get(request.method.lower())):
        return
    schemas = {one["name"]: one["schema"] for one in operation.get("parameters", ()) if one["in"] == "query"}
    for name, count in Counter(name for name, _ in request.query_params.multi_items()).items():
        if name not in schemas:
            known = ", ".join(schemas) or "none"
            raise UnknownParameterError(f"{name[:100]}: there is no such parameter here; this route takes {known}")
        if count > 1 and all(kind.get("type") != "array" for kind in schemas[name].get("anyOf", [schemas[name]])):
            raise InputError(f"{name}: it takes one value, and was given {count}")


class PostedDocument(Struct):
    """Only `text` is required. Without an `id`, a document takes a hash of its content."""

    text: str
    id: str = ""
    title: str = ""
    published: datetime | None = None
    source: str = ""
    url: str = ""
    topic: str = ""
    metadata: dict[str, Any] = {}


@contextmanager
def body_errors() -> Iterator[None]:
    """Give the readers' refusals of a whole JSON body their HTTP status."""
    try:
        yield
    except (DamagedFileError, WrongEncodingError) as error:
        raise MalformedBodyError(f"body: {error}") from None
    except OverLimitError as error:
        raise TooLargeError(f"body: {error}") from None


def decode_json(body: bytes) -> object:
    with body_errors():
        return decode_record(body)


async def read_json(request: Request, kind: type[Value], limit: int = SMALL_BODY_BYTES) -> Value:
    return await parse_body(await receive_body(request, limit, _JSON_EXPANSION), kind)


async def parse_body(body: RequestBody, kind: type[Value]) -> Value:
    """The body as a struct, or a 4xx that names the field."""

    def parse() -> Value:
        content = body.open().read()
        if sum(map(content.count, b"{[,")) > _MAX_JSON_VALUES:
            raise TooLargeError(f"the body has more than {_MAX_JSON_VALUES:,} JSON values")
        return msgspec.json.decode(content, type=kind)

    try:
        return await body.run(parse)
    except msgspec.ValidationError as error:
        if long := _TOO_LONG.fullmatch(str(error)):
            raise TooLongError(f"{long[2]}: it may have {int(long[1]):,} characters", limit=int(long[1])) from None
        raise InputError(f"body: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MalformedBodyError(f"body: not valid JSON: {error}") from None
