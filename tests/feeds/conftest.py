import pytest

from tests.feeds.site import Site


@pytest.fixture
def site():
    with Site() as running:
        yield running
