"""Who may call, how much, and how the service starts and ends. Everything listens on loopback."""

import json
import os
import select
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import Queue

import pytest

from indexer import InputError
from indexer.service.guard import AT_ONCE
from indexer.service.server import run_service
from indexer.service.settings import Settings
from tests.articles import article
from tests.cli.processes import PATIENCE, ended, wait_until
from tests.service.serving import client_for, failure_of, held, serve_command, serving

QUERY = {"document": {"text": article("a")}}


def begun(url, length, path="/query", kind="json"):
    """A connection that has sent the head of a request, and none of its body."""
    connection = socket.create_connection((url.host, url.port), PATIENCE)
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/{kind}"
    connection.sendall(f"{head}\r\nContent-Length: {length}\r\nExpect: 100-continue\r\n\r\n".encode())
    return connection


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example"])
def test_any_address_but_loopback_is_refused_without_a_token_before_anything_listens(host):
    with pytest.raises(InputError, match="TRUNGLAP_TOKEN"):
        Settings(host=host)


def test_an_empty_token_is_no_token():
    with pytest.raises(InputError, match="empty"):
        Settings(token="")


def test_with_a_token_only_its_holder_learns_anything(library):
    with serving(library, token="s3cret") as client:
        for wrong in ("", "Bearer", "Bearer s3cre", "Bearer s3crett", "Basic s3cret", "Bearer bí mật"):
            headers = {"authorization": wrong.encode()}
            assert failure_of(client.post("/query", json=QUERY, headers=headers)) == (401, "bad_token")
        assert (
            failure_of(client.get("/documents/a"))
            == failure_of(client.delete("/documents/a"))
            == (401, "bad_token")
        )
        assert client.get("/health").json() == {"status": "ok"}
        assert client.get("/openapi.json").json()["security"] == [{"token": []}]
        client.headers["authorization"] = "Bearer s3cret"
        assert client.get("/health").json()["documents"] == 2
        assert client.post("/query", json=QUERY, headers={"host": "news.example"}).status_code == 200


@pytest.mark.parametrize(
    ("headers", "failure"),
    [
        ({"host": "rebound.example"}, (403, "wrong_host")),
        (
            {"host": "127.0.0.1.rebound.example", "origin": "http://127.0.0.1.rebound.example"},
            (403, "wrong_host"),
        ),
        ({"host": "["}, (403, "wrong_host")),
        ({"origin": "https://other.example"}, (403, "other_site")),
        ({"origin": "http://127.0.0.1:1"}, (403, "other_site")),
        ({"origin": "null"}, (403, "other_site")),
        ({"sec-fetch-site": "cross-site"}, (403, "other_site")),
        ({"content-type": "text/plain"}, (415, "wrong_type")),
        ({"content-type": "application/x-www-form-urlencoded"}, (415, "wrong_type")),
    ],
    ids=str,
)
def test_another_sites_page_cannot_call(client, headers, failure):
    assert failure_of(client.post("/query", json=QUERY, headers=headers)) == failure


@pytest.mark.parametrize("name", ["*", "*.example.org", "", "https://", "a b", "me@check.example", "a..b"])
def test_an_allowed_host_that_no_request_could_name_is_refused(name):
    with pytest.raises(InputError, match="--allow-host"):
        Settings(allowed_hosts=[name])


@pytest.mark.parametrize("name", ["Check.example", "https://check.example:8443/trunglap/"])
def test_its_own_page_a_link_to_it_and_a_named_proxy_can(library, name):
    with serving(library, allowed_hosts=[name, "kiểm.example"]) as client:
        for headers in (
            {"host": "localhost:80", "origin": "http://localhost:80"},
            {"host": "[::1]:80"},
            {"host": "check.example"},
            {"host": "xn--kim-pkz.example"},
            {"origin": "https://check.example"},
        ):
            assert client.post("/query", json=QUERY, headers=headers).status_code == 200
        assert client.get("/", headers={"sec-fetch-site": "cross-site"}).status_code == 200


def test_a_large_body_is_refused_before_it_is_sent_or_as_it_passes_the_limit(library):
    with serving(library, max_body=0.01) as client:
        with begun(client.base_url, 10_001) as connection:
            assert connection.recv(1000).startswith(b"HTTP/1.1 413")
        chunked = client.post(
            "/query", content=iter([b" " * 6000] * 2), headers={"content-type": "application/json"}
        )
        assert failure_of(chunked) == (413, "too_large")
        assert client.post("/query", json=QUERY).status_code == 200


@pytest.mark.parametrize(
    ("path", "megabytes", "status"),
    [("/review", 200, b"100"), ("/review", 201, b"413"), ("/report", 26, b"413")],
)
def test_by_default_only_a_class_may_be_large(client, path, megabytes, status):
    with begun(client.base_url, megabytes * 10**6, path, "octet-stream") as connection:
        assert connection.recv(1000).split()[1] == status


@pytest.mark.parametrize("drop", [b"", b" "])
def test_a_body_that_stops_or_trickles_is_given_up(client, monkeypatch, drop):
    monkeypatch.setattr("indexer.service.guard._SILENCE", 0.2)
    with begun(client.base_url, 10_000) as connection:
        assert connection.recv(1000).startswith(b"HTTP/1.1 100")
        for _ in range(1000):
            if select.select([connection], [], [], 0.02)[0]:
                break
            connection.sendall(drop)
        connection.settimeout(0)
        assert connection.recv(1000).startswith(b"HTTP/1.1 408")


def test_slow_uploads_keep_nobody_out_until_their_bytes_fill_the_room(library):
    with serving(library, max_waiting=0, max_body=0.01) as client, ExitStack() as stack:
        slow = [stack.enter_context(begun(client.base_url, 10_000)) for _ in range(36)]
        assert all(connection.recv(1000).startswith(b"HTTP/1.1 100") for connection in slow)
        assert client.post("/query", json=QUERY).status_code == 200
        for connection in slow[: AT_ONCE + 1]:
            connection.sendall(b" " * 9000)
        [refused] = select.select(slow, [], [], PATIENCE)[0]
        assert refused.recv(1000).startswith(b"HTTP/1.1 429")


def test_stopping_does_not_wait_for_ever_on_an_upload(library, monkeypatch, capfd):
    monkeypatch.setattr("indexer.service.server._STOPPING_SECONDS", 0.1)
    urls = Queue()

    def upload_and_interrupt():
        with client_for(urls.get()) as client, begun(client.base_url, 10) as connection:
            connection.recv(1000)
            os.kill(os.getpid(), signal.SIGINT)
            return connection.makefile("rb").read()

    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(upload_and_interrupt)
        run_service(library, Settings(port=0), urls.put)
    assert b"HTTP/1.1 503" in reply.result() and b'"stopping"' in reply.result()
    assert "Traceback" not in capfd.readouterr().err


def test_when_too_many_wait_the_next_is_turned_away_and_health_still_answers(library, monkeypatch):
    with serving(library, max_waiting=0) as client, ThreadPoolExecutor(AT_ONCE) as pool:
        with held(library, monkeypatch) as entered:
            waiting = [pool.submit(client.post, "/query", json=QUERY) for _ in range(AT_ONCE)]
            assert all(entered.acquire(timeout=PATIENCE) for _ in waiting)
            refused = client.post("/query", json=QUERY)
            assert (failure_of(refused), refused.headers["retry-after"]) == ((429, "busy"), "1")
            assert client.get("/health").status_code == 200
        assert {one.result().status_code for one in waiting} == {200}
        assert client.post("/query", json=QUERY).status_code == 200


def test_of_sixteen_that_admit_one_id_and_text_at_once_exactly_one_does(index):
    body = {"document": {"id": "wire", "text": article("wire")}}
    with serving(index, index_exists=False) as client, ThreadPoolExecutor(16) as pool:
        answers = pool.map(lambda _: client.post("/admit", json=body).json(), range(16))
        assert sorted(answer["admitted"] for answer in answers) == [False] * 15 + [True]


def test_the_command_takes_a_token_file_and_on_sigterm_finishes_what_is_in_hand(tmp_path):
    (tmp_path / "token").write_text("s3cret\n")
    with serve_command(tmp_path, "--token-file", "token") as (process, url), client_for(url) as client:
        assert (client.base_url.host, client.get("/documents/a").status_code) == ("127.0.0.1", 401)
        client.put("/documents/a", json=QUERY["document"], headers={"authorization": "Bearer s3cret"})
        body, address = json.dumps(QUERY).encode(), (client.base_url.host, client.base_url.port)

        def has_stopped_listening():
            with socket.socket() as probe:
                return probe.connect_ex(address) != 0

        with begun(client.base_url, f"{len(body)}\r\nAuthorization: Bearer s3cret") as connection:
            assert connection.recv(1000).startswith(b"HTTP/1.1 100")
            process.send_signal(signal.SIGTERM)
            wait_until(has_stopped_listening)
            connection.sendall(body)
            assert b'"exact"' in connection.makefile("rb").read()
        assert ended(process, 0) == []


def test_a_port_that_is_taken_is_one_line(library, client):
    with pytest.raises(InputError, match="Check --host and --port"):
        run_service(library, Settings(port=client.base_url.port), print)


def test_without_the_extra_the_error_says_how_to_install_it(library, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(InputError, match=r"trunglap\[serve\]"):
        run_service(library, Settings(port=0), print)
