"""A user's index beside trunglap's, on each server."""

import pytest

from indexer import Connection, Index, SyncOptions
from tests.servers.proxy import Proxy
from tests.sync.newsroom import Newsroom


@pytest.fixture
def newsrooms(cluster_location):
    """Makes indices that end in a suffix, until the test ends."""
    made = []

    def make(suffix="", **options):
        made.append(Newsroom(cluster_location.store, f"user-{cluster_location.index}{suffix}"))
        return made[-1].create(**options)

    yield make
    for newsroom in made:
        newsroom.drop()


@pytest.fixture
def newsroom(newsrooms):
    return newsrooms()


@pytest.fixture
def proxy(server_url):
    with Proxy(server_url) as proxy:
        yield proxy


@pytest.fixture
def ours(cluster_location, proxy):
    """Trunglap's index, reached through the proxy."""
    with Index(proxy.url, cluster_location.index, connection=Connection(retries=0), workers=1) as index:
        yield index


@pytest.fixture
def sync(ours, cluster_location):
    """One run over the newsroom, with every option that a newsroom would give unless it is overridden."""

    def sync(source=f"user-{cluster_location.index}", on_change=None, **options):
        usual = {"updated_field": "updated_at", "prune": True, "write_field": "story_id"}
        return ours.sync(source, SyncOptions(**usual | options), on_change=on_change)

    return sync
