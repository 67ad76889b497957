"""The stack's figures in Prometheus's terms."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from prometheus_client import CollectorRegistry, Histogram, Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from redis import RedisError
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mustalah_services.pipeline.batches import STAGES
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.presence import Figure, Report, alive
from mustalah_services.runtime.metrics import LATENCY_BUCKETS, read_histogram

SERVICES = ("gateway", *STAGES, "feeds")
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}
_STAGE_COUNTERS = {
    "documents": "Documents that a stage has finished.",
    "words": "Words that a stage has finished.",
    "errors": "Attempts at a batch that raised, crashed or hung.",
    "retries": "Batches sent to a stage again.",
}

OWN_FIGURES = CollectorRegistry()
_REQUESTS = Histogram(
    "mustalah_http_request_seconds",
    "Time until this gateway starts its answer.",
    ["method", "route", "status"],
    buckets=(0.001, 0.0025, *LATENCY_BUCKETS[:-2]),
    registry=OWN_FIGURES,
)


class TimeRequests:
    """Records the time until each answer starts."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def send_timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                method = scope["method"] if scope["method"] in _METHODS else "other"
                route = getattr(scope.get("route"), "path_format", "other")
                _REQUESTS.labels(method, route, message["status"]).observe(time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, send_timed)


class StackFigures:
    """A collector of what every process has recorded in Redis."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def collect(self) -> Iterator[Metric]:
        try:
            figures = [*_process_figures(alive(self._ledger)), *self._ledger_figures()]
            counters = self._ledger.counters()
        except RedisError:
            yield GaugeMetricFamily("mustalah_redis_up", "Whether Redis answers.", 0)
            return
        yield GaugeMetricFamily("mustalah_redis_up", "Whether Redis answers.", 1)
        yield from _families([*figures, *_counter_figures(counters)])
        stages = HistogramMetricFamily(
            "mustalah_stage_seconds", "Time that a stage spends on a batch.", labels=["stage"]
        )
        for stage in STAGES:
            stages.add_metric([stage], *read_histogram(counters, stage))
        yield stages
        meaning = "Time from a document's acceptance to its commit."
        yield HistogramMetricFamily("mustalah_end_to_end_seconds", meaning, *read_histogram(counters, "end-to-end"))

    def _ledger_figures(self) -> Iterator[Figure]:
        ledger = self._ledger
        survey = ledger.survey()
        for stage in STAGES:
            ages, labels = [age for at, _, age in survey.active if at == stage], {"stage": stage}
            yield Figure("mustalah_queue_batches", "Batches queued at a stage or being worked on.", len(ages), labels)
            yield Figure("mustalah_queue_oldest_seconds", "Longest wait at a stage.", max(ages, default=0), labels)
        yield Figure("mustalah_waiting_batches", "Batches that wait for room in the pipeline.", survey.waiting)
        yield Figure("mustalah_oldest_batch_seconds", "Age of the oldest uncommitted batch.", survey.oldest_seconds)
        for lane, size in ledger.backlog().items():
            limit = ledger.backlog_limit(lane)
            yield Figure("mustalah_backlog_bytes", "Accepted and not yet committed.", size, {"lane": lane})
            yield Figure("mustalah_backlog_limit_bytes", "The backlog at which jobs get 429.", limit, {"lane": lane})
        yield Figure(
            "mustalah_redis_memory_bytes", "Memory that Redis uses.", ledger.redis.info("memory")["used_memory"]
        )


def _process_figures(reports: Sequence[Report]) -> Iterator[Figure]:
    running = Counter(report.service for report in reports)
    for service in SERVICES:
        labels = {"service": service}
        memory = max((report.memory for report in reports if report.service == service), default=0)
        yield Figure("mustalah_processes", "Processes that are ready.", running[service], labels)
        yield Figure("mustalah_process_memory_bytes", "Resident memory of a service's largest process.", memory, labels)
    for report in reports:
        yield from report.figures


def _counter_figures(counters: dict[str, float]) -> Iterator[Figure]:
    for name, meaning in _STAGE_COUNTERS.items():
        for stage in STAGES:
            yield Figure(f"mustalah_stage_{name}_total", meaning, counters.get(f"{name} {stage}", 0), {"stage": stage})
    yield Figure("mustalah_jobs_accepted_total", "Jobs accepted.", counters.get("jobs", 0))
    yield Figure("mustalah_documents_accepted_total", "Documents accepted.", counters.get("accepted", 0))
    for outcome in ("succeeded", "failed"):
        labels = {"outcome": outcome}
        yield Figure("mustalah_documents_done_total", "Outcomes committed.", counters.get(outcome, 0), labels)


def _families(figures: Iterable[Figure]) -> Iterator[Metric]:
    """Group figures into metric families, adding up those of one name and labels."""
    sums: dict[tuple[str, str], Counter[tuple[tuple[str, str], ...]]] = {}
    for figure in figures:
        sums.setdefault((figure.name, figure.help), Counter())[tuple(figure.labels.items())] += figure.value  # type: ignore[assignment]
    for (name, meaning), samples in sums.items():
        family = (CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily)(name, meaning)
        for labels, value in samples.items():
            family.add_sample(name, dict(labels), value)
        yield family
