"""The options that name an index and reach its store."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from indexer import Connection
from indexer.cli.options.common import OptionGroup
from indexer.errors import InputError
from indexer.stores.location import DEFAULT_INDEX, DEFAULT_STORE

if TYPE_CHECKING:
    from indexer import Index

_DEFAULTS = Connection()


def _option(name: str, help: str, metavar: str | None = None) -> Any:
    variable = "TRUNGLAP_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", envvar=variable, show_envvar=name == "store", help=help, metavar=metavar)


class Creation(OptionGroup):
    shards: Annotated[int | None, _option("shards", "Shards of a new index on a cluster.", "N")] = None
    replicas: Annotated[int | None, _option("replicas", "Replicas of a new index on a cluster.", "N")] = None


class Target(OptionGroup):
    store: Annotated[str, _option("store", "A folder, or a cluster's URL.", "FOLDER|URL")] = DEFAULT_STORE
    index: Annotated[str, _option("index", "The index's name.", "NAME")] = DEFAULT_INDEX
    cloud_id: Annotated[str | None, _option("cloud-id", "An Elastic Cloud deployment.", "ID")] = None
    api_key_file: Annotated[Path | None, _option("api-key-file", "Or set TRUNGLAP_API_KEY.", "FILE")] = None
    username: Annotated[str | None, _option("username", "For basic authentication.", "NAME")] = None
    password_file: Annotated[Path | None, _option("password-file", "Or set TRUNGLAP_PASSWORD.", "FILE")] = (
        None
    )
    aws_region: Annotated[str | None, _option("aws-region", "Sign requests for Amazon.", "REGION")] = None
    ca_cert: Annotated[Path | None, _option("ca-cert", "A private certificate authority.", "FILE")] = None
    cert_fingerprint: Annotated[str | None, _option("cert-fingerprint", "The server's SHA-256.", "HEX")] = (
        None
    )
    client_cert: Annotated[Path | None, _option("client-cert", "A client certificate.", "FILE")] = None
    client_key: Annotated[Path | None, _option("client-key", "Its private key.", "FILE")] = None
    insecure: Annotated[bool, _option("insecure", "Do not verify the server's certificate.")] = False
    timeout: Annotated[float, _option("timeout", "For each request.", "SECONDS")] = _DEFAULTS.timeout
    retries: Annotated[int, _option("retries", "For faults that can pass.", "N")] = _DEFAULTS.retries

    def open(self, workers: int | None = None, creation: Creation | None = None) -> "Index":
        from indexer import Index

        connection = Connection(
            cloud_id=self.cloud_id,
            api_key=read_secret(self.api_key_file, "TRUNGLAP_API_KEY"),
            username=self.username,
            password=read_secret(self.password_file, "TRUNGLAP_PASSWORD"),
            aws_region=self.aws_region,
            ca_cert=self.ca_cert,
            cert_fingerprint=self.cert_fingerprint,
            client_cert=self.client_cert,
            client_key=self.client_key,
            insecure=self.insecure,
            timeout=self.timeout,
            retries=self.retries,
            shards=creation.shards if creation else None,
            replicas=creation.replicas if creation else None,
        )
        return Index(self.store, self.index, connection=connection, workers=workers)


def read_secret(file: Path | None, variable: str) -> str | None:
    """Never a flag, which other users of the machine could read."""
    if file is None:
        return os.environ.get(variable) or None
    try:
        return file.read_text(encoding="utf-8-sig").strip("\r\n")
    except (OSError, UnicodeError):
        # Its name is left out, in case the secret itself was given in its place.
        flag = "--" + variable.removeprefix("TRUNGLAP_").lower().replace("_", "-") + "-file"
        raise InputError(
            f"Cannot read the file given to {flag}. Check its path, or set {variable}."
        ) from None
