"""How a request gets to a host: straight to its checked addresses, or through the environment's proxy."""

import re
import socket
from typing import Any, NamedTuple
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.util import Url, make_headers, parse_url

from indexer.errors import Unreadable
from indexer.fetching.addresses import Reach, reach_of

_INNER_NAME = re.compile(r"[^.]+\.?|.+\.(local|localhost|internal|lan|corp|home\.arpa)\.?")


class Route(NamedTuple):
    target: Url
    addresses: list[str]
    """A direct request goes to these, so a second look-up cannot give another answer."""
    reach: Reach
    proxy: Url | None

    def get(self, headers: dict[str, str], timeout: float) -> urllib3.BaseHTTPResponse:
        target = self.target
        how: dict[str, Any] = {
            "headers": headers | _credentials(target, "basic_auth") | {"Host": target.netloc or ""},
            "timeout": timeout,
            "retries": False,
            "redirect": False,
            "preload_content": False,
        }
        if self.proxy:
            manager = urllib3.ProxyManager(
                self.proxy._replace(auth=None).url, proxy_headers=_credentials(self.proxy, "proxy_basic_auth")
            )
            return manager.urlopen("GET", target._replace(auth=None, fragment=None).url, **how)
        pool: urllib3.HTTPConnectionPool
        if target.scheme == "https":
            name = str(target.host).strip("[]")
            pool = urllib3.HTTPSConnectionPool(self.addresses[0], target.port or 443, server_hostname=name)
        else:
            pool = urllib3.HTTPConnectionPool(self.addresses[0], target.port or 80)
        try:
            return pool.urlopen("GET", target.request_uri, **how)
        except urllib3.exceptions.ConnectTimeoutError:  # a refused connection is one too
            if len(self.addresses) == 1:
                raise
            return self._replace(addresses=self.addresses[1:4]).get(headers, timeout)


def route_to(target: Url, allowed: Reach) -> Route:
    if not target.host:
        raise ValueError("no host")
    proxy = _proxy_for(target)
    try:
        found = socket.getaddrinfo(target.host.strip("[]"), None, type=socket.SOCK_STREAM)
    except socket.gaierror:
        if not proxy:
            raise
        found = []  # behind a proxy, often only the proxy can look a name up
    addresses = list(dict.fromkeys(str(address[0]) for *_, address in found))
    by_name = Reach.PRIVATE if _INNER_NAME.fullmatch(target.host) else Reach.PUBLIC
    reaches = [reach_of(address) for address in addresses] or [by_name]
    if max(reaches) > allowed:
        raise Unreadable(
            "a link or redirect to a private address is not followed; give it as an input itself"
        )
    return Route(target, addresses, min(reaches), proxy)


def _proxy_for(target: Url) -> Url | None:
    proxies = getproxies()
    address = proxies.get(str(target.scheme)) or proxies.get("all")
    if not address or proxy_bypass(str(target.netloc)):
        return None
    try:
        proxy = parse_url(address if "://" in address else f"http://{address}")
    except ValueError:
        proxy = Url()
    if proxy.scheme not in ("http", "https") or not proxy.host:
        raise Unreadable(
            f"the proxy is not an http or https address; check {target.scheme}_proxy and all_proxy"
        )
    return proxy


def _credentials(url: Url, header: str) -> dict[str, str]:
    given: dict[str, Any] = {header: url.auth and unquote(url.auth), f"{header}_encoding": "utf-8"}
    return make_headers(**given)
