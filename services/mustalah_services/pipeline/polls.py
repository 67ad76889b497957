"""What the feeds service keeps in Redis about its polls, and how it hears that the subscriptions changed."""

from datetime import datetime

from msgspec import Struct

from mustalah_services.protocol.calls.feeds import FeedErrorCode
from mustalah_services.runtime.connections import PREFIX

SUBSCRIPTIONS_CHANNEL = PREFIX + "feeds:changed"
# A hash of `PollState` by a subscription's key. It changes with every poll, and losing it costs one full fetch.
POLL_STATES_KEY = PREFIX + "feeds:health"


class Validators(Struct, frozen=True):
    """What tells that a feed has not changed. `body` is a digest, for servers that send neither header."""

    etag: str = ""
    last_modified: str = ""
    body: str = ""


class PollState(Struct):
    """`validators` are those of the last version whose entries were all accepted, by the store numbered `store`."""

    feed_url: str = ""
    title: str = ""
    last_poll: datetime | None = None
    last_success: datetime | None = None
    next_poll: datetime | None = None
    last_error: str | None = None
    failures: int = 0
    articles: int = 0
    validators: Validators = Validators()
    store: int = 0
    ttl: float | None = None
    pages_rejected: int = 0
    pages_disallowed: int = 0
    pages_failed: int = 0
    error_code: FeedErrorCode | None = None

    def set_error(self, code: FeedErrorCode | None, message: str | None = None) -> None:
        self.error_code, self.last_error = code, message
