"""The one write to an index that is not trunglap's."""

import pytest
import urllib3

from indexer import InputError, StoreError
from tests.articles import article, edited
from tests.servers.admin import call
from tests.servers.proxy import Reply
from tests.sync.newsroom import MAPPING, grouping, now, on_one_server, stories_in

A, B = article("a"), article("b")


def during_the_write(proxy, action, times=1):
    """Do something after the sync has read the documents, and before its write reaches them."""
    left = iter(range(times))

    def fault(request):
        if request.path.startswith("/_bulk") and next(left, None) is not None:
            action()
        return proxy.forward(request)

    proxy.fault = fault


@on_one_server
def test_nothing_is_written_unless_it_is_asked_for(newsroom, sync):
    newsroom.put({"a": A, "b": A})
    sync(write_field=None)
    assert newsroom.versions() == {"a": 1, "b": 1}


def test_only_that_field_is_set_and_only_where_it_differs(newsrooms, sync, ours):
    newsroom = newsrooms(mappings={"_routing": {"required": True}}, number_of_shards=2)
    own = {"views": 2**62, "tags": [{"a": None}, {}], "a.b": 0.1, "updated_at": now()}
    documents = {"a": {"body": A, **own}, "b": {"body": edited(A), **own}, "c": {"body": B, **own}}
    newsroom.bulk(
        line for id in documents for line in ({"index": {"_id": id, "routing": "r"}}, documents[id])
    )
    sync()
    stories = stories_in(ours)
    assert newsroom.documents() == {id: documents[id] | {"story_id": stories[id]} for id in documents}
    assert (grouping(stories), newsroom.collapsed()) == ("ab c", sorted(set(stories.values())))
    again = sync(overlap=0, updated_field=None)  # other options, so all are read again
    assert (again.unchanged, again.updated, newsroom.versions()) == (3, 0, dict.fromkeys("abc", 2))


def test_an_old_document_that_was_saved_without_the_field_gets_it_again(newsroom, sync):
    newsroom.put({"a": (old := {"body": A, "updated_at": 0}), "b": B})
    sync()
    before = newsroom.written()
    newsroom.put({"a": old})
    assert (sync().written, newsroom.written()) == (1, before)


def test_a_concurrent_edit_is_kept_and_a_deleted_document_stays_deleted(newsroom, sync, ours, proxy):
    newsroom.put({"a": A, "b": A, "c": A})
    during_the_write(proxy, lambda: (newsroom.put({"b": B}), newsroom.delete("c")))
    sync()
    assert {id: fields["body"] for id, fields in newsroom.documents().items()} == {"a": A, "b": B}
    assert newsroom.written() == stories_in(ours)
    assert grouping(newsroom.written()) == "a b"


@on_one_server
def test_a_document_that_is_never_at_rest_is_tried_again_in_the_next_round(newsroom, sync, ours, proxy):
    restless = {"a": {"body": A, "updated_at": 0, "story_id": "s-0000000000000000"}}
    newsroom.put(restless | {"b": B})
    during_the_write(proxy, lambda: newsroom.put(restless), times=4)
    assert sync().deferred == 1
    assert (sync().deferred, newsroom.written()) == (0, stories_in(ours))


def test_the_write_runs_no_pipeline_that_would_stamp_it_as_an_edit(newsroom, sync):
    pipeline = f"{newsroom.server}/_ingest/pipeline/{newsroom.name}"
    stamping = {"processors": [{"set": {"field": "updated_at", "value": "{{_ingest.timestamp}}"}}]}
    if urllib3.request("PUT", pipeline, json=stamping).status != 200:
        pytest.skip("this build of the server has no ingest processors")
    try:
        call(
            "PUT",
            f"{newsroom.url}/_settings",
            dict.fromkeys(("default_pipeline", "final_pipeline"), newsroom.name),
        )
        newsroom.put({"a": A})
        before = newsroom.documents()["a"]
        assert sync().written == 1
        assert before.items() < newsroom.documents()["a"].items()
    finally:
        newsroom.drop()
        call("DELETE", pipeline)


@pytest.mark.parametrize(
    ("mappings", "cause"),
    [
        ({"properties": {"story_id": {"type": "text"}}}, "mapped as text"),
        ({"properties": {"story_id": {"type": "keyword", "doc_values": False}}}, "doc_values"),
        ({"properties": {"story_id": {"type": "keyword", "ignore_above": 8}}}, "ignores values"),
        ({"dynamic": "strict", "properties": {"body": {"type": "text"}}}, "PUT /.*/_mapping"),
        ({"dynamic": False}, "PUT /.*/_mapping"),
        ({"_source": {"excludes": ["vector"]}}, "would erase"),
        ({"_source": {"enabled": False}}, "keeps no _source"),
    ],
)
def test_a_mapping_that_would_not_do_is_refused_before_any_write(newsrooms, sync, proxy, mappings, cause):
    newsrooms(mappings=mappings)
    with pytest.raises(InputError, match=cause):
        sync(updated_field=None)
    assert {request.method for request in proxy.requests} == {"GET"}


@on_one_server
def test_a_user_who_may_not_map_the_field_is_told_the_request(newsrooms, sync, proxy):
    newsrooms(mappings={})
    proxy.inject("/_mapping", lambda _: Reply.of(403, {"error": {"type": "security_exception"}}))
    with pytest.raises(InputError, match="Map the field first"):
        sync()


def test_a_field_that_holds_the_users_own_values_is_not_overwritten(newsroom, sync, ours):
    newsroom.put({"a": {"body": A, "story_id": "tet-2026"}, "b": {"body": B, "story_id": ""}})
    with pytest.raises(InputError, match="tet-2026"):
        sync()
    assert newsroom.versions() == {"a": 1, "b": 1}
    sync(force=True)
    assert newsroom.written() == stories_in(ours)


@pytest.mark.parametrize("value", ["tet-2026", 0, {"series": 7}])
@on_one_server
def test_values_that_no_search_can_see_are_not_overwritten_either(newsrooms, sync, value):
    newsroom = newsrooms(mappings={"dynamic": False})
    newsroom.put({"a": {"body": A, "story_id": value}})
    call("PUT", f"{newsroom.url}/_mapping", MAPPING)  # as the refusal of an unmapped field advises
    with pytest.raises(InputError, match="values of yours"):
        sync()
    assert newsroom.versions() == {"a": 1}


@on_one_server
def test_a_documents_own_id_is_a_placeholder_and_needs_no_force(newsroom, sync):
    newsroom.put({"1": {"id": 7, "body": A, "story_id": 7}, "b": {"body": A, "story_id": "b"}})
    assert sync().written == 2


@on_one_server
def test_values_are_warned_of_before_prune_asks_for_force(newsrooms, sync):
    newsrooms()
    sync()
    (other := newsrooms("-other")).put({"a": {"body": A, "story_id": "tet-2026"}})
    with pytest.raises(InputError, match="tet-2026"):
        sync(other.name)


@on_one_server
@pytest.mark.parametrize("block", ["write", "read_only"])
def test_the_one_of_the_users_indices_that_blocks_writes_is_named(newsrooms, sync, block):
    dates_alone = {"properties": {"updated_at": {"type": "date"}}}
    live, archive = newsrooms("-live"), newsrooms("-old", mappings=dates_alone)
    live.put({"a": A})
    archive.put({"b": A})
    call("PUT", f"{archive.url}/_settings", {f"index.blocks.{block}": True})
    pattern = live.name.replace("-live", "-*")
    try:
        with pytest.raises(StoreError, match=f"'{archive.name}' blocks writes"):
            sync(pattern)
        sync(f"{pattern},-{archive.name}", force=True)
    finally:
        call("PUT", f"{archive.url}/_settings", {f"index.blocks.{block}": None})
    assert live.written()["a"]


def test_an_index_that_was_deleted_meanwhile_is_not_made_again(newsroom, sync):
    newsroom.put({"a": A})
    with pytest.raises(InputError, match="no index"):
        sync(on_change=lambda _: newsroom.drop())
    assert urllib3.request("GET", newsroom.url).status == 404


@on_one_server
def test_an_index_that_comes_behind_the_name_meanwhile_is_not_written_unchecked(newsrooms, sync):
    (first := newsrooms("-1")).put({"a": A})
    late = []

    def roll_over(change):
        if change.change == "written" and not late:
            late.append(newsrooms("-2", mappings={"_source": {"excludes": ["vector"]}}))
            late[0].put({"b": {"body": B, "vector": [1]}})

    with pytest.raises(StoreError, match="changed during"):
        sync(f"{first.name[:-1]}*", on_change=roll_over)
    assert late[0].versions() == {"b": 1}
