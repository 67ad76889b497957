"""Chores that keep the stack whole, and the figures that statistics reports."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from redis import ResponseError

from mustalah_services.pipeline import retries
from mustalah_services.pipeline.batches import TAGGING
from mustalah_services.pipeline.presence import Figure, alive
from mustalah_services.pipeline.published import COMPLETE, published_corpora
from mustalah_services.statistics.operations.watchlists import courier_of
from mustalah_services.statistics.registry import Context, chore

# Only the largest corpora get a series of their own, which bounds the labels.
_LABELLED_CORPORA = 20
_OTHER_CORPORA = "(other)"
_LONG_LOG_BYTES = 32 * 2**20


@chore(1)
def keep_redis_whole(context: Context) -> None:
    redis = context.ledger.redis
    if context.must_republish or not redis.exists(COMPLETE):
        context.must_republish = False
        try:
            for corpus in published_corpora(redis) | {corpus.name for corpus in context.store.corpora()}:
                context.publish(corpus)
            redis.set(COMPLETE, 1)
        except Exception:
            context.must_republish = True
            raise
    retries.sweep(context.ledger)
    note_fingerprints(context)


def note_fingerprints(context: Context) -> None:
    reports = alive(context.ledger)
    context.fingerprints = {report.details["fingerprint"] for report in reports if report.service == TAGGING}


@chore(1)
def maintain_store(context: Context) -> None:
    context.store.maintain()


@chore(5)
def shorten_redis_log(context: Context) -> None:
    """Redis rewrites its log only when that has doubled, so a burst of work would otherwise stay on disk."""
    # A Redis that is run for us may refuse, and so does one that is rewriting already.
    with suppress(ResponseError):
        state = context.ledger.redis.info()
        if state.get("aof_current_size", 0) > max(_LONG_LOG_BYTES, 4 * state["used_memory"]):
            context.ledger.redis.bgrewriteaof()


@chore(60)
def expire(context: Context) -> None:
    settings, now = context.settings, datetime.now(UTC)
    context.store.jobs.expire(now - timedelta(hours=settings.job_hours))
    if settings.retention_days:
        context.store.drop_older_than(now - timedelta(days=settings.retention_days))


def figures(context: Context) -> Iterator[Figure]:
    corpora = sorted(context.store.corpora(), key=lambda corpus: -corpus.documents)
    groups = {corpus.name: [corpus] for corpus in corpora[:_LABELLED_CORPORA]}
    groups[_OTHER_CORPORA] = corpora[_LABELLED_CORPORA:]
    for name, group in groups.items():
        labels = {"corpus": name}
        yield Figure("mustalah_corpus_documents", "Documents stored.", sum(one.documents for one in group), labels)
        yield Figure("mustalah_corpus_words", "Words stored.", sum(one.words for one in group), labels)
    yield from courier_of(context).figures()
    yield Figure("mustalah_corpora", "Corpora stored.", len(corpora))
    yield Figure("mustalah_store_bytes", "Size of the store's file.", context.folder.store.stat().st_size)
    yield Figure("mustalah_disk_free_bytes", "Room on the store's disk.", shutil.disk_usage(context.folder.path).free)
