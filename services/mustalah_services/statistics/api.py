"""The HTTP side of statistics: `POST /CallName` with MessagePack, for callers that know the token."""

import asyncio
import logging
import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from duckdb import FatalException
from redis import RedisError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from mustalah.columns import pack, unpack
from mustalah.errors import MustalahError
from mustalah.store.commits import StoreError
from mustalah_services.pipeline.outages import redis_problem
from mustalah_services.protocol.problems import (
    InternalError,
    UnauthorizedError,
    UnavailableError,
    as_refusal,
)
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.registry import OPERATIONS
from mustalah_services.statistics.writer import STORAGE_ERRORS, abandon_store

_MEDIA_TYPE = "application/msgpack"
# Each kind of call has its own threads, so that slow questions keep nothing else waiting.
_THREADS = {"admission": 2, "quick": 8, "change": 4, "stream": 4, "question": 3}
_log = logging.getLogger(__name__)


class Api:
    def __init__(self, context: Context) -> None:
        self.token = secrets.token_urlsafe(24)
        self._context = context
        self._threads = {name: ThreadPoolExecutor(size, name) for name, size in _THREADS.items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, name = Request(scope, receive), scope["path"].removeprefix("/")
        if not secrets.compare_digest(
            request.headers.get("authorization", "").encode(), f"Bearer {self.token}".encode()
        ):
            response = _refuse(UnauthorizedError("only the stack's own services may call statistics"))
        elif name not in OPERATIONS:
            response = _refuse(UnavailableError(f"statistics has no call {name}: run the same version everywhere"))
        else:
            try:
                body = await request.body()
            except ClientDisconnect:
                return
            threads = self._threads[OPERATIONS[name][0].pool]
            response = await asyncio.get_running_loop().run_in_executor(threads, self._answer, name, body)
        await response(scope, receive, send)

    def _answer(self, name: str, body: bytes) -> Response:
        kind, handler = OPERATIONS[name]
        try:
            reply = handler(self._context, unpack(body, kind))
            return _send_file(reply) if isinstance(reply, Path) else Response(pack(reply), media_type=_MEDIA_TYPE)
        except StoreError as error:
            return _refuse(UnavailableError(str(error)))
        except MustalahError as error:
            return _refuse(error)
        except RedisError as error:
            return _refuse(redis_problem(error))
        except FatalException as error:
            abandon_store(error)
        except STORAGE_ERRORS as error:
            _log.error("the store failed", extra={"call": name, "error": str(error)})
            return _refuse(UnavailableError("the store can't be read or written: see the log of statistics"))
        except Exception:
            _log.exception("a call failed", extra={"call": name})
            return _refuse(InternalError("the statistics service failed: see its log"))


def _refuse(error: MustalahError) -> Response:
    refusal = as_refusal(error)
    return Response(pack(refusal), refusal.status, media_type=_MEDIA_TYPE)


def _send_file(path: Path) -> Response:
    size, file = path.stat().st_size, path.open("rb")
    # Removed while open, so that it goes however the transfer ends.
    path.unlink()
    chunks = iter(lambda: file.read(2**20), b"")
    return StreamingResponse(chunks, headers={"content-length": str(size)}, media_type=_MEDIA_TYPE)
