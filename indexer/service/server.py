"""Listening, until a signal says to finish."""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress

from indexer import Index, InputError, UnknownIndexError, compare
from indexer.service.settings import Settings

log = logging.getLogger(__name__)

_STOPPING_SECONDS = 25  # within the 30 that Kubernetes and docker-compose.yml allow
_WARM_UP = "Giá xăng giảm từ chiều nay tại Hà Nội."


def run_service(index: Index, settings: Settings, on_listening: Callable[[str], None]) -> None:
    """Returns after SIGTERM or Ctrl-C, once the requests in hand have been answered or time is up."""
    try:
        import uvicorn

        from indexer.service.routes import create_app
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("indexer"):
            raise
        raise InputError("The service is an extra. Install it: pip install 'trunglap[serve]'") from None

    app = create_app(index, settings, _exists(index))
    compare(_WARM_UP, _WARM_UP)  # loads the model, so that the first caller does not wait for it
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=_STOPPING_SECONDS,
    )
    # uvicorn raises the signal again when it has finished.
    with _listening(settings) as listener, suppress(KeyboardInterrupt):
        host, port = listener.getsockname()[:2]
        on_listening(f"http://{f'[{host}]' if ':' in host else host}:{port}")
        uvicorn.Server(config).run([listener])


def _exists(index: Index) -> bool:
    """A missing index is not made: under a mistyped name, it would answer that nothing has a copy."""
    try:
        for problem in index.status().problems:
            log.warning("%s", problem)
    except UnknownIndexError as error:
        log.warning("%s Until then, or the first PUT or /admit, queries fail.", error)
        return False
    return True


def _listening(settings: Settings) -> socket.socket:
    host = settings.host
    if host.lower() == "localhost":
        host = "127.0.0.1"  # what made a token needless, whatever the name resolves to
    try:
        listener = socket.create_server(
            (host, settings.port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError, UnicodeError) as error:
        cause = (getattr(error, "strerror", None) or "not an address").partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host} port {settings.port}: {cause}. Check --host and --port."
        ) from None
    listener.setsockopt(
        socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
    )  # or each reply's body waits 40 ms for an ACK
    return listener
