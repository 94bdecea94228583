"""Turn the connection options into a transport. No message here may quote a URL as it was given."""

import re
import ssl
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from elastic_transport import NodeConfig, SerializerCollection, Transport
from elastic_transport.client_utils import url_to_node_config
from elasticsearch import Elasticsearch

from indexer.errors import InputError
from indexer.stores.elasticsearch.signing import Signer
from indexer.stores.location import Connection, Location

# The user's part runs to the last "@", so a password that holds "/" or "#" is never taken for a path.
_URL = re.compile(r"(?P<scheme>https?://)(?:(?P<user>.*)@)?(?P<place>[^\s,?#@]+)", re.IGNORECASE | re.DOTALL)
_BETWEEN_URLS = re.compile(r",\s*(?=\w+://)")
_LONGEST_TIMEOUT = 86_400


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A way to reach a cluster."""

    address: str
    """The nodes' URLs without credentials, fit to print."""
    transport: Transport = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    """What to strike out of the server's messages."""
    signer: Signer | None = None


class _RawBodies(SerializerCollection):
    """Passes bytes through, so that a proxy's error page cannot hide the status that came with it."""

    def dumps(self, data: Any, mimetype: str | None = None) -> bytes:
        return bytes(data)

    def loads(self, data: bytes, mimetype: str | None = None) -> bytes:
        return data


def endpoint_of(location: Location) -> Endpoint:
    """Checks the options, and sends nothing."""
    connection = location.connection
    _check_numbers(connection)
    if connection.cloud_id is None:
        nodes, user_in_url = _parse_urls(location.store)
        client = Elasticsearch(nodes, **_tls_options(connection, all(n.scheme == "https" for n in nodes)))
    elif "://" in location.store:
        raise InputError("Both --cloud-id and a URL in --store name a cluster. Give only one of them.")
    else:
        client, user_in_url = _cloud_client(connection), ""
    # The client's own methods refuse OpenSearch and older servers; its transport talks to them all.
    transport = client.transport
    transport.serializers = _RawBodies()
    scheme, token, password = _credentials(connection, user_in_url)
    urls = sorted(node.base_url for node in transport.node_pool.all())
    if connection.aws_region and token:
        raise InputError("--aws-region signs with AWS credentials. Leave out the API key or the user name.")
    if connection.aws_region and (len(urls) > 1 or connection.cloud_id):
        raise InputError("--aws-region signs for one address. Give --store the domain's endpoint alone.")
    return Endpoint(
        address=",".join(urls),
        transport=transport,
        headers={"accept": "application/json"} | ({"authorization": f"{scheme} {token}"} if token else {}),
        secrets=tuple(secret for secret in (token, password) if secret),
        signer=Signer(urls[0], connection.aws_region) if connection.aws_region else None,
    )


def _check_numbers(connection: Connection) -> None:
    if not 0 < connection.timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"--timeout must be above 0 and at most {_LONGEST_TIMEOUT} seconds.")
    for name, least in (("retries", 0), ("shards", 1), ("replicas", 0)):
        if (value := getattr(connection, name)) is not None and value < least:
            raise InputError(f"--{name} must be {least} or more.")


def _parse_urls(store: str) -> tuple[list[NodeConfig], str]:
    """The nodes, and the `user:password` that any of their URLs holds."""
    unusable = InputError(
        "--store is not a cluster's URL. Write it as https://host:9200, with commas between several nodes."
    )
    nodes, user = [], ""
    for url in _BETWEEN_URLS.split(store.strip()):
        if not (parts := _URL.fullmatch(url)):
            raise unusable
        try:
            node = url_to_node_config(parts["scheme"] + parts["place"], use_default_ports_for_scheme=True)
        except ValueError:
            raise unusable from None
        if node not in nodes:
            nodes.append(node)
        user = user or parts["user"] or ""
    return nodes, user


def _cloud_client(connection: Connection) -> Elasticsearch:
    options = _tls_options(connection, is_https=True)
    try:
        return Elasticsearch(cloud_id=connection.cloud_id, **options)
    except ValueError:
        raise InputError("--cloud-id is not a Cloud ID. Copy it whole from the deployment's page.") from None


def _credentials(connection: Connection, user_in_url: str) -> tuple[str, str, str]:
    """The authorization scheme, its token (empty for none), and the secret within the token."""
    url_name, _, url_password = user_in_url.partition(":")
    name, password = connection.username or unquote(url_name), connection.password or unquote(url_password)
    if connection.api_key:
        key = connection.api_key.strip()
        if name:
            raise InputError("Both an API key and a user name are set. Give only one of them.")
        if not re.fullmatch(r"[!-~]+", key):
            raise InputError(
                "The API key holds spaces or odd characters. "
                "Put only its encoded form in TRUNGLAP_API_KEY or --api-key-file."
            )
        return "ApiKey", _base64(key) if ":" in key else key, key.partition(":")[2]
    if name and not password:
        raise InputError("A user name needs a password. Set TRUNGLAP_PASSWORD or give --password-file.")
    if password and not name:
        raise InputError("A password needs a user name. Give --username.")
    return "Basic", _base64(f"{name}:{password}") if name else "", password


def _base64(text: str) -> str:
    return b64encode(text.encode(errors="surrogateescape")).decode()


def _tls_options(connection: Connection, is_https: bool) -> dict[str, Any]:
    trust = [connection.ca_cert, connection.cert_fingerprint, connection.insecure]
    if sum(map(bool, trust)) > 1:
        raise InputError("Give only one of --ca-cert, --cert-fingerprint and --insecure.")
    if not any([*trust, connection.client_cert, connection.client_key]):
        return {}
    if not is_https:
        raise InputError("The certificate options and --insecure need https:// URLs in --store.")
    context = _load_certificates(connection)
    if connection.insecure:
        # Given as files, a client certificate would be left out once verification is off.
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return {"ssl_context": context, "verify_certs": False, "ssl_show_warn": False}
    options = {
        "ca_certs": connection.ca_cert,
        "client_cert": connection.client_cert,
        "client_key": connection.client_key,
        "ssl_assert_fingerprint": connection.cert_fingerprint and _sha256_digits(connection.cert_fingerprint),
    }
    return {name: str(value) for name, value in options.items() if value}


def _load_certificates(connection: Connection) -> ssl.SSLContext:
    """Loading the files now names the one at fault; the transport would only say that TLS failed."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if connection.ca_cert:
        try:
            context.load_verify_locations(connection.ca_cert)
        except OSError:
            raise InputError(f"Cannot read {connection.ca_cert}. Give --ca-cert a PEM certificate.") from None
    if connection.client_cert:
        try:
            context.load_cert_chain(connection.client_cert, connection.client_key, password=b"")
        except OSError:
            raise InputError(
                f"Cannot read {connection.client_cert} with its key. "
                "Give --client-cert a PEM certificate, and --client-key its unencrypted key."
            ) from None
    elif connection.client_key:
        raise InputError("--client-key needs its certificate. Give --client-cert too.")
    return context


def _sha256_digits(fingerprint: str) -> str:
    digits = fingerprint.strip().replace(":", "").lower()
    if not re.fullmatch(r"[0-9a-f]{64}", digits):
        raise InputError("--cert-fingerprint is not a SHA-256 fingerprint. Give its 64 hexadecimal digits.")
    return digits
