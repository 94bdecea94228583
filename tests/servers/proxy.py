"""A loopback proxy that stands before a real server and injects faults."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3

DROP = None
"""In place of a reply: close the connection without one."""
_PASSED_ON = ("content-type", "authorization")


@dataclass
class Reply:
    status: int
    body: bytes = b""
    content_type: str = "application/json"

    @classmethod
    def of(cls, status, value):
        return cls(status, json.dumps(value).encode())


@dataclass
class Request:
    method: str
    path: str
    body: bytes = field(repr=False)
    headers: dict = field(repr=False)

    def written_ids(self):
        """Of a bulk request that only indexes."""
        return [json.loads(line)["index"]["_id"] for line in self.body.splitlines()[::2]]


class Proxy:
    """Set `fault` to a function from a Request to a Reply or DROP; it may call `forward`."""

    def __init__(self, upstream):
        self.upstream = upstream
        self.requests = []
        self.fault = self.forward
        self._http = urllib3.PoolManager(maxsize=16, retries=False)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def forward(self, request):
        headers = {name: value for name, value in request.headers.items() if name in _PASSED_ON}
        try:
            answer = self._http.request(
                request.method, self.upstream + request.path, body=request.body, headers=headers
            )
        except urllib3.exceptions.HTTPError:
            return DROP
        return Reply(answer.status, answer.data)

    def inject(self, path_part, fault, times=1):
        """Let `fault` answer the next few requests whose path holds `path_part`."""
        left = iter(range(times))
        self.fault = lambda request: (
            fault(request) if path_part in request.path and next(left, -1) >= 0 else self.forward(request)
        )

    def seen(self, path_part):
        return [request for request in self.requests if path_part in request.path]

    def store_then_drop(self, request):
        self.forward(request)
        return DROP

    def reject_items(self, request, is_rejected):
        """Answer 429 for some items of a bulk request that only indexes, and pass the rest on."""
        lines = request.body.splitlines(keepends=True)
        rejected = [is_rejected(id) for id in request.written_ids()]
        passed = b"".join(line for number, line in enumerate(lines) if not rejected[number // 2])
        items = []
        if passed:
            reply = self.forward(Request(request.method, request.path, passed, request.headers))
            if reply is DROP or reply.status != 200:
                return reply
            items = json.loads(reply.body)["items"]
        busy = {"index": {"status": 429, "error": {"type": "es_rejected_execution_exception"}}}
        return Reply.of(200, {"items": [busy if is_busy else items.pop(0) for is_busy in rejected]})

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._http.clear()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):  # Tests kill their clients.
            super().handle()

    def do_GET(self):
        size = int(self.headers.get("content-length", 0))
        body = self.rfile.read(size)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, body, headers)
        self.server.proxy.requests.append(request)
        reply = self.server.proxy.fault(request) if len(body) == size else DROP
        if reply is DROP:
            self.close_connection = True
            return
        self.send_response(reply.status)
        self.send_header("content-type", reply.content_type)
        self.send_header("content-length", str(len(reply.body)))
        self.end_headers()
        self.wfile.write(reply.body)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass
