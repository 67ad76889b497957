"""Shortening the first run: other cores compile the analysis's last kernels while this one compiles its first.

A kernel's argument types are known only when it is called. So each other process rehearses: it analyses an empty
document with kernels that do nothing, and notes their calls. A kernel that it misses is compiled as usual.
"""

import gc
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba.core import event
from numba.core.dispatcher import Dispatcher

_MOST_HELPERS = 3


@contextmanager
def compiling_ahead(spare_cores: int) -> Iterator[None]:
    """If anything has to be compiled inside, start processes that fill the cache from the other end."""
    starter = _HelperStarter(min(spare_cores, _MOST_HELPERS))
    try:
        with event.install_listener("numba:compile", starter):
            yield
    finally:
        for helper in starter.helpers:
            helper.kill()
            helper.wait()


class _HelperStarter(event.Listener):  # type: ignore[misc]
    def __init__(self, count: int) -> None:
        self.count = count
        self.helpers: list[subprocess.Popen[bytes]] = []

    def on_start(self, _: event.Event) -> None:
        for number in range(len(self.helpers), self.count):
            command = [sys.executable, "-P", "-m", __name__, str(number), str(self.count)]
            quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            self.helpers.append(subprocess.Popen(command, **quiet))

    def on_end(self, _: event.Event) -> None:
        pass


def rehearse() -> list[tuple[Dispatcher, tuple[Any, ...]]]:
    """The analysis's kernels and their argument types, in order. The process can analyse nothing afterwards."""
    from unittest.mock import patch

    from mustalah.analysis.analyzer import Analyzer

    calls = []

    def note(kernel: Dispatcher, *arguments: object) -> Any:
        calls.append((kernel, tuple(map(kernel.typeof_pyval, arguments))))
        return lambda *_: 0

    # What the kernels would have filled in is used to index other arrays, so it must be zeros.
    with patch.object(Dispatcher, "_compile_for_args", note), patch.object(np, "empty", np.zeros):
        list(Analyzer().analyze_to_json([""]))
    return list(dict.fromkeys(calls))


if __name__ == "__main__":
    gc.disable()
    for kernel, types in rehearse()[::-1][int(sys.argv[1]) :: int(sys.argv[2])]:
        kernel.compile(types)
