"""The vocabulary in force in a corpus, whether it was imported or came with the corpus's model or the stack's."""

import asyncio
from typing import TYPE_CHECKING

from mustalah_services.gateway.stack import Stack

if TYPE_CHECKING:
    from mustalah.vocabulary.names import EntryIndex


async def directory_of(stack: Stack, corpus: str) -> "EntryIndex | None":
    def look() -> "EntryIndex | None":
        assigner = stack.analyzers.of(stack.published.of(corpus)).assigner
        return assigner.directory if assigner else None

    return await asyncio.to_thread(look)
