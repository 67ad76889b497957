"""The `mustalah` command."""

import importlib
import os
import pkgutil
import sys

import typer

from mustalah.errors import MustalahError
from mustalah_services.cli import commands
from mustalah_services.cli.app import app


def load_commands() -> typer.Typer:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    return app


def main() -> None:
    # Work is spread over cores by batch, and matrix threads on top of that only compete.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    try:
        load_commands()(prog_name="mustalah")
    except (MustalahError, OSError) as error:
        sys.exit(f"mustalah: {error}")
