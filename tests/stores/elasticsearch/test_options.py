"""Connection options that are wrong before any server is asked."""

import traceback
from dataclasses import replace
from pathlib import Path

import pytest

from indexer.errors import InputError, StoreError
from indexer.stores import open_store
from indexer.stores.location import Connection, Location
from tests.servers.node import free_port

SECRET = "s3cret"
URL = "https://127.0.0.1:1"
NOT_PEM = Path(__file__)


@pytest.mark.parametrize(
    ("store", "options", "fix"),
    [
        (f"ftp://an:{SECRET}@127.0.0.1", {}, "--store"),
        (f"https://an:{SECRET}@", {}, "--store"),
        (f"https://an:{SECRET}@127.0.0.1:port", {}, "--store"),
        (f"https://an:{SECRET}", {}, "--store"),
        (f"{URL}/?api_key={SECRET}", {}, "--store"),
        (f"{URL},127.0.0.1:2", {}, "--store"),
        (f"https://an:{SECRET}@127.0.0.1:1", {"api_key": SECRET}, "only one"),
        (URL, {"api_key": f"{SECRET}\nmore"}, "--api-key-file"),
        (URL, {"api_key": SECRET, "aws_region": "ap-southeast-1"}, "Leave out the API key"),
        (f"{URL},https://127.0.0.1:2", {"aws_region": "ap-southeast-1"}, "one address"),
        (URL, {"aws_region": "Asia Pacific"}, "--aws-region"),
        (URL, {"timeout": 0}, "--timeout"),
        (URL, {"retries": -1}, "--retries"),
        (URL, {"shards": 0}, "--shards"),
        (URL, {"username": "an"}, "--password-file"),
        (URL, {"password": SECRET}, "--username"),
        (URL, {"cloud_id": "a:b"}, "only one"),
        (".trunglap", {"cloud_id": SECRET}, "--cloud-id"),
        (URL, {"ca_cert": Path("absent.pem")}, "--ca-cert"),
        (URL, {"ca_cert": NOT_PEM}, "--ca-cert"),
        (URL, {"client_cert": NOT_PEM}, "--client-key"),
        (URL, {"client_key": NOT_PEM}, "--client-cert"),
        (URL, {"cert_fingerprint": "ab:cd"}, "--cert-fingerprint"),
        (URL, {"cert_fingerprint": "ab" * 32, "insecure": True}, "only one"),
        ("http://127.0.0.1:1", {"insecure": True}, "https://"),
    ],
)
def test_a_wrong_option_is_named_and_no_secret_shown(store, options, fix):
    with pytest.raises(InputError, match=fix) as caught:
        open_store(Location(store, connection=Connection(**options)))
    assert SECRET not in "".join(traceback.format_exception(caught.value))


def test_an_address_that_never_answered_is_given_up_soon(connect, waits):
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(StoreError, match=f"Cannot reach http://{address}. Check --store"):
        connect(Location(f"http://an:{SECRET}@{address}")).info()
    assert sum(waits) < 2


def test_https_to_a_plain_port_hints_at_the_scheme(cluster_location, connect):
    if not cluster_location.store.startswith("http:"):
        pytest.skip("the server speaks TLS")
    with pytest.raises(StoreError, match="Try http://"):
        connect(replace(cluster_location, store=cluster_location.store.replace("http", "https"))).info()


def test_no_repr_holds_a_secret():
    location = Location(f"https://an:{SECRET}@127.0.0.1:1", connection=Connection(password=SECRET))
    store = open_store(location)
    endpoint = store._client.endpoint
    shown = repr(
        [location, vars(store), endpoint, [node.config for node in endpoint.transport.node_pool.all()]]
    )
    assert not [secret for secret in endpoint.secrets if secret in shown]
    assert SECRET in endpoint.secrets
