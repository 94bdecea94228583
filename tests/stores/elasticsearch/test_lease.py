"""The lease by which admits take turns, when its holder dies, stalls or loses an answer."""

import time

import pytest

from indexer.errors import StoreError
from indexer.stores.elasticsearch import lease, records
from tests.stores.entries import entry, find


@pytest.fixture(autouse=True)
def soon_expired(monkeypatch):
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 0.4)


def test_a_dead_holder_is_succeeded_and_its_last_write_is_seen(direct, cluster_location, connect):
    direct._write_lease(records.claim_action(records.lease_id("admit"), "killed", None))
    direct.put([entry("unrefreshed")])
    with (next_one := connect(cluster_location)).admitting():
        assert find(next_one, "giá") == ["unrefreshed"]


def test_a_holder_that_stalled_writes_nothing(direct, cluster_location, connect, monkeypatch):
    monkeypatch.setattr(lease.Lease, "_keep_until", lambda *_: None)
    rival = connect(cluster_location)
    with direct.admitting(), rival.admitting(), pytest.raises(StoreError, match="another took its turn"):
        direct.put([entry("late")])
    assert direct.get(["late"]) == {}


def test_a_slow_holder_with_no_rival_goes_on(direct, monkeypatch):
    monkeypatch.setattr(lease.Lease, "_keep_until", lambda *_: None)
    with direct.admitting():
        time.sleep(lease.EXPIRY_SECONDS)
        assert direct.put([entry("late")]) == []


def test_a_claim_whose_answer_was_lost_does_not_wait_for_itself(proxied, proxy, monkeypatch):
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 60)
    proxy.inject("_bulk", proxy.store_then_drop)
    for _ in range(2):
        with proxied.admitting():
            pass
    assert len(proxy.seen("_mget")) == 1
