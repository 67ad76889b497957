"""The private Redis's append-only log, after a power cut or other damage."""

import logging
import shlex
import shutil
import subprocess
from pathlib import Path

from mustalah.errors import MustalahError

_BLOCK_BYTES = 2**20
_log = logging.getLogger(__name__)


class DamagedLedgerError(MustalahError): ...


def cut_zero_tail(folder: Path) -> None:
    """Remove the zeros that a power cut leaves where a write had not reached the disk.

    Redis acknowledges a write only once it is synced, and every write ends in a line break, so the zeros are part of
    nothing acknowledged. Redis itself then drops the unfinished command before them.
    """
    for path in folder.glob("appendonlydir/*.incr.aof"):
        with path.open("r+b") as log:
            size = end = path.stat().st_size
            while end:
                start = log.seek(max(0, end - _BLOCK_BYTES))
                if (end := start + len(log.read(end - start).rstrip(b"\0"))) > start:
                    break
            if end < size:
                log.truncate(end)
                _log.warning("cut the zeros of an unfinished write from Redis's log", extra={"bytes": size - end})


def check_log(folder: Path, server: Path) -> None:
    """Raise, with the ways out, if Redis's own checker finds the log damaged."""
    manifest = folder / "appendonlydir" / "appendonly.aof.manifest"
    checker = shutil.which("redis-check-aof", path=server.parent)
    if checker and manifest.exists() and subprocess.run([checker, manifest], capture_output=True).returncode:
        logs, kept = shlex.quote(str(manifest.parent)), shlex.quote(f"{manifest.parent}.damaged")
        raise DamagedLedgerError(
            "Redis's log of the work in flight is damaged, and was left as it is. Committed documents are in the "
            "store, and are safe. To keep the jobs that were accepted before the damage:\n"
            f"  cp -R {logs} {kept} && {shlex.join([checker, '--fix', str(manifest)])}\n"
            "If that can't repair it, go on without the work in flight:\n"
            f"  rm -R {logs}\n"
            "Then start again, and submit again any job that had not reached `done`."
        )
