"""An upstream on 127.0.0.1 that gives the replies that a test scripts, and leaves the rest to a real emulator."""

import json
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from record_tools import Client, Json, Reply, headers_for


@dataclass
class Seen:
    op: str
    path: str
    headers: dict[str, str]  # in lower case
    body: bytes
    port: int  # that it came from


# A reply, the bytes to send before closing the connection, or None for the emulator's reply.
Answer = Reply | bytes | None


def reply(body: Json, status: int = 200) -> Reply:
    text = json.dumps(body).encode()
    return Reply(status, {"content-type": "application/x-amz-json-1.0", "x-amz-crc32": str(zlib.crc32(text))}, text)


def error(name: str, status: int = 400) -> Reply:
    return reply({"__type": f"com.amazonaws.dynamodb.v20120810#{name}", "message": "scripted"}, status)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "FakeUpstream"

    def do_POST(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers["content-length"]))
        op = headers.get("x-amz-target", "").split(".")[-1]
        answer = self.server.answer(Seen(op, self.path, headers, body, self.client_address[1]))
        if isinstance(answer, bytes):
            self.close_connection = True
            self.wfile.write(answer)
            return
        self.send_response_only(answer.status)
        for name, value in (answer.headers | {"content-length": str(len(answer.body))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body)

    def log_message(self, *_: Any) -> None:
        pass


class FakeUpstream(ThreadingHTTPServer):
    def __init__(self, emulator: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.emulator = emulator
        self.seen: list[Seen] = []
        self.scripts: dict[str, list[Answer | Callable[[], Answer]]] = {}

    def script(self, op: str, *answers: Answer | Callable[[], Answer]) -> None:
        """What the next calls of an operation get, the recorder's own included."""
        self.scripts.setdefault(op, []).extend(answers)

    def answer(self, seen: Seen) -> Reply | bytes:
        self.seen.append(seen)
        answer = self.scripts[seen.op].pop(0) if self.scripts.get(seen.op) else None
        answer = answer() if callable(answer) else answer
        if answer is not None:
            return answer
        client = Client(self.emulator)
        real = client.send(seen.body, headers_for(seen.op))
        client.connection.close()
        return real


@contextmanager
def fake_upstream(emulator: str) -> Iterator[FakeUpstream]:
    with FakeUpstream(emulator) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
