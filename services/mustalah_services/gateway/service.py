"""The gateway's application and its server."""

import asyncio
import gc
import logging
import signal
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import Depends, FastAPI

from mustalah_services.gateway import openapi, routes
from mustalah_services.gateway.bodies import ShareBudget
from mustalah_services.gateway.guard import Guard
from mustalah_services.gateway.inputs import check_parameters
from mustalah_services.gateway.monitoring import TimeRequests
from mustalah_services.gateway.replies import answer_errors
from mustalah_services.gateway.stack import Stack
from mustalah_services.pipeline.presence import Presence
from mustalah_services.runtime.discovery import import_all
from mustalah_services.runtime.serving import server_config
from mustalah_services.runtime.settings import Settings
from mustalah_services.runtime.sockets import http_url, listen

_KEEP_ALIVE_SECONDS = 75
_log = logging.getLogger(__name__)


def main(settings: Settings) -> None:
    settings.check_exposure()
    stack = Stack(settings)
    app = create_app(stack)
    stack.analyzer.warm_up()
    # What is loaded by now stays for good, and need not be searched for garbage again and again.
    gc.collect()
    gc.freeze()
    listener = listen(settings.host, settings.port)
    Presence(stack.ledger, "gateway").start()
    _log.info("ready", extra={"url": http_url(settings.host, settings.port)})
    server = _Server(server_config(app, timeout_keep_alive=_KEEP_ALIVE_SECONDS), stack)
    # Uvicorn raises the signal again once it has drained, which would otherwise make a clean stop look like a kill.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    server.run([listener])


def create_app(stack: Stack) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        listening = asyncio.create_task(stack.commits.listen())
        yield
        listening.cancel()

    app = FastAPI(
        title="Mustalah",
        summary="Keyphrases, terms and topics from Arabic text.",
        version=version("mustalah"),
        lifespan=lifespan,
        # FastAPI's own pages load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(check_parameters)],
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.stack = stack
    for module in import_all(routes):
        app.include_router(module.router)
    app.add_middleware(ShareBudget, settings=stack.settings)
    app.add_middleware(Guard, settings=stack.settings)
    app.add_middleware(TimeRequests)
    answer_errors(app)
    openapi.extend_description(app)
    return app


class _Server(uvicorn.Server):
    """Ends long polls and event streams when told to stop, instead of waiting for them."""

    def __init__(self, config: uvicorn.Config, stack: Stack) -> None:
        super().__init__(config)
        self._stack = stack

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._stack.commits.close()
        await super().shutdown(sockets)
