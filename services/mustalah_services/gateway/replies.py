"""JSON answers, and errors as `application/problem+json`."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from msgspec import Struct
from redis import RedisError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from mustalah.errors import InputError, MustalahError, TooLongError
from mustalah_services.pipeline.outages import redis_problem, with_disk_cause
from mustalah_services.protocol.problems import (
    InternalError,
    MalformedBodyError,
    ProblemError,
    Refusal,
    RelayedError,
    TooLargeError,
    as_refusal,
)

PROBLEM_TYPE = "application/problem+json"
_LISTED_FAULTS = 5


class Problem(Struct, omit_defaults=True):
    """`facts` let a program word the cause itself: a `limit`, or a `file` and its `columns`."""

    title: str
    status: int
    detail: str
    code: str
    facts: dict[str, Any] = {}


def reply(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Structs and containers as JSON. `msgspec.Raw` passes through as it is."""
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def problem(error: MustalahError, headers: Mapping[str, str] | None = None) -> Response:
    refusal = as_refusal(error)
    body = Problem(HTTPStatus(refusal.status).phrase, refusal.status, refusal.detail, refusal.code, refusal.facts)
    wait = {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
    close = {"Connection": "close"} if refusal.status == HTTPStatus.REQUEST_TIMEOUT else {}
    return Response(msgspec.json.encode(body), refusal.status, {**wait, **close, **(headers or {})}, PROBLEM_TYPE)


def answer_errors(app: FastAPI) -> None:
    for kind in (MustalahError, RedisError, RequestValidationError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _answer_error)


async def _answer_error(request: Request, error: Exception) -> Response:
    match error:
        case ProblemError() | RedisError():
            cause = redis_problem(error) if isinstance(error, RedisError) else error
            return problem(with_disk_cause(cause, request.app.state.stack.settings))
        case MustalahError():
            return problem(error)
        case RequestValidationError():
            faults = [
                f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}"
                for fault in error.errors()[:_LISTED_FAULTS]
            ]
            if (first := error.errors()[0])["type"] == "string_too_long":
                return problem(TooLongError("; ".join(faults), limit=first["ctx"]["max_length"]))
            return problem(InputError("; ".join(faults)))
        case HTTPException():
            status, detail = HTTPStatus(error.status_code), str(error.detail)
            if status in (404, 405) and detail == status.phrase:
                detail = f"there is no {request.method} {request.scope['path'][:200]}: see /docs"
            code = {400: MalformedBodyError.code, 413: TooLargeError.code}.get(status, status.name.lower())
            return problem(RelayedError(Refusal(status, code, detail)), error.headers)
        case ClientDisconnect():
            return problem(MalformedBodyError("the request was cut short"))
    return problem(InternalError("the gateway failed: see its log"))
