"""URLs and feeds, against a server of our own on loopback."""

import base64
import gzip
import os
import socket
import ssl
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from indexer.api.sources import read_upload
from indexer.document import Document, Rejected
from indexer.fetching import download, routes
from indexer.fetching.addresses import Reach, reach_of, shown
from tests.readers.samples import FERRY, LIBRARY, MARKET, cause, document, news_page, outcomes, zipped

HTML = {"Content-Type": "text/html; charset=utf-8"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        if self.path == "/silent":
            self.server.finished.wait()
            return
        answer = self.server.routes.get(self.path, (404, {}, ""))
        status, headers, body = answer(self.headers) if callable(answer) else answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def do_CONNECT(self):
        """A tunnel that ends here: the next request on this connection is read through TLS."""
        self.server.requests.append((self.path, self.headers))
        self.send_response(200)
        self.end_headers()
        with suppress(OSError), self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            Handler(tunnel, self.client_address, self.server)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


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


def test_only_what_anyone_could_fetch_is_public(site, monkeypatch):
    assert "public" not in document(f"{site.url}/a").metadata
    monkeypatch.setattr(routes, "reach_of", lambda _: Reach.PUBLIC)
    assert document(f"{site.url}/a").metadata["public"] is True
    assert "public" not in document(f"{site.url}/a".replace("//", "//me:secret@")).metadata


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
        routes, "reach_of", lambda address: reach_of(address) if site.requests else Reach.PUBLIC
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
    monkeypatch.setattr(download, "BYTES", 1000)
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


ATOM = "http://www.w3.org/2005/Atom"


@pytest.mark.parametrize(
    ("feed", "paths"),
    [
        (rss("/1", "/2?a=1&amp;b=2").replace("Sách &", "Sách&nbsp;&agrave;", 1), ["/1", "/2?a=1&b=2"]),
        (rss("/1?a=1&copy=2&reg=3", "<![CDATA[/2?a&b]]>"), ["/1?a=1&copy=2&reg=3", "/2?a&b"]),
        (rss("/1", "/2?a=1&amp;b=2").replace("Sách &", "<br>\x0b", 1), ["/1", "/2?a=1&b=2"]),
        (
            f'<feed xmlns="{ATOM}" xml:base="/tin/"><entry><link href="1"/></entry>'
            '<entry xml:base="cu/"><link href="2"/></entry></feed>',
            ["/tin/1", "/tin/cu/2"],
        ),
        (rss("1").replace("<channel", '<channel xml:base="/tin/"'), ["/tin/1"]),
        (
            f'<atom:feed xmlns:atom="{ATOM}"><atom:entry><atom:link href="/1"/></atom:entry></atom:feed>',
            ["/1"],
        ),
        (
            f'<a:feed xmlns:a="{ATOM}"><a:entry>&nbsp;<a:link href="/1"/></a:entry></a:feed>',
            ["/1"],
        ),
        (
            '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">'
            "<item><link>/1</link></item></rdf:RDF>",
            ["/1"],
        ),
        ("<rss><item><guid>7</guid></item><item><guid>SITE/8?a&amp;b</guid></item></rss>", ["/8?a&b"]),
        (rss("/1").replace("Sách", "&#xD83D;&#56832;&#0;"), ["/1"]),
    ],
    ids=[
        "entity",
        "bare &",
        "ill-formed",
        "base",
        "rss base",
        "prefix",
        "own prefix",
        "rdf",
        "guid",
        "emoji",
    ],
)
def test_the_links_of_feeds_as_sites_write_them(site, feed, paths):
    site.routes["/feed"] = (200, {}, feed.replace("SITE", site.url))
    outcomes(f"{site.url}/feed")
    assert [path for path, _ in site.requests[1:]] == paths


def test_a_feed_in_an_upload_or_an_archive_is_never_followed(site, saved):
    feed = rss(f"{site.url}/a").encode()
    found = [
        *read_upload("a.xml", feed),
        *read_upload(f"{site.url}/a", b"x"),
        *outcomes(saved("a.zip", zipped({"a": feed}))),
    ]
    assert ([type(one) for one in found], site.requests) == ([Rejected, Document, Rejected], [])


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(download.time, "sleep", (pauses := []).append)
    return pauses


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize(
    "when", [lambda: "30", lambda: formatdate(time.time() + 30, usegmt=True)], ids=["s", "date"]
)
def test_a_busy_server_is_asked_again_when_it_says(site, pauses, status, when):
    site.routes["/busy"] = lambda _: (200, {}, FERRY) if pauses else (status, {"Retry-After": when()}, "")
    assert document(f"{site.url}/busy").text == FERRY
    assert [15 < pause <= 30 for pause in pauses] == [True]


@pytest.mark.parametrize(("wait", "requests"), [("0", 4), ("soon", 2)])
def test_a_server_that_stays_busy_is_given_up(site, pauses, wait, requests):
    site.routes["/always"] = (503, {"Retry-After": wait}, "")
    assert "503; try again later" in cause(f"{site.url}/always")
    assert len(site.requests) == requests


def test_a_long_wait_is_neither_made_nor_ignored(site, pauses):
    site.routes["/later"] = (429, {"Retry-After": "3600"}, "")
    found = outcomes(f"{site.url}/later", f"{site.url}/a")
    assert ["asks for a wait" in one.cause for one in found] == [True, True]
    assert (len(site.requests), pauses) == (1, [])


def test_a_redirects_cookie_goes_back_to_its_own_host_only(site):
    gate = (302, {"Location": "/gate", "Set-Cookie": "seen=1; Path=/"}, "")
    away = (302, {"Location": site.url.replace("127.0.0.1", "localhost") + "/b"}, "")
    site.routes["/gate"] = lambda headers: away if headers["Cookie"] == "seen=1" else gate
    assert document(f"{site.url}/gate").text == LIBRARY
    assert [headers["Cookie"] for _, headers in site.requests] == [None, "seen=1", None]


@pytest.mark.parametrize(
    ("location", "path"),
    [("/lễ bến phà".encode(), "/l%E1%BB%85%20b%E1%BA%BFn%20ph%C3%A0"), (b"/ph\xe0", "/ph%E0")],
)
def test_a_redirect_with_raw_bytes(site, location, path):
    site.routes |= {"/old": (301, {"Location": location.decode("latin-1")}, ""), path: (200, {}, FERRY)}
    assert document(f"{site.url}/old").text == FERRY


@pytest.fixture
def proxy(site, monkeypatch):
    """Our server as a proxy, on a network where only it can look names up."""
    look_up = socket.getaddrinfo

    def only_loopback(host, *rest, **named):
        if host != "127.0.0.1":
            raise socket.gaierror
        return look_up(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    for name in "http_proxy", "HTTPS_PROXY":
        monkeypatch.setenv(name, site.url.replace("//", "//me:s%40cret@"))
    return site


def test_the_proxy_in_the_environment_is_used(proxy, monkeypatch):
    proxy.routes["http://bao.invalid/a"] = (200, {}, FERRY)
    assert document("http://bao.invalid/a").text == FERRY
    assert proxy.requests[0][1]["Proxy-Authorization"] == "Basic " + base64.b64encode(b"me:s@cret").decode()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert document(f"{proxy.url}/b").text == LIBRARY
    assert proxy.requests[-1][0] == "/b"


def test_https_goes_through_a_tunnel_and_is_still_verified(proxy, monkeypatch, tmp_path):
    authority, proxy.tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("bao.invalid").configure_cert(proxy.tls)
    assert "certificate" in cause("https://bao.invalid/b")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert document("https://bao.invalid/b").text == LIBRARY
    sent = [(path, "Proxy-Authorization" in headers) for path, headers in proxy.requests[-2:]]
    assert sent == [("bao.invalid:443", True), ("/b", False)]


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(proxy, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for scheme in "http", "socks5":
            monkeypatch.setenv("http_proxy", f"{scheme}://me:secret@127.0.0.1:{unused.getsockname()[1]}")
            refused = cause("http://bao.invalid/a")
            assert ("http_proxy" in refused, "secret" in refused) == (True, False)


@pytest.mark.parametrize("inner", ["{}/a", "http://intranet/a", "http://wiki.internal/a"])
def test_a_proxy_is_no_way_to_a_private_address(proxy, inner):
    proxy.routes["http://bao.invalid/"] = (302, {"Location": inner.format(proxy.url)}, "")
    assert "private address" in cause("http://bao.invalid/")
    assert len(proxy.requests) == 1
