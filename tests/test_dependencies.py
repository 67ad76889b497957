"""pyproject.toml declares what the source imports, and the lock is in step with it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
LOCK = (ROOT / "requirements.lock").read_text()


def by_name(lines, machine=None):
    """The requirements, or those that apply on a machine."""
    parsed = map(Requirement, lines)
    applying = (one for one in parsed if not (machine and one.marker) or one.marker.evaluate(machine))
    return {canonicalize_name(one.name): one.specifier for one in applying}


@pytest.mark.parametrize(("system", "processor"), [("linux", "x86_64"), ("darwin", "arm64"), ("darwin", "x86_64")])
def test_the_lock_pins_just_what_is_declared(system, processor):
    machine = {"sys_platform": system, "platform_machine": processor}
    declared = [*PROJECT["dependencies"], *EXTRAS["dev"], *EXTRAS["bench"], *EXTRAS["dataframes"]]
    entries = re.findall(r"^(\w.*)\n((?: +#.*\n)*)", LOCK, re.MULTILINE)
    pins = by_name([pin for pin, wanted_by in entries if "pyproject.toml" in wanted_by], machine)
    assert pins.keys() <= by_name(declared).keys(), "run `make lock`"
    for name, allowed in by_name(declared, machine).items():
        assert [pin.version in allowed for pin in pins.get(name, ())] == [True], f"{name}: run `make lock`"


def test_the_lock_names_no_host_or_path():
    assert "/" not in LOCK


def test_every_import_is_declared():
    imported = set()
    for path in (*ROOT.glob("shared/**/*.py"), *ROOT.glob("services/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                imported |= {name.partition(".")[0] for name in names}
    imported -= {*sys.stdlib_module_names, "_typeshed", "mustalah", "mustalah_services", *by_name(EXTRAS["stanza"])}
    imported -= by_name([*EXTRAS["places"], *EXTRAS["arrow"]]).keys()
    providers, declared = packages_distributions(), by_name(PROJECT["dependencies"]).keys()
    assert len(imported) > 20
    assert [name for name in imported if not declared & set(map(canonicalize_name, providers.get(name, ())))] == []
