"""Long values of the index's state, such as a sync's bookmark, behind a proxy that takes 1 MB."""

import pytest

from indexer.errors import StoreError
from tests.servers.admin import call
from tests.servers.proxy import Reply
from tests.stores.entries import ANALYSER

FIRST, SECOND = ({f"{number:016x}": number + more for number in range(50_000)} for more in (0, 2**48))


@pytest.fixture
def entries_on_server(direct, cluster_location):
    def count():
        direct.refresh()
        return call("GET", f"{cluster_location.store}/{cluster_location.index}/_count")["count"]

    return count


def test_a_long_value_passes_and_outlasts_a_reindex_and_leaves_no_parts(proxied, proxy, entries_on_server):
    too_large = Reply(413, b"<html>Request Entity Too Large</html>", "text/html")
    proxy.fault = lambda request: too_large if len(request.body) > 10**6 else proxy.forward(request)
    proxied.write_state("sync", FIRST)
    proxied.write_states({"sync": SECOND, "short": "#parts:a:1"})
    proxied.rebuild([], ANALYSER)
    assert proxied.read_states(["sync", "short"]) == {"sync": SECOND, "short": "#parts:a:1"}
    assert list(proxied.read_state("sync")) == list(SECOND)
    proxied.write_state("sync", None)
    assert (proxied.read_state("sync"), entries_on_server(), proxied.count()) == (None, 1, 0)


def test_a_write_that_fails_halfway_leaves_the_value_before_it(proxied, proxy, entries_on_server):
    proxied.write_state("sync", FIRST)
    before = entries_on_server()
    proxy.inject("_bulk", lambda request: proxy.forward(request) and Reply(400))
    with pytest.raises(StoreError):
        proxied.write_state("sync", SECOND)
    assert (proxied.read_state("sync"), entries_on_server()) == (FIRST, before)


def test_a_value_that_is_replaced_while_it_is_read_is_read_again(direct, proxied, proxy):
    def replace_after(request):
        reply = proxy.forward(request)
        direct.write_state("sync", SECOND)
        return reply

    direct.write_state("sync", FIRST)
    proxy.inject("_mget", replace_after)
    assert proxied.read_state("sync") == SECOND
