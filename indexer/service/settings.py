"""How a service is set up. Importing this needs no extra."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from indexer import Evidence, InputError, Scoring, Search

MB = 1_000_000
CLASS_PATH = "/review"
_USUAL_BODY, _CLASS_BODY = 25, 200  # MB


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Making one refuses to be reachable from other machines with no token."""

    host: str = "127.0.0.1"
    port: int = 8000
    token: str | None = field(default=None, repr=False)
    allowed_hosts: Sequence[str] = ()
    """The names or URLs under which a proxy offers the service."""
    max_body: float | None = None
    """In MB, for every route. Without it a class may be larger than other bodies."""
    max_waiting: int = 32
    search: Search = field(default_factory=Search)
    """With `scoring` and `evidence`, the options that hold where a request does not give its own."""
    scoring: Scoring = field(default_factory=Scoring)
    evidence: Evidence = field(default_factory=Evidence)

    def __post_init__(self) -> None:
        if self.token is None and not is_loopback(self.host):
            raise InputError(
                f"Other machines could reach --host {self.host!r}, so it needs a token. "
                "Set TRUNGLAP_TOKEN or give --token-file, or leave out --host."
            )
        if self.token is not None and not re.fullmatch("[!-~]+", self.token):
            raise InputError(
                "The token is empty, or holds spaces or letters that a header cannot. "
                "Make one with `openssl rand -hex 24`."
            )
        if not 0 <= self.port <= 65_535:
            raise InputError("Give --port a number up to 65535, or 0 for any free port.")
        if self.max_body is not None and not 0 < self.max_body <= 1000:
            raise InputError("Give --max-body a number of MB, above 0 and up to 1000.")
        if self.max_waiting < 0:
            raise InputError("Give --max-waiting 0 or more.")
        self.allowed_names()

    def allowed_names(self) -> set[str]:
        """The allowed hosts, as a browser would spell them."""
        return set(map(_allowed_name, self.allowed_hosts))

    def max_body_bytes(self, path: str = "") -> int:
        return round((self.max_body or (_CLASS_BODY if path == CLASS_PATH else _USUAL_BODY)) * MB)


def host_name(authority: str) -> str:
    """Without its port and in lower case; empty if it is no host."""
    try:
        return "" if "@" in authority else urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def _allowed_name(given: str) -> str:
    with suppress(UnicodeError):
        name = host_name(given.strip().split("://")[-1]).encode("idna").decode()
        if re.fullmatch(r"[\w.:-]+", name):
            return name
    raise InputError(
        f"{given!r} is not a host's name. Give --allow-host one such as check.example.org, with no wildcard."
    )


def is_loopback(host: str) -> bool:
    """By its spelling alone. No name is looked up, since what a name points at can change."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
