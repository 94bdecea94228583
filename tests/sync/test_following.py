"""What a sync reads and prunes, on real servers."""

import json
from itertools import islice
from pathlib import Path

import pytest

from indexer import Evidence, Index, InputError, ReadOptions, StoreError, SyncOptions, UnknownIndexError
from indexer.stores import open_store
from tests.articles import article, edited
from tests.formats.test_released_formats import restore_cluster
from tests.servers.admin import call
from tests.servers.proxy import DROP, Reply
from tests.sync.newsroom import grouping, now, on_one_server, stories_in
from tests.translation.texts import ESSAY, SOURCE

A, B, C = (article(name) for name in "abc")
HOUR = 3_600_000


def counts(done):
    return {name: value for name, value in done.to_dict().items() if value and name != "seconds"}


def texts_in(index):
    return {document.id: document.text for document in index.export()}


@on_one_server
def test_an_index_that_has_vectors_gives_them_to_what_a_sync_brings(newsroom, sync, ours):
    newsroom.put({"a": A})
    sync()
    ours.add_vectors()
    newsroom.put({"source": SOURCE})
    sync()
    assert ours.status().problems == ()
    assert ours.query(ESSAY, evidence=Evidence(translated=True)).translated > 0


def test_inserts_edits_and_deletes_are_followed_and_nothing_else_is_read(newsroom, sync, ours):
    newsroom.put({"a": A, "b": edited(A), "c": C})
    assert counts(sync()) == {"added": 3, "written": 3}
    before = stories_in(ours)
    newsroom.refresh()
    assert counts(sync()) == {}
    newsroom.put({"c": edited(C), "d": A})
    newsroom.delete("a")
    assert counts(sync(prune=False)) == {"added": 1, "updated": 1, "written": 2}
    assert counts(sync()) == {"deleted": 1}
    assert texts_in(ours) == {"b": edited(A), "c": edited(C), "d": A}
    assert stories_in(ours) == newsroom.written() == {"b": before["a"], "c": before["c"], "d": before["a"]}


@pytest.mark.parametrize(("kind", "per_hour"), [("date", HOUR), ("long", 3600)])
def test_equal_late_missing_and_future_stamps_lose_nothing(newsrooms, sync, ours, kind, per_hour):
    newsroom = newsrooms(mappings={"properties": {"updated_at": {"type": kind}}})
    stamp = now() * per_hour // HOUR - 100 * per_hour
    stamps = {"old": stamp - 50 * per_hour, "equal": stamp, "late": stamp - per_hour // 2, "none": None}
    stamps["future"] = stamp + 10_000 * per_hour

    def save(version):
        newsroom.put({id: {"body": article(id + version), "updated_at": at} for id, at in stamps.items()})
        return sync(write_field=None)

    save("1")
    assert counts(save("2")) == {"updated": 4}
    assert texts_in(ours)["old"] == article("old1")  # the price of not reading everything
    newsroom.put({"backdated": {"body": A, "updated_at": stamps["old"]}})
    assert counts(sync(write_field=None, prune=False)) == {"added": 1}


@on_one_server
def test_with_no_updated_field_every_edit_is_found_by_its_version(newsroom, sync):
    newsroom.put({"a": {"body": A}, "b": {"body": B}})
    sync(updated_field=None)
    newsroom.put({"a": {"body": C}})
    assert counts(sync(updated_field=None)) == {"updated": 1, "written": 1}


def test_a_write_that_is_not_refreshed_yet_is_neither_lost_nor_pruned(newsrooms, sync, ours):
    newsroom = newsrooms(refresh_interval=-1)
    newsroom.put({"a": A, "b": B})
    sync()
    newsroom.delete("a")
    newsroom.put({"a": A, "c": C}, refresh=False)
    assert sync().deleted == 0
    newsroom.refresh()
    sync()
    assert texts_in(ours) == {"a": A, "b": B, "c": C}


@on_one_server
def test_fields_ids_and_a_filter_are_as_asked(newsroom, sync, ours):
    extra = {"tags": [{"name": "x", "weight": 1}], "site": "vnn", "secret": 1}
    newsroom.put(
        {"1": {"id": "a", "story": A, "live": True, **extra}, "2": {"id": "b", "story": B, "live": True}}
    )
    options = {
        "metadata_fields": ["site", "tags.name"],
        "reading": ReadOptions(text_field="story"),
        "filter": {"term": {"live": True}},
    }
    with pytest.raises(InputError, match="--text-field"):
        sync()
    sync(**options)
    assert ours.get("a").metadata == {
        "tags": [{"name": "x"}],
        "site": "vnn",
        "_story_id": newsroom.written()["1"],
    }
    newsroom.put({"2": {"id": "b", "story": B, "live": False}})
    assert counts(sync(**options)) == {"deleted": 1}
    assert list(texts_in(ours)) == ["a"]


@on_one_server
def test_a_document_with_no_text_is_reported_once_and_is_a_story_of_its_own(newsroom, sync, ours):
    newsroom.put({"a": A, "b": A, "c": C})
    sync()
    newsroom.put({"b": "…", "p": {"photo": "1.jpg"}})
    assert counts(sync()) == {"deleted": 1, "rejected": 2, "written": 2}
    assert (sorted(texts_in(ours)), grouping(newsroom.written())) == (["a", "c"], "a b c p")
    assert counts(sync()) == {}


@on_one_server
def test_two_indices_that_share_an_id_are_refused_before_anything_is_stored(newsrooms, sync, ours):
    first, second = newsrooms("-1"), newsrooms("-2")
    first.put({"a": A})
    second.put({"a": B})
    with pytest.raises(InputError, match="have the id 'a'"):
        sync(f"{first.name[:-1]}*")
    assert texts_in(ours) == {}


@on_one_server
def test_after_a_clash_is_mended_the_document_that_was_kept_is_read_again(newsroom, sync, ours):
    newsroom.put({"1": {"id": "a", "body": A}})
    sync()
    newsroom.put({"2": {"id": "a", "body": B}})
    with pytest.raises(InputError, match="have the id 'a'"):
        sync()
    newsroom.delete("2")
    sync()
    assert texts_in(ours) == {"a": A}


def test_prune_does_not_act_on_a_partial_read(newsrooms, sync, ours, proxy):
    first, second = newsrooms("-1"), newsrooms("-2")
    first.put({"a": A, "b": B})
    second.put({"c": C})
    sync(pattern := f"{first.name[:-1]}*", filter=(everything := {"match_all": {}}))

    def without_a_shard(request):
        if b"_seq_no" not in request.body:
            return proxy.forward(request)
        answer = json.loads(proxy.forward(request).body)
        answer["_shards"]["successful"] -= 1
        answer["hits"] = {"total": {"value": 0}, "hits": []}
        return Reply.of(200, answer)

    proxy.inject("/_search", without_a_shard, times=99)
    with pytest.raises(StoreError, match="incomplete"):
        sync(pattern, filter=everything)
    proxy.fault = proxy.forward
    call("POST", f"{second.url}/_close")
    with pytest.raises(StoreError, match="closed"):
        sync(pattern, filter=everything)
    assert len(texts_in(ours)) == 3


@on_one_server
def test_prune_spares_what_this_sync_did_not_bring(newsrooms, sync, ours, caplog):
    newsroom, other = newsrooms(), newsrooms("-other")
    newsroom.put({"a": A})
    other.put({"b": B})
    ours.add([{"id": "draft", "text": C}])
    sync()
    assert sorted(texts_in(ours)) == ["a", "draft"]
    assert "--force" in caplog.text
    with pytest.raises(InputError, match="also followed"):
        sync(other.name)
    sync(other.name, force=True)
    assert list(texts_in(ours)) == ["b"]


@on_one_server
def test_prune_waits_for_an_index_that_is_being_refilled(newsroom, sync, ours):
    newsroom.put({f"d{number}": article(number, 30) for number in range(25)})
    sync()
    newsroom.drop()
    newsroom.create().put({"d0": article(0, 30)})
    with pytest.raises(InputError, match="would delete 24"):
        sync()
    assert counts(sync(force=True))["deleted"] == 24


@on_one_server
def test_prune_does_not_act_on_an_index_that_was_made_anew_during_the_round(newsroom, sync, ours):
    newsroom.put({"a": A, "b": B})
    sync(write_field=None)
    newsroom.put({"c": C})
    with pytest.raises(StoreError, match="changed during"):
        sync(write_field=None, on_change=lambda _: (newsroom.drop(), newsroom.create()))
    assert len(texts_in(ours)) == 3


@on_one_server
def test_a_pattern_that_comes_to_match_trunglaps_own_index_is_refused(newsroom, sync, cluster_location):
    newsroom.put({"a": A})
    for error, cause in ((StoreError, "changed during"), (InputError, "one of trunglap's")):
        with pytest.raises(error, match=cause):
            sync(f"*{cluster_location.index}*", write_field=None)


@on_one_server
def test_a_dry_run_shows_what_the_real_one_does_and_changes_nothing(newsrooms, sync, ours):
    newsroom = newsrooms(mappings={})
    newsroom.put({"a": A, "b": edited(A), "c": C})
    sync(dry_run=True)
    with pytest.raises(UnknownIndexError):
        ours.status()
    assert "story_id" not in json.dumps(call("GET", newsroom.url))
    sync()
    newsroom.put({"c": B, "d": A, "e": C, "f": edited(B)})
    newsroom.delete("b")
    before, rehearsed, made = (newsroom.versions(), list(ours.export())), [], []
    sync(dry_run=True, on_change=rehearsed.append)
    assert (newsroom.versions(), list(ours.export())) == before
    sync(on_change=made.append)
    assert rehearsed == made
    assert grouping(stories_in(ours)) == "ad cf e"


@on_one_server
def test_a_watch_outlasts_a_server_that_is_away(newsroom, ours, proxy, monkeypatch, caplog):
    newsroom.put({"a": A, "b": B})
    rounds = ours.watch(newsroom.name, 5, SyncOptions(updated_field="updated_at", prune=True))
    assert next(rounds).added == 2
    newsroom.put({"c": C})
    newsroom.delete("a")
    faults = iter([lambda _: DROP, lambda _: Reply(503), proxy.forward])
    monkeypatch.setattr("indexer.sync.following.sleep", lambda _: setattr(proxy, "fault", next(faults)))
    assert [counts(done) for done in islice(rounds, 1)] == [{"added": 1, "deleted": 1}]
    assert "Trying again" in caplog.text


@on_one_server
def test_an_index_of_format_1_takes_story_ids_and_keeps_them_through_reindex(
    newsroom, sync, ours, cluster_location
):
    restore_cluster(Path(__file__).parents[1] / "formats" / "1", cluster_location)
    newsroom.put({"a": A, "b": A})
    sync()
    story = newsroom.written()["a"]
    assert (ours.status().format, ours.get("b").metadata["_story_id"]) == (1, story)
    ours.reindex()
    newsroom.put({"a": B})
    sync()
    assert (grouping(newsroom.written()), newsroom.written()["b"]) == ("a b", story)


@on_one_server
def test_two_syncs_do_not_overlap(newsroom, sync, cluster_location, monkeypatch):
    monkeypatch.setattr("indexer.stores.elasticsearch.lease.EXPIRY_SECONDS", 2)
    sync()
    with open_store(cluster_location).lease("sync"), pytest.raises(StoreError, match="Another sync"):
        sync()


def test_wrong_usage_names_its_fix(newsroom, sync, ours, cluster_location, tmp_path):
    newsroom.put({"a": A})
    sync()
    for options, fix in (
        ({"source": "no-such-index"}, "--from-index"),
        ({"source": cluster_location.index}, "one of trunglap's"),
        ({"updated_field": "body"}, "mapped as text"),
        ({"updated_field": "edited"}, "not in the index's mapping"),
        ({"reading": ReadOptions(id_field="slug")}, "--id-field"),
        ({"filter": {"nonsense": {}}}, "--filter"),
        ({"write_field": "meta.story"}, "top-level"),
        ({"min_coverage": 60}, "--min-coverage"),
        ({"overlap": -1}, "--overlap"),
    ):
        with pytest.raises(InputError, match=fix):
            sync(**options)
    with pytest.raises(InputError, match="--from-index"):
        next(ours.watch("no-such-index", 1))
    with pytest.raises(InputError, match="--store"):
        Index(tmp_path).sync(newsroom.name)
