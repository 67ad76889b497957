"""JSON answers, and errors as `application/problem+json`."""

from collections.abc import Mapping
from http import HTTPStatus

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from msgspec import Struct
from redis import RedisError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from mustalah.errors import MustalahError
from mustalah_services.protocol.problems import as_problem

PROBLEM_TYPE = "application/problem+json"
_LISTED_FAULTS = 5


class Problem(Struct):
    title: str
    status: int
    detail: str


def reply(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Structs and containers as JSON. `msgspec.Raw` passes through as it is."""
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = Problem(HTTPStatus(status).phrase, status, detail.encode(errors="replace").decode())
    return Response(msgspec.json.encode(body), status, headers, PROBLEM_TYPE)


def answer_errors(app: FastAPI) -> None:
    for kind in (MustalahError, RedisError, RequestValidationError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _answer_error)


async def _answer_error(request: Request, error: Exception) -> Response:
    match error:
        case MustalahError():
            refusal = as_problem(error)
            headers = {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else None
            return problem(refusal.status, str(refusal), headers)
        case RedisError():
            return problem(503, f"Redis is unavailable ({type(error).__name__})", {"Retry-After": "1"})
        case RequestValidationError():
            faults = [
                f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}"
                for fault in error.errors()[:_LISTED_FAULTS]
            ]
            return problem(422, "; ".join(faults))
        case HTTPException(status_code=404 | 405) if error.detail == HTTPStatus(error.status_code).phrase:
            detail = f"there is no {request.method} {request.scope['path'][:200]}: see /docs"
            return problem(error.status_code, detail, error.headers)
        case HTTPException():
            return problem(error.status_code, str(error.detail), error.headers)
        case ClientDisconnect():
            return problem(400, "the request was cut short")
    return problem(500, "the gateway failed: see its log")
