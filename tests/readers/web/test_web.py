"""URLs and feeds, against a server of our own on loopback."""

import base64
import gzip
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from indexer.document import Document, Rejected
from indexer.readers import limits
from indexer.readers.web import download
from indexer.readers.web.addresses import Reach, reach_of, shown
from tests.readers.samples import FERRY, LIBRARY, MARKET, cause, document, news_page, outcomes

HTML = {"Content-Type": "text/html; charset=utf-8"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        if self.path == "/silent":
            self.server.finished.wait()
            return
        status, headers, body = self.server.routes.get(self.path, (404, {}, ""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(download, "PAUSE", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.finished = [], threading.Event()
        server.routes = {
            "/a": (200, HTML, news_page("Bến phà cũ sắp ngừng chạy", FERRY, MARKET)),
            "/b": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(f"<p>{LIBRARY}</p>".encode())),
            "/moved": (301, {"Location": "/a"}, ""),
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def rss(*links):
    date = "<pubDate>Fri, 03 May 2024 08:00:00 +0700</pubDate>"
    items = "".join(f"<item><title>Sách & truyện</title><link>{link}</link>{date}</item>" for link in links)
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>'


def test_a_url_gives_its_article(site):
    found = document(f"{site.url}/moved#top")
    assert (found.title, found.text) == ("Bến phà cũ sắp ngừng chạy", f"{FERRY}\n{MARKET}")
    assert found.id == found.metadata["url"] == f"{site.url}/moved"


def test_a_feed_goes_on_past_a_dead_link(site):
    site.routes["/feed"] = (200, HTML, rss(f"{site.url}/a", "/gone?a=1&b=2", "/a", "<![CDATA[/b]]>"))
    first, dead, last = outcomes(f"{site.url}/feed")
    assert (dead.origin, "404" in dead.cause) == (f"{site.url}/gone?a=1&b=2", True)
    assert first.metadata["date"] == "2024-05-03T08:00:00+07:00"
    assert (last.title, last.text) == ("Sách & truyện", LIBRARY)


def test_a_saved_atom_feed_is_followed_only_when_named(site, saved):
    links = f'<link rel="edit" href="{site.url}/a"/><link href="{site.url}/b"/>'
    saved("in/feed.xml", f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{links}</entry></feed>')
    assert "not followed" in cause("in")
    assert document("in/feed.xml").text == LIBRARY
    assert len(site.requests) == 1


def test_a_feed_cannot_lead_to_files_feeds_or_records(site, saved, tmp_path):
    secret = (tmp_path / saved("secret.txt", FERRY)).as_uri()
    site.routes["/to-file"] = (302, {"Location": secret}, "")
    site.routes["/records"] = (200, {}, '{"id": "yours", "text": "x"}')
    site.routes["/feed"] = (200, {}, rss(secret, "/to-file", "/feed", "/records", "http://[broken"))
    assert [type(outcome) for outcome in outcomes(f"{site.url}/feed")] == [Rejected] * 5


def test_a_feed_cannot_read_a_file_through_an_entity(site, saved, tmp_path):
    entity = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / saved("x.txt", "secret")).as_uri()}">]><rss'
    site.routes["/feed"] = (200, {}, rss("/b?&x;").replace("<rss", entity))
    outcomes(f"{site.url}/feed")
    assert [path.startswith("/b") and "secret" not in path for path, _ in site.requests] == [False, True]


@pytest.mark.parametrize(
    "answer", [(200, {}, rss("/a")), (302, {"Location": "/a"}, "")], ids=["feed", "redirect"]
)
def test_a_public_host_cannot_send_us_to_a_private_one(site, monkeypatch, answer):
    """Our server passes for public until it has answered once."""
    monkeypatch.setattr(
        download, "reach_of", lambda address: reach_of(address) if site.requests else Reach.PUBLIC
    )
    site.routes["/start"] = answer
    assert "private address" in cause(f"{site.url}/start")
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("reach", "addresses"),
    [
        (Reach.PUBLIC, "1.2.3.4 2600::1 64:ff9b::102:304"),
        (Reach.PRIVATE, "127.0.0.1 10.0.0.1 192.168.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1"),
        (Reach.PRIVATE, "::ffff:127.0.0.1 64:ff9b::a00:1 2002:7f00:1::"),
        (Reach.LINK_LOCAL, "169.254.1.1 fe80::1%eth0"),
    ],
)
def test_addresses_are_classed_without_connecting(reach, addresses):
    assert {reach_of(address) for address in addresses.split()} == {reach}


def test_a_password_is_sent_but_never_shown(site):
    url = site.url.replace("//", "//me:s%40cret@")
    found = outcomes(f"{url}/moved", f"{url}/gone")
    assert [type(outcome) for outcome in found] == [Document, Rejected]
    assert "cret" not in repr(found)
    assert site.requests[1][1]["Authorization"] == "Basic " + base64.b64encode(b"me:s@cret").decode()


def test_urls_as_shown():
    assert (
        shown("http://me:a/b#c@host.invalid/x")
        == shown("http://me:a@b@host.invalid/x")
        == "http://host.invalid/x"
    )
    assert shown("https://host.invalid:8/@me") == "https://host.invalid:8/@me"


def test_limits_of_time_size_and_redirects(site, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 1000)
    site.routes["/bomb"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(100_000)))
    site.routes["/loop"] = (302, {"Location": "/loop"}, "")
    site.routes["/cut"] = (200, {"Content-Length": "500"}, "short")
    assert "over the limit" in cause(f"{site.url}/bomb")
    assert "redirects" in cause(f"{site.url}/loop")
    assert "broke off" in cause(f"{site.url}/cut")
    monkeypatch.setattr(download, "TIMEOUT", 0.1)
    assert "timed out" in cause(f"{site.url}/silent")


def test_a_server_that_is_not_listening():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "no connection" in cause(f"http://127.0.0.1:{unused.getsockname()[1]}/")


def test_requests_to_one_host_are_spaced(site, monkeypatch):
    pauses = []
    monkeypatch.setattr(download, "PAUSE", 1000)
    monkeypatch.setattr(download.time, "sleep", pauses.append)
    outcomes(f"{site.url}/a", f"{site.url}/b")
    assert [pause > 0 for pause in pauses] == [True]
