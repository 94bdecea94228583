"""A rebuild among writers, readers, rivals and faults."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import count

import pytest

from indexer.errors import StoreError
from tests.servers.admin import call, indices_of
from tests.stores.entries import ANALYSER, copied, entry, fill, find, numbered, scanned_ids

KILLED_REBUILD = """
import os, signal, sys
from indexer.stores import open_store
from indexer.stores.location import Location

def batches():
    yield []
    os.kill(os.getpid(), signal.SIGKILL)

open_store(Location(*sys.argv[1:])).rebuild(batches(), "test-2")
"""


def kill_a_rebuild(location):
    killed = subprocess.run([sys.executable, "-c", KILLED_REBUILD, location.store, location.index])
    assert killed.returncode == -signal.SIGKILL


def test_after_a_kill_the_old_index_answers_and_the_fix_works(direct, cluster_location):
    fill(direct, [entry("a")])
    kill_a_rebuild(cluster_location)
    assert (find(direct, "giá"), direct.analyser()) == (["a"], ANALYSER)
    assert ["trunglap reindex" in problem for problem in direct.info().problems] == [True, True]
    with pytest.raises(StoreError, match="run `trunglap reindex` again"):
        direct.put([entry("b")])
    direct.rebuild(copied(direct), "test-2")
    fill(direct, [entry("b")])
    assert (scanned_ids(direct), direct.info().problems) == (["a", "b"], ())
    assert len(indices_of(cluster_location)) == 1


def test_drop_takes_what_a_killed_rebuild_left(direct, cluster_location):
    kill_a_rebuild(cluster_location)
    direct.drop()
    assert indices_of(cluster_location) == {}


def test_every_write_is_kept_or_refused_and_every_query_answered(direct, cluster_location, connect):
    fill(direct, [entry("first", "bão")])
    writer, reader, kept, running = connect(cluster_location), connect(cluster_location), ["first"], [True]

    def write():
        for number in count():
            try:
                fill(writer, [entry(f"d{number}")])
                kept.append(f"d{number}")
            except StoreError as error:
                assert "reindex" in str(error)
            if not running:
                return

    def read():
        while running:
            assert (find(reader, "bão"), list(reader.get(["first"]))) == (["first"], ["first"])

    with ThreadPoolExecutor() as pool:
        others = [pool.submit(write), pool.submit(read)]
        try:
            for _ in range(4):
                direct.rebuild(copied(direct), ANALYSER)
        finally:
            running.clear()
        for other in others:
            other.result()
    assert scanned_ids(direct) == sorted(kept)


def test_a_writer_follows_the_swap_unless_the_analyser_changed(direct, cluster_location, connect):
    connect(cluster_location).rebuild([], ANALYSER)
    fill(direct, [entry("a")])
    other = connect(cluster_location)
    other.rebuild(copied(other), "test-2")
    with pytest.raises(StoreError, match="another analyser"):
        direct.put([entry("stale terms")])
    assert other.get(["a", "stale terms"]).keys() == {"a"}


def test_a_scan_goes_on_across_the_swap(direct, cluster_location, connect):
    fill(direct, numbered(100))
    documents = direct.scan()
    first = next(documents)
    connect(cluster_location).rebuild([numbered(100)], ANALYSER)
    assert sorted(each.id for each in [first, *documents]) == scanned_ids(direct)


@pytest.mark.parametrize("goes_on_writing", [False, True])
def test_an_overtaken_rebuild_cannot_undo_the_newer_one(direct, cluster_location, connect, goes_on_writing):
    fill(direct, [entry("a")])
    rival = connect(cluster_location)

    def batches():
        yield [entry("a")]
        rival.rebuild(copied(rival), "rival")
        fill(rival, [entry("b")])
        if goes_on_writing:
            yield [entry("a")]

    with pytest.raises(StoreError, match="one `trunglap reindex` at a time"):
        direct.rebuild(batches(), "test-2")
    assert (rival.analyser(), scanned_ids(rival), len(indices_of(cluster_location))) == (
        "rival",
        ["a", "b"],
        1,
    )


def test_a_block_lifted_meanwhile_loses_no_write(direct, cluster_location, connect):
    def batches():
        yield []
        call("PUT", f"{cluster_location.store}/{cluster_location.index}/_settings", {"blocks.write": False})
        fill(connect(cluster_location), [entry("meanwhile")])

    with pytest.raises(StoreError, match="abandoned"):
        direct.rebuild(batches(), "test-2")
    assert scanned_ids(direct) == ["meanwhile"]


@pytest.mark.parametrize("retries", [0, 1])
def test_a_swap_whose_answer_is_lost_keeps_the_documents(
    direct, proxied_location, proxy, connect, waits, retries
):
    fill(direct, [entry("a")])
    proxy.inject("_aliases", proxy.store_then_drop)
    store = connect(proxied_location, retries=retries)
    with nullcontext() if retries else pytest.raises(StoreError):
        store.rebuild(copied(store), "test-2")
    assert (direct.analyser(), scanned_ids(direct), direct.info().problems) == ("test-2", ["a"], ())


def test_a_refused_document_abandons_the_rebuild(direct):
    fill(direct, [entry("a")])
    with pytest.raises(StoreError, match="unchanged, as 'a' was refused"):
        direct.rebuild([[entry("a", "\ud83d")]], "test-2")
    assert (direct.analyser(), scanned_ids(direct)) == (ANALYSER, ["a"])


def test_the_operators_aliases_move_along(direct, cluster_location):
    theirs = f"{cluster_location.index}-dashboard"
    call("PUT", f"{cluster_location.store}/{cluster_location.index}.v1/_alias/{theirs}")
    direct.rebuild([], ANALYSER)
    (about,) = indices_of(cluster_location).values()
    assert theirs in about["aliases"]


def test_a_removed_write_alias_is_named_and_mended(direct, cluster_location):
    index = f"{cluster_location.index}.v1"
    call("DELETE", f"{cluster_location.store}/{index}/_alias/{index}.write")
    with pytest.raises(StoreError, match="trunglap reindex"):
        direct.put([entry("a")])
    direct.rebuild([], ANALYSER)
    fill(direct, [entry("a")])
    assert scanned_ids(direct) == ["a"]
