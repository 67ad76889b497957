import subprocess

import pytest
from hypothesis import HealthCheck, settings

from tests.opensearch import opensearch  # noqa: F401
from tests.stack import corpus, stack  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Skip the tests that train a model or start a process.")
    parser.addoption("--require-extras", action="store_true", help="Fail the tests that lack an optional program.")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    trains = "training" in item.path.stem
    # A browser is started on Playwright's own event loop, where a skip can't get through.
    if item.config.getoption("quick") and (trains or "browser" in item.fixturenames):
        pytest.skip("it trains a model or needs a browser")


@pytest.fixture(scope="session", autouse=True)
def _no_processes_when_quick(pytestconfig):
    if pytestconfig.getoption("quick"):
        subprocess.Popen.__init__ = lambda *_, **__: pytest.skip("it starts a process")
