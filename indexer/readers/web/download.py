"""Fetches a URL politely, within limits of time, size and reach."""

import socket
import time
from email.message import Message
from typing import NamedTuple
from urllib.parse import unquote, urljoin

import urllib3
from urllib3.util import Url, make_headers, parse_url

from indexer.readers import limits
from indexer.readers.failures import Unreadable
from indexer.readers.web.addresses import Reach, is_url, reach_of

TIMEOUT = 15.0
"""Seconds of silence from a server."""
DEADLINE = 120.0
"""Seconds for one whole body."""
PAUSE = 1.0
"""Seconds between two requests to one host."""
_MOST_REDIRECTS = 5


class Download(NamedTuple):
    url: str
    """Where the redirects ended."""
    content: bytes
    media_type: str
    charset: str | None
    reach: Reach


class Downloader:
    def __init__(self) -> None:
        self._last_request: dict[str | None, float] = {}

    def fetch(self, url: str, allowed: Reach) -> Download:
        try:
            for _ in range(_MOST_REDIRECTS + 1):
                if not is_url(url):
                    raise Unreadable("only http and https addresses are followed")
                target = parse_url(url)
                addresses = _addresses_within(target, allowed)
                allowed = min(Reach.PRIVATE, *map(reach_of, addresses))
                self._wait_for_turn(target.host)
                with _request(target, addresses) as response:
                    if location := response.get_redirect_location():
                        url = urljoin(url, location)
                        continue
                    if response.status != 200:
                        raise Unreadable(f"the server answered {response.status}; check the address")
                    kind = Message()
                    kind["Content-Type"] = response.headers.get("Content-Type", "")
                    return Download(
                        url, _body(response), kind.get_content_type(), kind.get_content_charset(), allowed
                    )
        except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            raise Unreadable(_cause(error)) from None
        raise Unreadable(f"more than {_MOST_REDIRECTS} redirects; check the address")

    def _wait_for_turn(self, host: str | None) -> None:
        if host in self._last_request:
            time.sleep(max(0, self._last_request[host] + PAUSE - time.monotonic()))
        self._last_request[host] = time.monotonic()


def _addresses_within(target: Url, allowed: Reach) -> list[str]:
    """The host's addresses. The request goes to these, so a second look-up cannot give another answer."""
    if not target.host:
        raise ValueError("no host")
    found = socket.getaddrinfo(target.host.strip("[]"), None, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(address[0]) for *_, address in found))
    if max(map(reach_of, addresses)) > allowed:
        raise Unreadable(
            "a link or redirect to a private address is not followed; give it as an input itself"
        )
    return addresses


def _request(target: Url, addresses: list[str]) -> urllib3.BaseHTTPResponse:
    headers = make_headers(
        user_agent="trunglap",
        accept_encoding="gzip",
        basic_auth=target.auth and unquote(target.auth),
        basic_auth_encoding="utf-8",
    )
    headers |= {"Host": Url(host=target.host, port=target.port).url, "Connection": "close"}
    pool: urllib3.HTTPConnectionPool
    if target.scheme == "https":
        name = str(target.host).strip("[]")
        pool = urllib3.HTTPSConnectionPool(addresses[0], target.port or 443, server_hostname=name)
    else:
        pool = urllib3.HTTPConnectionPool(addresses[0], target.port or 80)
    try:
        return pool.urlopen(
            "GET",
            target.request_uri,
            headers=headers,
            timeout=TIMEOUT,
            retries=False,
            redirect=False,
            preload_content=False,
        )
    except urllib3.exceptions.ConnectTimeoutError:  # a refused connection is one too
        if len(addresses) == 1:
            raise
        return _request(target, addresses[1:4])


def _body(response: urllib3.BaseHTTPResponse) -> bytes:
    too_large = limits.too_large("the download", limits.DOWNLOAD_BYTES)
    if (response.length_remaining or 0) > limits.DOWNLOAD_BYTES:
        raise too_large
    content, deadline = bytearray(), time.monotonic() + DEADLINE
    while chunk := response.read1(1 << 16, decode_content=True):
        content += chunk
        if len(content) > limits.DOWNLOAD_BYTES:
            raise too_large
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(content)


def _cause(error: Exception) -> str:
    """In our own words, because the library's may quote a URL with its password."""
    match error:
        case socket.gaierror():
            return "the host's name is not known; check the address and the network"
        case urllib3.exceptions.NewConnectionError():
            return "no connection to the server; check the address and the network"
        case urllib3.exceptions.TimeoutError() | TimeoutError():
            return "the server timed out; try again later"
        case urllib3.exceptions.SSLError():
            return "the server's TLS certificate was not accepted; for a private CA, set SSL_CERT_FILE"
        case ValueError():
            return "not a valid address; check it"
    return "the server broke off its answer; try again later"
