"""Serve the judge on loopback, from threads of this process."""

import json
import secrets
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

from vibegrade_local.judge.api import Request, answer
from vibegrade_local.judge.sandbox import open_runner
from vibegrade_local.judge.toolchains import installed_toolchains
from vibegrade_local.judge.workers import Workers

_LARGEST_BODY = 512 * 2**20


@dataclass(frozen=True)
class LocalJudge:
    url: str
    token: str = field(repr=False)


@contextmanager
def local_judge(*, sandboxed: bool = True) -> Iterator[LocalJudge]:
    """Raises NoSandbox if `sandboxed` and bubblewrap cannot be had or does not work."""
    toolchains = installed_toolchains()
    paths = {path for toolchain in toolchains for path in toolchain.view.shown}
    with (
        open_runner(sandboxed=sandboxed, toolchain_paths=paths) as runner,
        closing(Workers(runner, toolchains)) as workers,
        closing(_Server(workers)) as server,
    ):
        yield LocalJudge(f"http://127.0.0.1:{server.port}", server.token)


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, workers: Workers) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_address[1]
        self.token = secrets.token_urlsafe(24)
        self.workers = workers
        self.stopped = Event()
        self._thread = Thread(target=self._accept, name="judge-http", daemon=True)
        self._thread.start()

    def close(self) -> None:
        # serve_forever would notice only at its next poll. A connection wakes our loop at once.
        self.stopped.set()
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._thread.join()
        self.server_close()

    def _accept(self) -> None:
        while not self.stopped.is_set():
            self.handle_request()


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        token = self.headers.get("X-Auth-Token", "")
        length = self.headers.get("Content-Length", "0")
        if self.server.stopped.is_set():
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE)
        elif not secrets.compare_digest(token.encode(), self.server.token.encode()):
            self._refuse(HTTPStatus.UNAUTHORIZED)
        elif not length.isdecimal() or "Transfer-Encoding" in self.headers:
            self._refuse(HTTPStatus.LENGTH_REQUIRED)
        elif float(length) > _LARGEST_BODY:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            url = urlsplit(self.path)
            body = self.rfile.read(int(length))
            request = Request(self.command, url.path, dict(parse_qsl(url.query)), body)
            status, reply = answer(request, self.server.workers)
            self._send(status, json.dumps(reply).encode())

    def do_POST(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *args: object) -> None:
        """The terminal belongs to the command that started us."""

    def _refuse(self, status: HTTPStatus) -> None:
        # The body is unread, so the connection cannot carry another request.
        self.close_connection = True
        self._send(status, b"")

    def _send(self, status: HTTPStatus, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)
