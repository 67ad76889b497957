import pytest

from tests.feeds.monitor import Monitor
from tests.feeds.site import Site


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def monitor(stack, corpus, site):
    """It takes `site` so as to end first: no feed outlives the server that it points at."""
    yield Monitor(stack, corpus)
    for feed in stack.client.feeds(corpus):
        stack.client.remove_feed(feed.id)
