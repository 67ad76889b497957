"""The `mustalah` command."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import sys
import warnings

import typer

from mustalah.errors import MustalahError
from mustalah_services.cli import commands
from mustalah_services.cli.app import app

# Each is all in the module of its name. Declaring the other commands would be a fifth of its start-up.
_SELF_CONTAINED = ("extract", "tag")


def load_commands(wanted: str = "") -> typer.Typer:
    """Every command, or at least the one that is wanted."""
    names = [wanted] if wanted in _SELF_CONTAINED else [one.name for one in pkgutil.iter_modules(commands.__path__)]
    for name in names:
        importlib.import_module(f"{commands.__name__}.{name}")
    return app


def main() -> None:
    # Work is spread over cores by batch, and matrix threads on top of that only compete.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Start-up and batches make many objects and few cycles, and searching them at exit would free nothing of use.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    warnings.formatwarning = lambda message, *_, **__: f"mustalah: warning: {message}\n"
    # On Windows, output that is sent to a file or a pipe would be in a code page that may have no Arabic.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        # Typer would take the * of a query for a file's wildcard.
        load_commands("".join(sys.argv[1:2]))(prog_name="mustalah", windows_expand_args=False)
    except (MustalahError, OSError) as error:
        sys.exit(f"mustalah: {error}")
