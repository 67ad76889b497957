"""What routes work with. A route takes it as a parameter: `stack: StackParameter`."""

import asyncio
from typing import Annotated

from fastapi import Depends, Request

from mustalah.analysis.analyzer import Analyzer
from mustalah_services.gateway.commits import CommitListener
from mustalah_services.gateway.intake import Intake
from mustalah_services.pipeline.callers import AsyncStatistics
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.own_models import CorpusAnalyzers
from mustalah_services.pipeline.published import Published
from mustalah_services.runtime.connections import connect, connect_async
from mustalah_services.runtime.settings import Settings


class Stack:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.redis = connect_async(settings.require_redis())
        # The ledger and the published state block: use them on a thread.
        self.ledger = Ledger(connect(settings.require_redis()), settings)
        self.published = Published(self.ledger.redis)
        self.statistics = AsyncStatistics(self.ledger)
        self.intake = Intake(self.ledger, self.statistics, settings)
        self.commits = CommitListener(self.redis)
        # A commit wakes every event stream, and other requests should not wait for them all.
        self.stream_turns = asyncio.Semaphore(4)
        self.analyzer = Analyzer(settings.model, settings.tagger)
        self.analyzers = CorpusAnalyzers(self.analyzer)


async def _stack(request: Request) -> Stack:
    stack: Stack = request.app.state.stack
    return stack


StackParameter = Annotated[Stack, Depends(_stack)]
