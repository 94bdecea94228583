"""The service on a loopback port: as a process of its own, or in a thread beside an Index of the test's."""

import io
import socket
import threading
import zipfile
from contextlib import contextmanager

import httpx
import uvicorn

from indexer.service.routes import create_app
from indexer.service.settings import Settings
from tests.cli.processes import PATIENCE, running


def client_for(url):
    return httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False)


@contextmanager
def serving(index, index_exists=True, **settings):
    """Yields a client."""
    app = create_app(index, Settings(**settings), index_exists)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with client_for(url) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join(PATIENCE)


@contextmanager
def serve_command(folder, *arguments, **options):
    """Yields the process and its URL."""
    with running(folder, "serve", "--port", 0, *arguments, **options) as process:
        said = []
        for line in process.stderr:
            if line.startswith("Listening on "):
                yield process, line.split()[-1]
                return
            said.append(line)
        raise AssertionError("".join(said))


@contextmanager
def held(index, monkeypatch, method="query"):
    """Calls of the method wait until the block ends. Yields a semaphore that each releases on entry."""
    entered, ended, original = threading.Semaphore(0), threading.Event(), getattr(index, method)

    def slow(*arguments, **options):
        entered.release()
        ended.wait(PATIENCE)
        return original(*arguments, **options)

    monkeypatch.setattr(index, method, slow)
    try:
        yield entered
    finally:
        ended.set()


def zipped(contents):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return packed.getvalue()


def failure_of(reply):
    assert reply.json().keys() == {"error", "code"}
    return reply.status_code, reply.json()["code"]
