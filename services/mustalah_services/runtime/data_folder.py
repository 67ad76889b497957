"""The data folder: private to its user, and used by one stack at a time."""

import json
import os
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from mustalah.errors import InputError
from mustalah_services.runtime.system import require_server_system


class FolderInUseError(InputError):
    pass


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.store = self.path / "store.duckdb"
        self.restored = self.path / "restored.duckdb"
        self.replaced = self.path / "before-restore.duckdb"
        self.redis = self.path / "redis"
        self.scratch = self.path / "scratch"
        self.processes = self.path / "processes.json"

    @property
    def url(self) -> str | None:
        """The gateway's, while `mustalah up` runs here."""
        return str(json.loads(self.processes.read_text())["url"]) if self.processes.exists() else None

    def lock(self, name: str, patience: float = 0) -> IO[bytes]:
        """Create the folder and take one of its locks, which lasts until the file is closed or the process ends."""
        require_server_system()
        import fcntl

        os.umask(0o077)
        self.path.mkdir(parents=True, exist_ok=True)
        # A shared folder such as /tmp is not ours to close; the files in it are still private.
        if self.path.stat().st_uid == os.getuid() and not self.path.stat().st_mode & 0o1000:
            self.path.chmod(0o700)
        file = (self.path / f"{name}.lock").open("ab")
        deadline = time.monotonic() + patience
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return file
            if time.monotonic() >= deadline:
                file.close()
                advice = "stop it, or choose another folder with --data"
                raise FolderInUseError(f"another stack is already using the data folder {self.path}: {advice}")
            time.sleep(0.05)

    def adopt_restored(self) -> bool:
        """Put a backup that `mustalah restore` left in the store's place. The store must be closed."""
        if not self.restored.exists():
            return False
        if self.store.exists():
            if self.replaced.exists():
                # No replaced store is ever overwritten. Its name is the same if a kill makes us come here again.
                moment = datetime.fromtimestamp(self.replaced.stat().st_mtime, UTC)
                _move_store(self.replaced, self.path / f"before-restore-{moment:%Y%m%dT%H%M%S.%fZ}.duckdb")
            _move_store(self.store, self.replaced)
        # The log of a store that someone has removed.
        self.store.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        self.restored.replace(self.store)
        return True


def _move_store(old: Path, new: Path) -> None:
    """The log goes first, so that it can't be left behind to be replayed into another store."""
    with suppress(FileNotFoundError):
        old.with_name(f"{old.name}.wal").replace(new.with_name(f"{new.name}.wal"))
    old.replace(new)
