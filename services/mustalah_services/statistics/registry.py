"""How the modules in `operations/` plug into the service."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, get_type_hints

from mustalah.errors import NotFoundError
from mustalah_services.protocol.calls import Call
from mustalah_services.runtime.throttle import Throttle
from mustalah_services.statistics.context import Context

Handler = TypeVar("Handler", bound=Callable[[Context, Any], Any])
Task = Callable[[Context], None]
CorpusTask = Callable[[Context, str], None]

OPERATIONS: dict[str, tuple[type[Call[Any]], Callable[[Context, Any], Any]]] = {}
CHORES: dict[str, tuple[float, Task]] = {}

_UNCHANGED_SECONDS = 3600


def operation(handler: Handler) -> Handler:
    """Answer the call that annotates the parameter `call`. Handlers run on a pool of threads.

    A `Path` is sent as a file, and then removed.
    """
    kind = get_type_hints(handler)["call"]
    if kind.__name__ in OPERATIONS:
        raise TypeError(f"two calls are named {kind.__name__}")
    OPERATIONS[kind.__name__] = kind, handler
    return handler


def chore(seconds: float) -> Callable[[Task], Task]:
    """Run every so many seconds, on a thread of its own."""

    def register(task: Task) -> Task:
        CHORES[task.__name__] = seconds, task
        return task

    return register


def corpus_chore(share: float) -> Callable[[CorpusTask], CorpusTask]:
    """Run for each corpus when it has changed, and hourly, taking at most a share of the time for each."""

    def register(task: CorpusTask) -> CorpusTask:
        CHORES[task.__name__] = 2, _EachCorpus(task, share)
        return task

    return register


class _EachCorpus:
    def __init__(self, task: CorpusTask, share: float) -> None:
        self._task = task
        self._throttles: defaultdict[str, Throttle] = defaultdict(lambda: Throttle(share))
        self._seen: dict[str, tuple[int, float]] = {}

    def __call__(self, context: Context) -> None:
        for corpus in context.store.corpora():
            with suppress(NotFoundError):  # It may be deleted meanwhile.
                throttle, started = self._throttles[corpus.name], time.monotonic()
                state = context.store.revision(corpus.name), started // _UNCHANGED_SECONDS
                if state != self._seen.get(corpus.name) and not throttle.is_resting:
                    self._task(context, corpus.name)
                    self._seen[corpus.name] = state
                    throttle.rest_after(time.monotonic() - started)
