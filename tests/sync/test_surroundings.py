"""What operators, proxies and the settings of an index do to a sync, on real servers."""

import json

import pytest

from indexer import InputError
from indexer.stores import open_store
from indexer.stores.elasticsearch.followed import FollowedIndex
from indexer.sync.stories import digest
from tests.articles import article
from tests.servers.admin import call
from tests.servers.proxy import Reply
from tests.sync.newsroom import now, on_one_server

A, B, C = (article(name) for name in "abc")


def texts_in(index):
    return {document.id: document.text for document in index.export()}


@pytest.fixture
def snapshot(server_url, cluster_location):
    """The URL of a snapshot that has not been taken yet."""
    nodes = call("GET", f"{server_url}/_nodes/settings?flat_settings=true")["nodes"]
    if not all("path.repo" in node["settings"] for node in nodes.values()):
        pytest.skip("the server has no path.repo")
    repository = f"{server_url}/_snapshot/{cluster_location.index}"
    call("PUT", repository, {"type": "fs", "settings": {"location": cluster_location.index}})
    yield f"{repository}/one"
    call("DELETE", repository)


def test_an_index_that_is_restored_in_place_is_read_again(newsroom, snapshot, sync, ours):
    newsroom.put({"a": {"body": A, "updated_at": now() - 10**9}})
    call("PUT", f"{snapshot}?wait_for_completion=true", {"indices": newsroom.name})
    newsroom.put({"a": B})
    sync()
    call("POST", f"{newsroom.url}/_close")
    call("POST", f"{snapshot}/_restore?wait_for_completion=true")
    assert (sync().updated, texts_in(ours)) == (1, {"a": A})
    assert sync().unchanged == 0


@on_one_server
def test_a_bookmark_as_release_1_0_stored_it_is_gone_on_from(newsroom, sync, ours, cluster_location):
    newsroom.put({"a": A, "b": B})
    sync(write_field=None)
    uuid = call("GET", newsroom.url)[newsroom.name]["settings"]["index"]["uuid"]
    [hit] = newsroom.hits(seq_no_primary_term=True, query={"ids": {"values": ["a"]}})
    versions = {digest(number): number for number in range(20_000)}  # too many for one part
    versions[digest(newsroom.name, "a", None)] = hit["_primary_term"] << 48 | hit["_seq_no"]
    bookmark = {
        "settings": digest((newsroom.name, [uuid], None), ("updated_at", None, None, None), {}, None),
        "stamp": float(now()),
        "versions": versions,
        "unreadable": {},
        "deferred": [],
        "extra": 0,
        "sources": [newsroom.name],
    }
    state = f"{cluster_location.store}/{cluster_location.index}/_doc/%23state:sync"
    call("PUT", state, {"state_key": "sync", "state": json.dumps(bookmark)})
    assert sync(write_field=None).unchanged == 1  # b, which it does not know
    assert len(open_store(cluster_location).read_state("sync")["versions"]) == 2


@on_one_server
def test_an_index_with_no_sequence_numbers_is_refused(newsroom, sync, proxy):
    """The servers that are tested predate the setting, so the proxy puts in what later ones answer."""

    def unnumbered(request):
        answer = json.loads(proxy.forward(request).body)
        for hit in answer["hits"]["hits"]:
            hit |= {"_seq_no": -2, "_primary_term": 0}
        return Reply.of(200, answer)

    newsroom.put({"a": A})
    proxy.inject("/_search", unnumbered, times=99)
    with pytest.raises(InputError, match="disable_sequence_numbers"):
        sync(write_field=None)


def test_small_pages_over_several_shards_are_read_whole_and_in_order_with_no_scroll(
    newsrooms, sync, ours, proxy
):
    newsroom, changes = newsrooms(number_of_shards=3, max_result_window=5), []
    both = f"{newsroom.name},{newsrooms('-wide').name}"
    ids = [f"d{number}" for number in range(20)]
    newsroom.put({id: {"body": article(id, 30), "updated_at": now() - 9000 * n} for n, id in enumerate(ids)})
    sync(both, on_change=changes.append, write_field=None)
    assert [change.id for change in changes] == ids[::-1]
    newsroom.delete("d7")
    assert sync(both, write_field=None).deleted == 1
    assert not proxy.seen("scroll")
    assert ours.add_from_index(both).indexed == 19


def test_a_new_index_with_no_mapping_may_stand_behind_the_name(newsrooms, sync):
    full, empty = newsrooms(max_result_window=3), newsrooms("-next", mappings={})
    full.put({f"d{number}": article(number, 30) for number in range(7)})
    assert sync(f"{full.name},{empty.name}").added == 7


@on_one_server
def test_edits_during_a_listing_hide_no_document_and_are_no_clash(newsrooms, sync, proxy, cluster_location):
    newsroom = newsrooms(number_of_shards=2, max_result_window=4)
    texts = {f"d{number}": article(number, 30) for number in range(10)}
    newsroom.put(texts)
    listed = set()
    for version in FollowedIndex(cluster_location, newsroom.name, None).listing():
        if len(listed) == 1:
            newsroom.put(texts)
        listed.add(version.address.id)
    assert listed == texts.keys()

    def edit_first(request):
        if b"search_after" in request.body:
            newsroom.put({"d0": A})
        return proxy.forward(request)

    proxy.inject("/_search", edit_first, times=999)
    assert sync(write_field=None).added == 10


@pytest.mark.parametrize("kind", ["unsigned_long", "date_nanos"])
def test_a_stamp_below_the_overlap_works(newsrooms, sync, ours, kind):
    try:
        newsroom = newsrooms(mappings={"properties": {"updated_at": {"type": kind}}})
    except AssertionError as error:
        assert "mapper_parsing_exception" in str(error)
        pytest.skip("Elasticsearch's minimal build lacks the type")
    for count, text in enumerate((A, B), 1):
        newsroom.put({"a": {"body": text, "updated_at": count}})
        sync(write_field=None)
    assert texts_in(ours) == {"a": B}
