"""An SMTP server on loopback, which keeps what it is sent."""

import threading
from email import message_from_bytes, policy
from socketserver import StreamRequestHandler, TCPServer


class MailServer(TCPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.messages = []
        self.url = f"smtp://127.0.0.1:{self.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 Ready\r\n")
        for line in self.rfile:
            if line == b"DATA\r\n":
                self.wfile.write(b"354 Go on\r\n")
                sent = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.messages.append(message_from_bytes(sent, policy=policy.default))
            self.wfile.write(b"221 Bye\r\n" if line == b"QUIT\r\n" else b"250 OK\r\n")
