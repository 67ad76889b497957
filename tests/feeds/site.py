"""A news site on loopback, whose pages a test sets and whose requests it reads."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Page:
    """With a `gate`, the answer waits until that is set. A `body` that is not bytes or text is sent chunk by chunk."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    gate: threading.Event | None = None
    has_etag: bool = True


@dataclass
class Visit:
    path: str
    headers: dict
    body: bytes
    time: float
    status: int = 0


class Site(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.visits, self.gates = {}, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        for gate in self.gates:
            gate.set()
        self.shutdown()
        self.server_close()

    def put(self, path, body=b"", status=200, **options):
        self.pages[path] = Page(body.encode() if isinstance(body, str) else body, status, **options)
        return self.url + path

    def gate(self):
        self.gates.append(threading.Event())
        return self.gates[-1]

    def visits_to(self, prefix):
        return [visit for visit in self.visits if visit.path.startswith(prefix)]


class _Handler(BaseHTTPRequestHandler):
    def _answer(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        visit = Visit(self.path, {name.lower(): value for name, value in self.headers.items()}, sent, time.time())
        page = self.server.pages.get(self.path.partition("?")[0], Page(status=404))
        self.server.visits.append(visit)
        if page.gate:
            page.gate.wait()
        headers, chunks, visit.status = dict(page.headers), page.body, page.status
        if isinstance(page.body, bytes):
            chunks, headers["Content-Length"] = [page.body], len(page.body)
            if page.has_etag and page.status == 200:
                headers["ETag"] = f'"{blake2b(page.body, digest_size=8).hexdigest()}"'
                if self.headers.get("if-none-match") == headers["ETag"]:
                    chunks, visit.status = [], 304
        with suppress(ConnectionError):
            self.send_response(visit.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in chunks:
                self.wfile.write(chunk)

    do_GET = do_POST = _answer  # noqa: N815

    def log_message(self, *_):
        pass
