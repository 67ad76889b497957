"""Request bodies: they wait on disk, and are worked on within one memory budget."""

import asyncio
import gc
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, TypeVar

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mustalah_services.protocol.problems import DiskFullError, ProblemError, TooLargeError
from mustalah_services.runtime.memory import trim
from mustalah_services.runtime.settings import Settings

Value = TypeVar("Value")

FORM = "multipart/form-data"
# For a body that may be compressed and is read in one go.
UNKNOWN_EXPANSION = float("inf")
_MEBIBYTE = 2**20
# The bytes that a request may take in each lane but the last, and how many requests the lane holds.
_SMALLER_LANES = ((_MEBIBYTE, 64), (4 * _MEBIBYTE, 8), (48 * _MEBIBYTE, 2))
_LONGEST_WAIT_SECONDS = 60
_SLOWEST_BYTES_PER_SECOND = 4096
_IN_MEMORY_BYTES = 2**16
_LARGEST_BODIES_ON_DISK = 16
_MAX_FILES = 10_000


class UploadTimeoutError(ProblemError):
    status = 408


class GatewayBusyError(ProblemError):
    status, retry_after = 429, 5


class MemoryLane:
    """A part of the budget. It has threads of its own, so that its requests wait for no other lane's."""

    def __init__(self, allowance: int, requests: int) -> None:
        self.allowance = allowance
        self.places = asyncio.Semaphore(requests)
        self.threads = ThreadPoolExecutor(min(requests, 4), "body")


class Budget:
    """The memory and the disk that all bodies share."""

    def __init__(self, settings: Settings) -> None:
        self.max_body, self.idle_seconds = settings.max_body, settings.upload_seconds
        largest = max(settings.max_body, 256 * _MEBIBYTE)
        # A job's text is in memory four times at most: as strings, as their UTF-8, as batches, and in transit.
        self.lanes = [MemoryLane(*lane) for lane in (*_SMALLER_LANES, (4 * largest, 1))]
        self.free_disk = _LARGEST_BODIES_ON_DISK * settings.max_body


class RequestBody:
    """One request's body and its place in the budget, which it keeps until it is answered."""

    def __init__(self, budget: Budget, request: Request) -> None:
        self._budget, self._request = budget, request
        self._file: IO[bytes] = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._lane: MemoryLane | None = None
        self.size = 0

    @property
    def media_type(self) -> str:
        return self._request.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def allowance(self) -> int:
        """The bytes of memory that the request may take."""
        return self._lane.allowance if self._lane else 0

    @property
    def in_last_lane(self) -> bool:
        return self._lane is self._budget.lanes[-1]

    def open(self) -> IO[bytes]:
        self._file.seek(0)
        return self._file

    async def run(self, work: Callable[[], Value]) -> Value:
        """Do blocking work on a thread of the request's lane."""
        return await asyncio.get_running_loop().run_in_executor(self._lane.threads if self._lane else None, work)

    @asynccontextmanager
    async def form(self) -> AsyncIterator[FormData]:
        file = self.open()

        async def replay() -> Message:
            chunk = await self.run(lambda: file.read(_MEBIBYTE // 4))
            return {"type": "http.request", "body": chunk, "more_body": bool(chunk)}

        with _naming_disk():
            form = await Request(self._request.scope, replay).form(max_files=_MAX_FILES)
        try:
            yield form
        finally:
            await form.close()

    async def receive(self, limit: int) -> None:
        """Store the whole body, unless it passes a limit, stalls or trickles."""
        budget, clock = self._budget, asyncio.get_running_loop().time
        announced = int(self._request.headers.get("content-length", 0))
        self._check_size(announced, announced, limit)
        deadline = clock() + budget.idle_seconds
        try:
            async with asyncio.timeout_at(deadline) as timeout:
                async for chunk in self._request.stream():
                    self._check_size(self.size + len(chunk), len(chunk), limit)
                    deadline = min(deadline + len(chunk) / _SLOWEST_BYTES_PER_SECOND, clock() + budget.idle_seconds)
                    timeout.reschedule(deadline)
                    await self._append(chunk)
        except TimeoutError:
            raise UploadTimeoutError(f"the body stalled, or came too slowly, after {self.size:,} bytes") from None

    async def reserve(self, memory: float) -> None:
        """Wait in turn for a place in the first lane that allows this much memory, or else in the last."""
        await self.release()  # Two requests that each held a place could wait for each other.
        lanes = self._budget.lanes
        lane = next((lane for lane in lanes if memory <= lane.allowance), lanes[-1])
        try:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                await lane.places.acquire()
        except TimeoutError:
            raise GatewayBusyError("the gateway's memory is taken by other requests of this size") from None
        self._lane = lane

    async def release(self) -> None:
        if lane := self._lane:
            try:
                if self.in_last_lane:
                    await self.run(_free_memory)
            finally:
                self._lane = None
                lane.places.release()

    async def replace(self, content: bytes) -> None:
        """Store an answer in the body's place."""
        self.open().truncate()
        self._budget.free_disk += self.size
        self.size = 0
        await self._append(content)

    def close(self) -> None:
        self._budget.free_disk += self.size
        with suppress(OSError):  # On a full disk, closing tries the failed write again.
            self._file.close()

    def _check_size(self, total: int, more: int, limit: int) -> None:
        if total > (limit := min(limit, self._budget.max_body)):
            raise TooLargeError(f"the body is larger than the limit of {limit:,} bytes")
        if total > _MEBIBYTE // 2 and more > self._budget.free_disk:
            raise GatewayBusyError("too many large uploads are waiting")

    async def _append(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._budget.free_disk -= len(chunk)
        with _naming_disk():
            if self.size <= _IN_MEMORY_BYTES:
                self._file.write(chunk)
            else:
                await asyncio.to_thread(self._write_through, chunk)

    def _write_through(self, chunk: bytes) -> None:
        self._file.write(chunk)
        self._file.flush()


class ShareBudget:
    """Gives each request its body. A large answer to one also waits on disk, so a slow reader holds no memory."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._budget = app, Budget(settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            await self._app(scope, receive, send)
            return
        scope["body"] = body = RequestBody(self._budget, Request(scope, receive))
        stored = False

        async def send_or_store(message: Message) -> None:
            nonlocal stored
            if len(message.get("body", b"")) > _MEBIBYTE and not message.get("more_body"):
                await body.replace(message["body"])
                stored = True
            else:
                await send(message)

        with closing(body):
            try:
                await self._app(scope, receive, send_or_store)
            finally:
                await body.release()
            if stored:
                await self._send_file(body.open(), send)

    async def _send_file(self, file: IO[bytes], send: Send) -> None:
        with suppress(TimeoutError):  # The server closes a connection whose answer is left unfinished.
            while chunk := await asyncio.to_thread(file.read, _MEBIBYTE // 4):
                async with asyncio.timeout(_MEBIBYTE // 4 / _SLOWEST_BYTES_PER_SECOND):
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})


async def receive_body(request: Request, limit: int, expansion: float) -> RequestBody:
    """The request's body, once there is memory for `expansion` times its size."""
    body: RequestBody = request.scope["body"]
    await body.receive(limit)
    # Even a small file can be slow to read, so files stay out of the first lane.
    await body.reserve(max((body.size + 1) * expansion, _MEBIBYTE + 1 if body.media_type == FORM else 0))
    return body


def files_of(form: FormData) -> list[tuple[IO[bytes], str]]:
    return [(part.file, part.filename or "upload") for _, part in form.multi_items() if isinstance(part, UploadFile)]


def _free_memory() -> None:
    """Hand back what a large request left, or the next one would add to it."""
    gc.collect()
    trim()


@contextmanager
def _naming_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DiskFullError(f"the gateway's temporary folder can't hold the upload: {error.strerror}") from None
