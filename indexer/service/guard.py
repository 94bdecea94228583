"""What a request must pass before any route sees it."""

import asyncio
import hmac
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from indexer.service.failures import Refusal
from indexer.service.settings import Settings, is_loopback

AT_ONCE = 4
"""Requests that are worked on together. Python runs one at a time, but the others can wait for the store."""
UPLOAD_PATH, UPLOAD_TYPE = "/report", "application/octet-stream"

_OPEN_PATHS = ("/", "/health", "/openapi.json")
_SILENCE = 30  # seconds, after which a body that has stopped coming gives up its place
_REPLY_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-store")]


class Guard:
    """Turns away other sites' pages, callers with no token, and more than the service can hold."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._allowed_hosts = {_host_name(host) for host in settings.allowed_hosts} - {""}
        self._in_hand = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_REPLY_HEADERS]
            await send(message)

        try:
            await self._pass(scope, receive, send_with_headers)
        except Refusal as refusal:
            await refusal.response()(scope, receive, send_with_headers)

    async def _pass(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, is_open = Headers(scope=scope), scope["method"] == "GET" and scope["path"] in _OPEN_PATHS
        self._check_site(headers, may_be_linked=is_open and scope["path"] == "/")
        scope["is_trusted"] = self._has_token(headers)
        if is_open:
            return await self._app(scope, receive, send)
        if not scope["is_trusted"]:
            message = "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`."
            raise Refusal(401, "bad_token", message, {"www-authenticate": "Bearer"})
        self._check_size(int(headers.get("content-length", 0)))
        if scope["method"] in ("POST", "PUT"):
            _check_type(headers, UPLOAD_TYPE if scope["path"] == UPLOAD_PATH else "application/json")
        if self._in_hand >= AT_ONCE + self._settings.max_waiting:
            message = "Too many requests are waiting. Try again in a moment, or raise --max-waiting."
            raise Refusal(429, "busy", message, {"retry-after": "1"})
        self._in_hand += 1
        try:
            await self._app(scope, await self._whole_body(receive), send)
        finally:
            self._in_hand -= 1

    def _check_site(self, headers: Headers, may_be_linked: bool) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        # Another site can point its own name at this machine, but cannot learn a token.
        if self._settings.token is None and not (
            is_loopback(name := _host_name(host)) or name in self._allowed_hosts
        ):
            message = "The service does not answer to that host name. Use localhost, or give it --allow-host."
            raise Refusal(403, "wrong_host", message)
        if origin is None:
            is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not may_be_linked
        else:
            site = origin.partition("://")[2]
            is_foreign = not site or (
                site.lower() != host.lower() and _host_name(site) not in self._allowed_hosts
            )
        if is_foreign:
            message = "A page of another site may not call this service. Call it from that site's server."
            raise Refusal(403, "other_site", message)

    def _has_token(self, headers: Headers) -> bool:
        if self._settings.token is None:
            return True
        scheme, _, given = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(
            given.strip().encode(), self._settings.token.encode()
        )

    def _check_size(self, size: int) -> None:
        if size > self._settings.max_body_bytes:
            message = f"The body is over {self._settings.max_body:g} MB. Send less, or raise --max-body."
            raise Refusal(413, "too_large", message)

    async def _whole_body(self, receive: Receive) -> Receive:
        """Read here, so that a body of undeclared length is held to the limit too."""
        body = bytearray()
        message: Message = {"type": "http.request", "more_body": True}
        try:
            while message.get("more_body"):
                async with asyncio.timeout(_SILENCE):
                    message = await receive()
                body += message.get("body", b"")
                self._check_size(len(body))
        except TimeoutError:
            message["type"] = "http.disconnect"
        if message["type"] == "http.disconnect":
            raise Refusal(
                408, "body_stopped", "The body stopped coming. Send it again.", {"connection": "close"}
            )
        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return replay


def _check_type(headers: Headers, wanted: str) -> None:
    """A form cannot send these types, and a script of another site must first ask, and is refused."""
    if headers.get("content-type", "").partition(";")[0].strip().lower() != wanted:
        raise Refusal(415, "wrong_type", f"The body's type is not {wanted}. Send `Content-Type: {wanted}`.")


def _host_name(authority: str) -> str:
    try:
        return "" if "@" in authority else urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""
