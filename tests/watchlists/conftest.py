import pytest

from tests.corpus.conftest import store  # noqa: F401
from tests.feeds.site import Site


@pytest.fixture
def site():
    with Site() as running:
        yield running
