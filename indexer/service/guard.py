"""What a request must pass before any route sees it."""

import asyncio
import hmac
from time import monotonic

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from indexer.service.failures import Refusal
from indexer.service.settings import CLASS_PATH, MB, Settings, host_name, is_loopback

AT_ONCE = 4
"""Requests that are worked on together. Python runs one at a time, but the others can wait for the store."""
UPLOAD_PATH, UPLOAD_TYPE = "/report", "application/octet-stream"

_OPEN_PATHS = ("/", "/health", "/openapi.json")
_UPLOAD_PATHS = (UPLOAD_PATH, CLASS_PATH)
_SILENCE = 30
"""The seconds that a body may pause, or lag behind `_SLOWEST`."""
_SLOWEST = 20_000  # bytes a second
_REPLY_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-store")]


class Guard:
    """Turns away other sites' pages, callers with no token, and more than the service can hold."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._allowed_hosts = settings.allowed_names()
        self._places = AT_ONCE + settings.max_waiting
        self._in_hand = 0
        self._room = max(self._places * settings.max_body_bytes(), settings.max_body_bytes(CLASS_PATH))
        self._held = 0  # bytes of the bodies that are arriving or in hand

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        has_replied = False

        async def send_with_headers(message: Message) -> None:
            nonlocal has_replied
            if message["type"] == "http.response.start":
                has_replied = True
                message["headers"] = [*message["headers"], *_REPLY_HEADERS]
            await send(message)

        try:
            await self._pass(scope, receive, send_with_headers)
        except Refusal as refusal:
            await refusal.response()(scope, receive, send_with_headers)
        except asyncio.CancelledError:  # by the server, whose time for stopping is up
            if not has_replied:
                cause = "The service is stopping. Send the request again when it is back."
                await Refusal(503, "stopping", cause).response()(scope, receive, send_with_headers)

    async def _pass(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, is_open = Headers(scope=scope), scope["method"] == "GET" and scope["path"] in _OPEN_PATHS
        self._check_site(headers, may_be_linked=is_open and scope["path"] == "/")
        scope["is_trusted"] = self._has_token(headers)
        if is_open:
            return await self._app(scope, receive, send)
        if not scope["is_trusted"]:
            message = "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`."
            raise Refusal(401, "bad_token", message, {"www-authenticate": "Bearer"})
        limit = self._settings.max_body_bytes(scope["path"])
        _check_size(int(headers.get("content-length", 0)), limit)
        if scope["method"] in ("POST", "PUT"):
            _check_type(headers, UPLOAD_TYPE if scope["path"] in _UPLOAD_PATHS else "application/json")
        self._check_room()
        body = await self._whole_body(receive, limit)
        self._check_room()
        self._in_hand += 1
        self._held += len(body)
        try:
            await self._app(scope, _replaying(body, receive), send)
        finally:
            self._in_hand -= 1
            self._held -= len(body)

    def _check_site(self, headers: Headers, may_be_linked: bool) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        # Another site can point its own name at this machine, but cannot learn a token.
        if self._settings.token is None and not (
            is_loopback(name := host_name(host)) or name in self._allowed_hosts
        ):
            message = "The service does not answer to that host name. Use localhost, or give it --allow-host."
            raise Refusal(403, "wrong_host", message)
        if origin is None:
            is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not may_be_linked
        else:
            site = origin.partition("://")[2]
            is_foreign = not site or (
                site.lower() != host.lower() and host_name(site) not in self._allowed_hosts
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

    def _check_room(self) -> None:
        """A request takes a place only once it is whole, so slow uploads cost no more than their bytes."""
        if self._in_hand >= self._places:
            raise _busy()

    async def _whole_body(self, receive: Receive, limit: int) -> bytes:
        """Read here, so that a body of undeclared length is held to the limit too."""
        body, began = bytearray(), monotonic()
        message: Message = {"type": "http.request", "more_body": True}
        try:
            while message.get("more_body"):
                lag = max(0, monotonic() - began - len(body) / _SLOWEST)
                async with asyncio.timeout(_SILENCE - lag):
                    message = await receive()
                body += (part := message.get("body", b""))
                self._held += len(part)
                _check_size(len(body), limit)
                if self._held > self._room:
                    raise _busy()
        except TimeoutError:
            message["type"] = "http.disconnect"
        finally:
            self._held -= len(body)
        if message["type"] == "http.disconnect":
            cause = "The body stopped coming, or came too slowly. Send it again."
            raise Refusal(408, "body_stopped", cause, {"connection": "close"})
        return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        message = f"The body is over {limit / MB:g} MB. Send less, or raise --max-body."
        raise Refusal(413, "too_large", message)


def _check_type(headers: Headers, wanted: str) -> None:
    """A form cannot send these types, and a script of another site must first ask, and is refused."""
    if headers.get("content-type", "").partition(";")[0].strip().lower() != wanted:
        raise Refusal(415, "wrong_type", f"The body's type is not {wanted}. Send `Content-Type: {wanted}`.")


def _busy() -> Refusal:
    message = "Too many requests are waiting. Try again in a moment, or raise --max-waiting."
    return Refusal(429, "busy", message, {"retry-after": "1"})
