"""Which index is meant, and how to reach it."""

import os
import re
from dataclasses import dataclass, field
from numbers import Integral, Real
from pathlib import Path

from indexer.errors import InputError

DEFAULT_STORE = ".trunglap"
DEFAULT_INDEX = "trunglap"
_INDEX_NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,99}")
_KINDS: dict[str, tuple[tuple[type, ...], tuple[str, ...]]] = {
    "a string": ((str,), ("cloud_id", "api_key", "username", "password", "cert_fingerprint", "aws_region")),
    "a path": ((str, os.PathLike), ("ca_cert", "client_cert", "client_key")),
    "True or False": ((Integral,), ("insecure",)),
    "a number": ((Real,), ("timeout", "retries")),
    "a whole number": ((Integral,), ("shards", "replicas")),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Connection:
    """Settings for a search cluster. The embedded store has none."""

    cloud_id: str | None = None
    api_key: str | None = field(default=None, repr=False)
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_cert: Path | None = None
    cert_fingerprint: str | None = None
    client_cert: Path | None = None
    client_key: Path | None = None
    insecure: bool = False
    timeout: float = 60.0
    retries: int = 8
    shards: int | None = None
    replicas: int | None = None
    aws_region: str | None = None
    """Sign each request for an Amazon OpenSearch Service domain there, with the usual AWS credentials."""

    def __post_init__(self) -> None:
        for wanted, (kinds, names) in _KINDS.items():
            for name in names:
                value = getattr(self, name)
                if not (isinstance(value, kinds) or (value is None and Real not in kinds)):
                    # The value is not shown, as it may be a secret.
                    raise InputError(f"Give Connection's `{name}` {wanted}, not {type(value).__name__}.")


@dataclass(frozen=True, slots=True)
class Location:
    """All that a process needs to open an index."""

    store: str = field(default=DEFAULT_STORE, repr=False)  # a URL may hold a password
    index: str = DEFAULT_INDEX
    connection: Connection = field(default_factory=Connection)

    def __post_init__(self) -> None:
        if not (isinstance(self.index, str) and _INDEX_NAME.fullmatch(self.index)):
            raise InputError(
                f"{self.index!r} is not an index name. Give --index one name, with no wildcard or list: "
                "up to 100 lower-case letters, digits, '-', '_' and '.', the first a letter or digit."
            )

    @property
    def is_cluster(self) -> bool:
        return self.connection.cloud_id is not None or "://" in self.store
