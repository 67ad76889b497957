"""Reads PDFs in child processes, where a file that needs too much memory or time harms nothing else."""

import atexit
import os
import subprocess
import sys
import time
from pathlib import Path
from threading import BoundedSemaphore, Timer

import msgspec

from mustalah.readers.limits import OverLimitError
from mustalah.readers.pdf.outcomes import ERRORS, PdfRefusal, PdfText
from mustalah.readers.streams import DamagedFileError

MAX_SECONDS = 120

_slots = BoundedSemaphore(2)
# Starting a child takes longer than reading a short PDF, so each stays for the next. A fork starts its own.
_idle: dict[int, list["subprocess.Popen[bytes]"]] = {}


def read_in_process(path: Path) -> PdfText:
    with _slots:
        child, answer, started = _running_child(), b"", time.monotonic()
        assert child.stdin
        assert child.stdout
        timer = Timer(MAX_SECONDS, child.kill)
        timer.start()
        try:
            child.stdin.write(os.fsencode(path) + b"\n")
            child.stdin.flush()
            answer = child.stdout.readline()
        finally:
            timer.cancel()
            if answer.endswith(b"\n"):
                _idle[os.getpid()].append(child)
            else:
                _stop(child)
    if not answer.endswith(b"\n"):
        if time.monotonic() - started >= MAX_SECONDS:
            raise OverLimitError(f"the PDF takes more than the limit of {MAX_SECONDS} seconds to read; split it")
        raise DamagedFileError(f"reading the PDF stopped unexpectedly, with status {child.returncode}")
    outcome: PdfText | PdfRefusal = msgspec.json.decode(answer, type=PdfText | PdfRefusal)
    if isinstance(outcome, PdfRefusal):
        raise ERRORS[outcome.code](outcome.message)
    return outcome


def _running_child() -> "subprocess.Popen[bytes]":
    idle = _idle.setdefault(os.getpid(), [])
    try:
        while (child := idle.pop()).poll() is not None:
            _stop(child)
    except IndexError:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "mustalah.readers.pdf.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])},
        )
    return child


def _stop(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    child.communicate()


@atexit.register
def _stop_idle() -> None:
    for child in _idle.pop(os.getpid(), []):
        _stop(child)
