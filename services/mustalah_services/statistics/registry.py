"""How the modules in `operations/` plug into the service."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, get_type_hints

from mustalah.store.store import Store
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.published import Part, write_part
from mustalah_services.protocol.calls import Call
from mustalah_services.runtime.data_folder import DataFolder
from mustalah_services.runtime.settings import Settings

Handler = TypeVar("Handler", bound=Callable[["Context", Any], Any])
Source = Callable[[Store, str], bytes | None]
Task = Callable[["Context"], None]

OPERATIONS: dict[str, tuple[type[Call[Any]], Callable[["Context", Any], Any]]] = {}
SOURCES: dict[str, Source] = {}
CHORES: list[tuple[float, Task]] = []
START_UP: list[Task] = []


@dataclass
class Context:
    """What operations work with. Hold `lock` around a change of records that reads them first."""

    store: Store
    ledger: Ledger
    settings: Settings
    folder: DataFolder
    lock: threading.RLock = field(default_factory=threading.RLock)
    # Those of the tagging workers that are alive.
    fingerprints: set[str] = field(default_factory=set)
    # Whether Redis may have missed a change.
    must_republish: bool = True

    def publish(self, corpus: str, *parts: Part[Any]) -> None:
        """Tell the workers what the store now holds for some parts of a corpus, or for all."""
        with self.lock:
            exists = any(known.name == corpus for known in self.store.corpora())
            try:
                for name in [part.name for part in parts] or SOURCES:
                    write_part(self.ledger.redis, corpus, name, SOURCES[name](self.store, corpus) if exists else None)
            except Exception:
                self.must_republish = True
                raise


def operation(handler: Handler) -> Handler:
    """Answer the call that annotates the parameter `call`. Handlers run on a pool of threads.

    A `Path` is sent as a file, and then removed.
    """
    kind = get_type_hints(handler)["call"]
    if kind.__name__ in OPERATIONS:
        raise TypeError(f"two calls are named {kind.__name__}")
    OPERATIONS[kind.__name__] = kind, handler
    return handler


def publishes(part: Part[Any]) -> Callable[[Source], Source]:
    """Supply a part's bytes from the store, or None. They are published again whenever Redis loses them."""

    def register(source: Source) -> Source:
        SOURCES[part.name] = source
        return source

    return register


def chore(seconds: float) -> Callable[[Task], Task]:
    """Run every so many seconds, on a thread of its own."""

    def register(task: Task) -> Task:
        CHORES.append((seconds, task))
        return task

    return register


def at_start_up(task: Task) -> Task:
    """Run once the store is open and before anything is committed: the place to add to `store.on_commit`."""
    START_UP.append(task)
    return task
