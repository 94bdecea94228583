"""A real server that is short of memory and disk, and takes only small requests."""

import pytest

from indexer.document import Document
from indexer.errors import StoreError
from tests.servers import EXTERNAL, chosen_servers, running
from tests.servers.admin import call, wait_for
from tests.servers.node import QUICK_START
from tests.stores.entries import entry, fill, find, found_ids, numbered, probe

DISK = "cluster.routing.allocation.disk"
CRAMPED = {
    "http.max_content_length": "1mb",
    "indexing_pressure.memory.limit": "300kb",
    "cluster.info.update.interval": "10s",
}


@pytest.fixture(scope="module", params=chosen_servers())
def server_url(request, require_server):
    if request.param == EXTERNAL:
        pytest.skip("these tests change the server's settings, so they need one of their own")
    server = running(request.param, CRAMPED, heap="400m", jvm_options=QUICK_START)
    return require_server(f"cramped {request.param}", server)


def test_batches_shrink_until_the_server_takes_them(direct, waits):
    fill(direct, numbered(60, "giá " * 5000))
    assert direct.info().documents == 60
    assert waits, "the server never ran short of memory"
    wide = probe(" ".join(f"{'x' * 100}{number}" for number in range(500)) + " số7")
    assert found_ids(direct, [wide] * 30) == [["d7"]] * 30


def test_a_document_over_the_limit_is_named_and_the_rest_stored(direct):
    huge = entry("huge", document=Document("x " * 600_000, "huge", origin="a.jsonl:2"))
    ((id, rejected),) = direct.put([entry("a"), huge, entry("b")])
    assert (id, rejected.origin) == ("huge", "a.jsonl:2")
    assert "http.max_content_length" in rejected.cause
    assert sorted(direct.get(["a", "huge", "b"])) == ["a", "b"]


def test_a_full_disk_stops_writes_at_once_and_spares_reads(direct, server_url, waits):
    fill(direct, [entry("a")])
    full = {f"{DISK}.watermark.{mark}": "1pb" for mark in ("low", "high", "flood_stage")}
    full[f"{DISK}.threshold_enabled"] = True
    call("PUT", f"{server_url}/_cluster/settings", {"persistent": full})
    try:
        wait_for(lambda: direct.info().problems)
        assert "disk is full" in direct.info().problems[0]
        with pytest.raises(StoreError, match="disk is full"):
            direct.put([entry("b")])
        assert (find(direct, "giá"), waits) == (["a"], [])
    finally:
        call("PUT", f"{server_url}/_cluster/settings", {"persistent": {"*": None}})
