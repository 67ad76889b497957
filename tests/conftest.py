import pytest
from hypothesis import HealthCheck, settings

from tests.stack import Stack, corpus, stack  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Skip the tests that need a stack or a browser.")


def pytest_configure(config):
    if config.getoption("quick"):
        Stack.start = lambda _: pytest.skip("it needs a stack")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if config.getoption("quick") and {"stack", "browser"} & set(item.fixturenames):
            item.add_marker(pytest.mark.skip("it needs a stack or a browser"))
