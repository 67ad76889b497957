"""The latest uploads to each corpus, with where each of their rows came from. Redis keeps them as long as jobs."""

import asyncio
import zlib
from contextlib import suppress
from datetime import UTC, datetime

from msgspec import Struct
from redis import RedisError

from mustalah.columns import pack, unpack
from mustalah.readers.log import Origin, ReadingLog
from mustalah_services.gateway.stack import Stack
from mustalah_services.protocol.problems import JobExpiredError
from mustalah_services.runtime.connections import PREFIX

UPLOADS_KEPT = 20
_FILES_NAMED = 10


class UploadRecord(Struct):
    id: str
    time: datetime
    files: list[str]
    file_count: int
    warned: int
    warnings: dict[str, int]
    removed: int | None = None


async def record_upload(stack: Stack, corpus: str, job_id: str, log: ReadingLog) -> None:
    """The job is safe by now, so it isn't refused for want of this."""
    files, warned = [*dict.fromkeys(one.file for one in log.origins)], sum(bool(one.warnings) for one in log.origins)
    record = UploadRecord(job_id, datetime.now(UTC), files[:_FILES_NAMED], len(files), warned, dict(log.warnings))
    origins = await asyncio.to_thread(lambda: zlib.compress(pack(log.origins), 1))
    key, milliseconds = _list_key(corpus), max(1, int(stack.settings.job_hours * 3_600_000))
    with suppress(RedisError):
        async with stack.redis.pipeline() as pipeline:
            pipeline.set(_origins_key(job_id), origins, px=milliseconds)
            pipeline.lpush(key, pack(record)).pexpire(key, milliseconds)
            await pipeline.execute()
        await forget_uploads(stack, corpus, UPLOADS_KEPT)


async def forget_uploads(stack: Stack, corpus: str, kept: int = 0) -> None:
    """Forget all but the latest `kept`."""
    for packed in await stack.redis.lrange(_list_key(corpus), kept, -1):
        await stack.redis.delete(_origins_key(unpack(packed, UploadRecord).id))
        await stack.redis.lrem(_list_key(corpus), -1, packed)


async def note_removal(stack: Stack, corpus: str, job_id: str, removed: int) -> None:
    key = _list_key(corpus)
    for packed in await stack.redis.lrange(key, 0, -1):
        if (record := unpack(packed, UploadRecord)).id == job_id:
            record.removed = (record.removed or 0) + removed
            async with stack.redis.pipeline() as pipeline:
                await pipeline.linsert(key, "BEFORE", packed, pack(record)).lrem(key, -1, packed).execute()


async def recent_uploads(stack: Stack, corpus: str) -> list[UploadRecord]:
    return [unpack(packed, UploadRecord) for packed in await stack.redis.lrange(_list_key(corpus), 0, -1)]


async def origins_of(stack: Stack, job_id: str) -> list[Origin]:
    if not (packed := await stack.redis.get(_origins_key(job_id))):
        raise JobExpiredError(f"rows are kept for a corpus's latest {UPLOADS_KEPT} uploads, as long as their jobs")
    return await asyncio.to_thread(lambda: unpack(zlib.decompress(packed), list[Origin]))


def _list_key(corpus: str) -> str:
    return f"{PREFIX}uploads:{corpus}"


def _origins_key(job_id: str) -> str:
    return f"{PREFIX}origins:{job_id}"
