"""`mustalah backup` and `mustalah restore`"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from mustalah.errors import InputError, MustalahError
from mustalah_services.cli.app import app
from mustalah_services.cli.remote import Url
from mustalah_services.runtime.data_folder import DataFolder, FolderInUseError

_RESTORE_SECONDS = 120


@app.command(epilog="Example: mustalah backup monday.duckdb")
def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The file to write.")],
    url: Url = None,
    data: Annotated[
        Path | None, typer.Option(file_okay=False, help="Name the stack by its data folder, running or not.")
    ] = None,
) -> None:
    """Save everything that a stack has committed to one file, while it runs."""
    from mustalah.store.files import back_up_closed, check_store
    from mustalah_services.client import Client

    folder = DataFolder(data) if data else None
    if not file.parent.is_dir():
        raise InputError(f"there is no folder {file.parent}")
    if folder and not folder.store.exists():
        raise InputError(f"{data} is not a stack's data folder")
    if file.name == DataFolder(file.parent).store.name and (file.parent / "statistics.lock").exists():
        raise InputError(f"{file} is a stack's own store: choose another name")
    with _replacing(file) as draft:
        if folder and not _is_in_use(folder):
            with folder.lock("statistics"):
                back_up_closed(folder.store, draft)
        else:
            with Client((folder and folder.url) or url) as client:
                client.back_up(draft)
            check_store(draft)
    print(f"Saved {file} ({file.stat().st_size:,} bytes).")


@app.command(epilog="Example: mustalah restore monday.duckdb --data mustalah-data")
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file from `mustalah backup`.")],
    data: Annotated[Path, typer.Option(envvar="MUSTALAH_DATA", file_okay=False, help="The data folder.")] = Path(
        "mustalah-data"
    ),
) -> None:
    """Put a backup in place of a data folder's store, whether its stack is running or not."""
    from mustalah.store.files import check_store, copy_store
    from mustalah.store.store import Store

    check_store(file)
    folder = DataFolder(data)
    with folder.lock("restore"):
        with _replacing(folder.restored) as draft:
            copy_store(file, draft)
            with Store(draft) as store:
                store.advance_events()
            check_store(draft)
        # A running statistics service notices the file, and starts again with it.
        deadline = time.monotonic() + _RESTORE_SECONDS
        while folder.restored.exists():
            if time.monotonic() > deadline:
                raise MustalahError("statistics has not taken the backup yet: it will when it next starts")
            with suppress(FolderInUseError), folder.lock("statistics"):
                folder.adopt_restored()
            time.sleep(0.1)
    kept = f" The store that it replaced is kept as {folder.replaced}." if folder.replaced.exists() else ""
    print(f"Restored {file} into {folder.path}.{kept}")


def _is_in_use(folder: DataFolder) -> bool:
    with suppress(FolderInUseError), folder.lock("statistics"):
        return False
    return True


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the path's place only once it is complete and on disk."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".mustalah-") as scratch:
        yield (draft := Path(scratch, "draft.duckdb"))
        if draft.with_suffix(".duckdb.wal").exists():
            raise MustalahError(f"cannot write all of {path}: is the disk full?")
        draft.chmod(0o600)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
