from importlib.metadata import version

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from mustalah_services.cli import load_commands
from tests.commands import mustalah

APP = load_commands()


def paths(command, path=()):
    yield path
    for name, child in getattr(command, "commands", {}).items():
        yield from paths(child, (*path, name))


@pytest.mark.parametrize("path", list(paths(get_command(APP))), ids=" ".join)
def test_every_command_has_help_with_an_example(path):
    result = CliRunner().invoke(APP, [*path, "--help"])
    assert result.exit_code == 0
    example = " ".join(result.output.partition("Example")[2].split())
    assert " ".join(["mustalah", *path]) in example


def test_version():
    assert mustalah("--version").stdout == f"mustalah {version('mustalah')}\n"
