"""Fixtures that run a test on each store. A server starts when a test first needs it."""

import contextlib
import os
import signal
import uuid

import pytest

from indexer import Index
from indexer.errors import UnknownIndexError
from indexer.stores import open_store
from indexer.stores.location import Location
from tests.servers import chosen_servers, running
from tests.servers.install import ServerUnavailable
from tests.servers.node import QUICK_START


def pytest_addoption(parser):
    parser.addoption(
        "--endurance", action="store_true", help="run only the full-size tests of cluster faults"
    )
    parser.addoption(
        "--fast", action="store_true", help="leave out the tests that need a server or a browser"
    )


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "endurance: takes minutes, so it runs only under --endurance")


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(config, items):
    wanted = config.getoption("--endurance")
    items[:] = [item for item in items if bool(item.get_closest_marker("endurance")) == wanted]
    if config.getoption("--fast"):
        items[:] = [item for item in items if not _needs_server_or_browser(item)]
    if config.pluginmanager.hasplugin("xdist"):
        # One process runs all of a server's tests, so that it starts once. Other tests share their file's.
        for item in items:
            group = next((name for name in chosen_servers() if name in item.name), item.location[0])
            item.add_marker(pytest.mark.xdist_group(group))


def _needs_server_or_browser(item):
    fixtures = set(item.fixturenames)
    if fixtures & {"browser", "server_url"}:
        return True
    on_embedded = hasattr(item, "callspec") and item.callspec.params.get("location") == "embedded"
    return "require_server" in fixtures and not on_embedded


@pytest.fixture(scope="session")
def require_server():
    """Enters a server's context for the whole run. Without the server a test skips, and in CI it fails."""
    entered = {}

    def require(key, context):
        if key not in entered:
            try:
                entered[key] = stack.enter_context(context)
            except ServerUnavailable as error:
                entered[key] = error
        if isinstance(entered[key], ServerUnavailable):
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"NOT TESTED ON {key}: {entered[key]}")
        return entered[key]

    with contextlib.ExitStack() as stack:
        yield require


@pytest.fixture(scope="session")
def url_of(require_server):
    return lambda name: require_server(name, running(name, jvm_options=QUICK_START))


@pytest.fixture(scope="session", params=chosen_servers())
def server_url(request, url_of):
    return url_of(request.param)


@pytest.fixture(params=["embedded", *chosen_servers()])
def location(request, tmp_path, url_of):
    """An index that does not exist yet, in each store."""
    if request.param == "embedded":
        yield Location(str(tmp_path / "store"), "test")
    else:
        yield from _fresh_index(url_of(request.param))


@pytest.fixture
def cluster_location(server_url):
    """An index that does not exist yet, on each server."""
    yield from _fresh_index(server_url)


def _fresh_index(url):
    location = Location(url, f"trunglap-test-{uuid.uuid4().hex[:12]}")
    yield location
    with contextlib.closing(open_store(location)) as store, contextlib.suppress(UnknownIndexError):
        store.drop()


@pytest.fixture
def index(location):
    """In each store; it does not exist until something is added."""
    with Index(location.store, location.index, workers=1) as index:
        yield index


@pytest.fixture
def embedded(tmp_path):
    """For what does not depend on the store."""
    with Index(tmp_path / "embedded", workers=1) as index:
        yield index
