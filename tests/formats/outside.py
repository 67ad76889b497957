"""The site that a stored feed and a stored webhook point to. Its port is fixed, as their addresses are on disk."""

from contextlib import suppress
from xml.sax.saxutils import escape

from tests.feeds.site import Site
from tests.stack import until

PORT = 28471
HOST = f"127.0.0.1:{PORT}"
SECRET = "an-example-that-guards-nothing"


class _FixedSite(Site):
    def server_bind(self):
        self.server_address = ("127.0.0.1", PORT)
        super().server_bind()


def open_site():
    """Waits for the port, which another run of the tests may hold."""

    def bind():
        with suppress(OSError):
            return _FixedSite()

    return until(bind, f"port {PORT}")


def rss(articles):
    items = "".join(
        f"<item><title>{escape(article['title'])}</title><link>http://{HOST}/{article['id']}</link>"
        f"<content:encoded>{escape(article['text'])}</content:encoded></item>"
        for article in articles
    )
    root = 'rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    return f"<{root}><channel><title>نشرة المثال</title>{items}</channel></rss>"
