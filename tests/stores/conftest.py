"""Stores of each kind. One on a real server is reached directly or through the fault-injecting proxy."""

import time
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from indexer.stores import open_store
from indexer.stores.location import Connection
from tests.servers.proxy import Proxy
from tests.stores.entries import ANALYSER


@pytest.fixture
def store(location):
    with closing(open_store(location)) as store:
        store.create(ANALYSER)
        yield store


@pytest.fixture
def other(location, store):
    """The same index, opened a second time."""
    with closing(open_store(location)) as other:
        yield other


@pytest.fixture
def waits(monkeypatch):
    """The pauses between retries, which pass fifty times as fast."""
    asked = []

    def sleep(seconds):
        asked.append(seconds)
        time.sleep(seconds / 50)

    monkeypatch.setattr("indexer.stores.elasticsearch.client.sleep", sleep)
    return asked


@pytest.fixture
def connect():
    """Opens a location with some connection options, until the test ends."""
    with ExitStack() as stack:
        yield lambda location, **options: stack.enter_context(
            closing(open_store(replace(location, connection=Connection(**options))))
        )


@pytest.fixture
def direct(cluster_location, connect):
    store = connect(cluster_location)
    store.create(ANALYSER)
    return store


@pytest.fixture
def proxy(server_url):
    with Proxy(server_url) as proxy:
        yield proxy


@pytest.fixture
def proxied_location(cluster_location, proxy):
    return replace(cluster_location, store=proxy.url)


@pytest.fixture
def proxied(direct, proxied_location, connect, waits):
    """The same index as `direct`."""
    store = connect(proxied_location)
    store.analyser()
    return store
