"""Chores that keep the stack whole, and the figures that statistics reports."""

import shutil
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from mustalah_services.pipeline import retries
from mustalah_services.pipeline.presence import Figure
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.registry import chore

# Only the largest corpora get a series of their own, which bounds the labels.
_LABELLED_CORPORA = 20
_OTHER_CORPORA = "(other)"


@chore(1)
def keep_redis_whole(context: Context) -> None:
    context.publisher.catch_up()
    retries.sweep(context.ledger)
    context.reindexer.follow_workers()


@chore(1)
def maintain_store(context: Context) -> None:
    context.store.maintain()


@chore(5)
def shorten_redis_log(context: Context) -> None:
    context.log_rewriter.rewrite_if_due()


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
    yield from context.webhooks.figures()
    yield Figure("mustalah_corpora", "Corpora stored.", len(corpora))
    yield Figure("mustalah_store_bytes", "Size of the store's file.", context.folder.store.stat().st_size)
    yield Figure("mustalah_disk_free_bytes", "Room on the store's disk.", shutil.disk_usage(context.folder.path).free)
