"""Following feeds into one corpus of a stack."""

from tests.stack import until


class Monitor:
    def __init__(self, stack, corpus):
        self.stack, self.corpus = stack, corpus

    def add(self, url, interval=0.2):
        response = self.stack.http.post("/v1/feeds", json={"url": url, "corpus": self.corpus, "interval": interval})
        assert response.is_success, response.text
        return response.json()["id"]

    def feed(self, feed_id):
        return self.stack.http.get(f"/v1/feeds/{feed_id}").json()

    def error(self, feed_id):
        return until(lambda: self.feed(feed_id).get("last_error"), "an error")

    def polled_again(self, *feed_ids):
        """Wait until each feed has finished a poll that began after this call."""
        for feed_id in feed_ids:
            polls = set()
            until(lambda: polls.add(self.feed(feed_id).get("last_poll")) or len(polls - {None}) > 3, "polls")  # noqa: B023

    def events(self):
        return list(self.stack.client.events(self.corpus, 0, follow=False))

    def documents(self, count=0):
        """The stored documents in the order of their events, once there are `count`."""
        until(lambda: self.stack.client.corpus(self.corpus).documents >= count, f"{count} documents")
        return [self.stack.client.document(self.corpus, event.result.id) for event in self.events()]

    def texts(self, count=0):
        return [document.text for document in self.documents(count)]
