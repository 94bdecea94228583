"""Faults between the store and a real server."""

import json
import threading
from dataclasses import replace

import pytest

from indexer.errors import StoreError
from tests.servers.admin import lose_a_shard
from tests.servers.node import free_port
from tests.servers.proxy import DROP, Reply
from tests.stores.entries import ANALYSER, entry, fill, find, found_ids, numbered, probe, scanned_ids

PASSING = {
    "429": Reply.of(429, {"error": {"type": "circuit_breaking_exception", "reason": "data too large"}}),
    "502": Reply(502, b"<html>Bad \xff gateway</html>", "text/html"),
    "503": Reply(503, b"no upstream", "application/octet-stream"),
    "504": Reply(504),
    "dropped": DROP,
}


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_retried(proxied, proxy, fault):
    for path in ("_bulk", "_refresh"):
        proxy.inject(path, lambda _: PASSING[fault], times=2)
        fill(proxied, [entry("a")])
    proxy.inject("_msearch", lambda _: PASSING[fault], times=2)
    assert find(proxied, "giá") == ["a"]
    proxy.inject("_mget", lambda _: PASSING[fault], times=2)
    assert list(proxied.get(["a"])) == ["a"]
    assert len(proxy.seen("_msearch")) == len(proxy.seen("_mget")) == 3


def test_retries_back_off_and_end(direct, proxied_location, proxy, connect, waits):
    proxy.inject("_bulk", lambda _: PASSING["429"], times=100)
    with pytest.raises(StoreError, match=r"data too large.*--retries"):
        connect(proxied_location, retries=4).put([entry("a")])
    assert len(proxy.seen("_bulk")) == 5
    assert waits == pytest.approx([0.5, 1, 2, 4], rel=0.21)


def test_a_timeout_is_retried_and_then_named(direct, proxied_location, proxy, connect, waits):
    over = threading.Event()
    proxy.inject("_mget", lambda _: over.wait() and DROP, times=2)
    with pytest.raises(StoreError, match="--timeout"):
        connect(proxied_location, timeout=1, retries=1).get(["a"])
    over.set()
    assert len(proxy.seen("_mget")) == 2


def test_only_the_rejected_item_is_sent_again(proxied, proxy):
    proxy.inject("_bulk", lambda request: proxy.reject_items(request, lambda id: id == "d1"))
    fill(proxied, numbered(3))
    assert [request.written_ids() for request in proxy.seen("_bulk")] == [["d0", "d1", "d2"], ["d1"]]
    assert proxied.info().documents == 3


@pytest.mark.parametrize("kind", ["es_rejected_execution_exception", "rejected_execution_exception"])
def test_a_rejected_read_has_no_status_and_is_sent_again(proxied, proxy, kind):
    fill(proxied, [entry("a")])
    proxy.inject("_mget", lambda _: Reply.of(200, {"docs": [{"_id": "a", "error": {"type": kind}}]}), times=2)
    assert (list(proxied.get(["a"])), len(proxy.seen("_mget"))) == (["a"], 3)


def test_a_write_block_names_both_of_its_causes(proxied, proxy):
    error = {"type": "cluster_block_exception", "reason": "blocked by: [FORBIDDEN/8/index write (api)];"}
    proxy.inject("_bulk", lambda _: Reply.of(403, {"error": error}))
    with pytest.raises(StoreError, match=r"reindex.*Amazon.*disk or memory"):
        proxied.put([entry("a")])


def test_counts_are_right_when_the_answer_to_a_write_is_lost(proxied, proxy):
    proxy.inject("_bulk", proxy.store_then_drop)
    fill(proxied, numbered(3))
    assert proxied.info().documents == 3
    proxy.inject("_bulk", proxy.store_then_drop)
    assert proxied.delete(["d0", "absent"]) == {"d0"}
    assert len(proxy.seen("_bulk")) == 4


def test_creation_survives_a_lost_answer(proxied_location, proxy, connect, waits):
    proxy.inject(".v1", proxy.store_then_drop)
    store = connect(proxied_location)
    store.create(ANALYSER)
    assert (store.analyser(), len(proxy.seen(".v1"))) == (ANALYSER, 2)


def test_a_scan_skips_nothing_when_a_page_is_lost(proxied, proxy):
    fill(proxied, numbered(200))
    documents = proxied.scan()
    first = next(documents)
    proxy.inject("_msearch", proxy.store_then_drop)
    assert sorted(each.id for each in [first, *documents]) == sorted(each.id for each in numbered(200))


@pytest.mark.parametrize(("status", "fix"), [(401, "TRUNGLAP_API_KEY"), (403, "privileges"), (500, "boom")])
def test_a_refusal_stops_at_once(proxied, proxy, status, fix):
    proxy.inject("_bulk", lambda _: Reply.of(status, {"error": {"type": "exception", "reason": "boom"}}))
    with pytest.raises(StoreError, match=fix):
        proxied.put([entry("a")])
    assert len(proxy.seen("_bulk")) == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda answer: answer | {"timed_out": True},
        lambda answer: answer | {"_shards": {"total": 2, "successful": 1, "failed": 0}},
    ],
    ids=["timed out", "shard lost"],
)
def test_a_partial_answer_is_asked_again_alone_and_never_believed(proxied, proxy, spoil):
    def spoil_the_last(request):
        *whole, last = json.loads(proxy.forward(request).body)["responses"]
        return Reply.of(200, {"responses": [*whole, spoil(last | {"hits": {}})]})

    fill(proxied, [entry("a", "một"), entry("b", "hai")])
    proxy.inject("_msearch", spoil_the_last)
    assert found_ids(proxied, [probe("một"), probe("hai")]) == [["a"], ["b"]]
    assert [request.body.count(b"\n") for request in proxy.seen("_msearch")] == [4, 2]
    proxy.inject("_msearch", spoil_the_last, times=100)
    with pytest.raises(StoreError, match="incomplete"):
        find(proxied, "một")


def test_with_a_shard_missing_every_read_fails(direct, cluster_location, connect):
    lose_a_shard(cluster_location)
    store = connect(cluster_location, retries=0)
    ids = [each.id for each in numbered(50)]
    for read in (lambda: find(store, "giá"), lambda: store.get(ids), lambda: scanned_ids(store), store.info):
        with pytest.raises(StoreError, match="missing shard"):
            read()


@pytest.mark.parametrize(
    "reply",
    [
        Reply(200, b"<html>Log in</html>", "text/html"),
        Reply(200, b"{}"),
        Reply(302),
        Reply(404, b"Not found"),
    ],
    ids=["page", "other JSON", "redirect", "404"],
)
def test_an_answer_from_something_else_is_an_error(proxied, proxy, reply):
    proxy.inject("_msearch", lambda _: reply)
    with pytest.raises(StoreError, match="does not answer as Elasticsearch"):
        find(proxied, "giá")


def test_the_servers_words_come_as_one_harmless_line(direct, proxied_location, proxy, connect):
    def echo(request):
        reason = f"\x1b[2J\x07\u202e{request.headers['authorization']}\nhunter2\r\n{'x' * 5000}"
        return Reply.of(400, {"error": {"type": "exception", "reason": reason}})

    proxy.inject("_mget", echo)
    with pytest.raises(StoreError, match=r"Basic \*\*\* \*\*\* x") as caught:
        connect(proxied_location, username="an", password="hunter2").get(["a"])
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 500


def test_a_path_prefix_is_on_every_request(proxied_location, proxy, connect):
    proxy.fault = lambda request: proxy.forward(replace(request, path=request.path.removeprefix("/a/b")))
    store = connect(replace(proxied_location, store=f"{proxy.url}/a/b/"))
    store.create(ANALYSER)
    fill(store, [entry("a")])
    assert (find(store, "giá"), store.info().documents) == (["a"], 1)
    assert all(request.path.startswith("/a/b/") for request in proxy.requests)


def test_dead_nodes_are_passed_over_without_a_wait(cluster_location, connect, waits):
    nodes = [*(f"http://127.0.0.1:{free_port()}" for _ in range(4)), cluster_location.store]
    store = connect(replace(cluster_location, store=",".join(nodes)), retries=0)
    store.create(ANALYSER)
    fill(store, [entry("a")])
    assert (find(store, "giá"), waits) == (["a"], [])
