"""Optional libraries and programs. A test skips without one, unless pytest is run with `--require-extras`."""

from importlib.util import find_spec

import pytest


def require(config, is_there, what):
    if not is_there:
        (pytest.fail if config.getoption("require_extras") else pytest.skip)(f"it needs {what}")


def require_modules(config, *names):
    for name in names:
        require(config, find_spec(name), name)
