"""Fetches a URL politely, within limits of time, size and reach."""

import socket
import string
import time
from contextlib import suppress
from http.cookiejar import CookieJar
from typing import NamedTuple
from urllib.parse import quote, urljoin
from urllib.request import Request

import urllib3
from urllib3.util import Retry, make_headers, parse_url

from indexer.errors import Unreadable
from indexer.fetching.addresses import Reach, is_url, parse_content_type
from indexer.fetching.routes import Route, route_to

BYTES = 50_000_000
TIMEOUT = 15.0
"""Seconds of silence from a server."""
DEADLINE = 120.0
"""Seconds for one whole body."""
PAUSE = 1.0
"""Seconds between two requests to one host."""
LONGEST_WAIT = 60.0
"""Seconds that a busy server may ask us to wait."""
_MOST_REDIRECTS = 10
_MOST_RETRIES = 3
_BUSY = (429, 503)


class Download(NamedTuple):
    url: str
    """Where the redirects ended."""
    content: bytes
    media_type: str
    charset: str | None
    reach: Reach


class NotFetched(Unreadable):
    """The server gave this status, or with None no whole answer."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


class Downloader:
    def __init__(self, patience: float = 1) -> None:
        self._patience = patience  # multiplies each limit of time
        self._next_turn: dict[str | None, float] = {}

    def fetch(self, url: str, allowed: Reach) -> Download:
        cookies = CookieJar()  # for this one chain of redirects, so that no page depends on those before it
        try:
            for _ in range(_MOST_REDIRECTS + 1):
                if not is_url(url):
                    raise Unreadable("only http and https addresses are followed")
                route = route_to(parse_url(url), allowed)
                allowed = min(Reach.PRIVATE, route.reach)
                with self._patiently(route, cookies) as response:
                    if location := response.get_redirect_location():
                        url = urljoin(url, _as_sent(location))
                        continue
                    if response.status != 200:
                        raise NotFetched(_refusal(response.status), response.status)
                    content_type = parse_content_type(response.headers.get("Content-Type", ""))
                    return Download(url, _body(response, self._patience), *content_type, allowed)
        except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            raise NotFetched(_cause(error)) from None
        raise Unreadable(f"more than {_MOST_REDIRECTS} redirects; check the address")

    def _patiently(self, route: Route, cookies: CookieJar) -> urllib3.BaseHTTPResponse:
        """The first answer that is not `busy`, or else the last."""
        host, retries = route.target.host, 0
        while True:
            wait = self._next_turn.get(host, 0) - time.monotonic()
            if wait > max(LONGEST_WAIT * self._patience, PAUSE):
                raise NotFetched(f"the server is busy, and asks for a wait of {wait:,.0f} s; try again later")
            if wait > 0:
                time.sleep(wait)
            self._next_turn[host] = time.monotonic() + PAUSE
            response = _get(route, cookies, TIMEOUT * self._patience)
            if response.status not in _BUSY:
                return response
            asked = _asked_wait(response)
            self._next_turn[host] = time.monotonic() + (5 * PAUSE if asked is None else max(PAUSE, asked))
            if retries >= (1 if asked is None else _MOST_RETRIES):
                return response
            retries += 1
            response.close()


def _get(route: Route, cookies: CookieJar, timeout: float) -> urllib3.BaseHTTPResponse:
    request = Request(route.target._replace(auth=None).url)  # never sent: the jar takes no other kind
    cookies.add_cookie_header(request)
    headers = make_headers(user_agent="trunglap", accept_encoding="gzip") | {"Connection": "close"}
    response = route.get(headers | dict(request.header_items()), timeout)
    cookies.extract_cookies(response, request)  # type: ignore[arg-type]
    return response


def _asked_wait(response: urllib3.BaseHTTPResponse) -> float | None:
    """`Retry-After` is a number of seconds, or a date."""
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return float(Retry().parse_retry_after(response.headers.get("Retry-After", "")))
    return None


def _as_sent(location: str) -> str:
    """Headers are read as Latin-1, but servers put raw UTF-8, or any other bytes, in this one."""
    sent = location.encode("latin-1")
    with suppress(UnicodeDecodeError):
        return sent.decode()
    return quote(sent, safe=string.punctuation)


def _refusal(status: int) -> str:
    if status == 407:
        return "the proxy answered 407; put a user name and password in its address"
    return f"the server answered {status}; {'try again later' if status in _BUSY else 'check the address'}"


def _body(response: urllib3.BaseHTTPResponse, patience: float) -> bytes:
    too_large = Unreadable(f"the download is over the limit of {BYTES // 10**6} MB; save it as a file")
    if (response.length_remaining or 0) > BYTES:
        raise too_large
    content, deadline = bytearray(), time.monotonic() + DEADLINE * patience
    while chunk := response.read1(1 << 16, decode_content=True):
        content += chunk
        if len(content) > BYTES:
            raise too_large
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(content)


def _cause(error: Exception) -> str:
    """In our own words, because the library's may quote a URL with its password."""
    match error:
        case socket.gaierror():
            return "the host's name is not known; check the address and the network"
        case urllib3.exceptions.ProxyError():
            return "the proxy refused, or cannot be reached; check http_proxy, https_proxy and no_proxy"
        case urllib3.exceptions.NewConnectionError():
            return "no connection to the server; check the address and the network"
        case urllib3.exceptions.TimeoutError() | TimeoutError():
            return "the server timed out; try again later"
        case urllib3.exceptions.SSLError():
            return "the server's TLS certificate was not accepted; for a private CA, set SSL_CERT_FILE"
        case ValueError():
            return "not a valid address; check it"
    return "the server broke off its answer; try again later"
