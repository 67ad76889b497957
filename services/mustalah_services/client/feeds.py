"""The client's methods for feeds."""

from collections.abc import Iterator

from mustalah_services.client.connection import Connection, segment
from mustalah_services.protocol.calls.feeds import Feed


class FeedMethods(Connection):
    def add_feed(self, url: str, corpus: str = "default", interval: float | None = None) -> Feed:
        """Follow a feed or a page that links to one, or set its interval in seconds."""
        return self._send("POST", "/v1/feeds", Feed, {"url": url, "corpus": corpus, "interval": interval})

    def feed(self, id: str, *, wait: float = 0) -> Feed:
        """A feed, after waiting up to `wait` seconds for its first poll."""
        return self.call("GET", f"/v1/feeds/{segment(id)}", Feed, params={"wait": wait})

    def feeds(self, corpus: str | None = None) -> Iterator[Feed]:
        return self.pages("/v1/feeds", Feed, corpus=corpus)

    def change_feed(self, id: str, *, url: str | None = None, interval: float | None = None) -> Feed:
        """Change what is given. With another `url`, the feed has another id."""
        return self._send("PATCH", f"/v1/feeds/{segment(id)}", Feed, {"url": url, "interval": interval})

    def poll_feed(self, id: str, *, wait: float = 0) -> Feed:
        """Poll a feed now, and wait up to `wait` seconds for that to end."""
        return self.call("POST", f"/v1/feeds/{segment(id)}/poll", Feed, params={"wait": wait})

    def remove_feed(self, id: str) -> None:
        self.request("DELETE", f"/v1/feeds/{segment(id)}")
