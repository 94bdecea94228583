"""The Store protocol, on every store."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from indexer.document import Document, Heading
from indexer.errors import StoreError, UnknownIndexError
from indexer.stores import open_store
from indexer.stores.protocol import FORMAT, MAX_PROBE_TERMS, TOKEN_FIELDS, Clause, Probe
from tests.stores.entries import (
    ANALYSER,
    OPERATIONS,
    copied,
    entry,
    fill,
    find,
    found_ids,
    numbered,
    probe,
    scanned_ids,
)


class TestLifeCycle:
    @pytest.mark.parametrize("operation", OPERATIONS)
    def test_a_missing_index_is_named_and_not_made(self, location, operation):
        with closing(open_store(location)) as store:
            with pytest.raises(UnknownIndexError, match=location.index):
                OPERATIONS[operation](store)
            with pytest.raises(UnknownIndexError):
                store.info()

    def test_a_new_index_is_empty(self, store):
        info = store.info()
        assert (info.documents, info.format, info.analyser, info.problems) == (0, FORMAT, ANALYSER, ())
        assert info.server
        assert (store.get(["a"]), scanned_ids(store), find(store, "giá")) == ({}, [], [])

    def test_creating_again_changes_nothing(self, store):
        fill(store, [entry("a")])
        store.create("test-2")
        assert (store.analyser(), scanned_ids(store)) == (ANALYSER, ["a"])

    def test_several_can_create_at_once(self, location):
        def create(_):
            with closing(open_store(location)) as store:
                store.create(ANALYSER)
                return store.analyser()

        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(create, range(4))) == [ANALYSER] * 4

    def test_drop_removes_documents_and_state_but_no_neighbour(self, store, location):
        with closing(open_store(replace(location, index=f"{location.index}.v9"))) as neighbour:
            neighbour.create(ANALYSER)
            fill(neighbour, [entry("b")])
            fill(store, [entry("a")])
            store.write_state("fit", 1)
            store.drop()
            with pytest.raises(UnknownIndexError):
                store.get(["a"])
            store.create("test-2")
            assert (scanned_ids(store), store.read_state("fit"), store.analyser()) == ([], None, "test-2")
            assert scanned_ids(neighbour) == ["b"]
            neighbour.drop()

    def test_nothing_asked_is_nothing_done(self, store):
        assert (store.put([]), store.get([]), store.content_hashes([])) == ([], {}, {})
        assert (store.delete([]), found_ids(store, [])) == (set(), [])


class TestDocuments:
    def test_a_document_comes_back_whole_and_at_once(self, store, other):
        metadata = {"date": "không rõ", "views": 2**70, "tags": [1, "a", None], "a.b": {"": 0.1}}
        text = 'Hòa 😀 ho\u0300a\x00\r\n\t"Москва"\\ \u2028'
        document = Document(text, "a", "Tiêu đề", metadata, "vi", (Heading(0, 3, 1),), (0, 5))
        written = entry("a", document=document, cluster="fit:3", common="hòa")
        assert store.put([written]) == []
        stored = other.get(["a", "absent"])
        assert list(stored) == ["a"]
        assert (stored["a"].id, stored["a"].document, stored["a"].cluster) == ("a", document, "fit:3")
        assert other.content_hashes(["a", "absent"]) == {"a": written.content_hash}

    def test_any_id_will_do(self, store):
        ids = ["a/b c?d=*", "A", "a", " a", "_search", "#state:fit", "x\ny", "😀", "ệ" * 400, "ệ" * 400 + "!"]
        fill(store, [entry(id) for id in ids])
        assert store.read_state("fit") is None
        assert sorted(find(store, "giá")) == scanned_ids(store) == sorted(store.get(ids)) == sorted(ids)
        assert sorted(store.ids()) == sorted(ids)
        assert store.delete(ids) == set(ids)

    def test_the_last_version_of_an_id_wins(self, store):
        fill(store, [entry("a", "một")])
        first = store.get(["a"])["a"]
        fill(store, [entry("a", "hai"), entry("a", "ba")])
        last = store.get(["a"])["a"]
        assert (last.document.text, store.info().documents) == ("ba", 1)
        assert last.revision != first.revision
        assert (find(store, "một hai"), find(store, "ba")) == ([], ["a"])

    def test_entries_come_back_as_they_were_put(self, store):
        put = [entry("a", cluster="fit:1", profile=bytes(range(256)), proper="hà_nội"), entry("ệ" * 400)]
        store.put(put)
        assert store.entries([*(one.id for one in put), "absent"]) == {one.id: one for one in put}

    def test_delete_returns_the_ids_that_were_there(self, store):
        store.put([entry("a"), entry("b")])
        assert store.delete(["a", "absent"]) == {"a"}
        assert store.get(["a"]) == {}
        store.refresh()
        assert (find(store, "giá"), scanned_ids(store), store.info().documents) == (["b"], ["b"], 1)

    def test_a_huge_word_is_stored(self, store):
        fill(store, [entry("a", f"đầu {'x' * 33_000} cuối")])
        assert find(store, "cuối") == ["a"]

    def test_many_documents_are_scanned_fetched_and_found_once_each(self, store):
        entries = numbered(1500)
        fill(store, entries)
        ids = sorted(each.id for each in entries)
        assert scanned_ids(store) == sorted(store.get(ids)) == sorted(find(store, "giá", limit=10_000)) == ids
        assert len(find(store, "giá", limit=7)) == 7
        assert (sorted(store.ids()), store.count()) == (ids, 1500)


class TestSearch:
    def test_a_refresh_shows_writes_to_a_store_that_is_already_open(self, store, other):
        assert find(other, "giá") == []
        fill(store, [entry("a")])
        assert find(other, "giá") == ["a"]

    def test_a_hit_brings_its_profile_and_cluster(self, store):
        profile = bytes(range(256)) * 400
        fill(store, [entry("a", cluster="fit:1", profile=profile), entry("ệ" * 400, "giá")])
        store.set_clusters([(store.get(["a"])["a"], "fit:2")])
        store.refresh()
        assert sorted(store.find([probe("giá")])[0]) == [("a", "fit:2", profile), ("ệ" * 400, None, b"")]

    def test_more_and_rarer_terms_rank_higher(self, store):
        texts = {"both": "bão giá", "rare": "bão mưa", "usual": "giá mưa", "none": "nắng mưa"}
        fill(store, [*(entry(id, text) for id, text in texts.items()), *numbered(3, "giá xăng dầu")])
        assert find(store, "bão giá", limit=3) == ["both", "rare", "usual"]

    def test_repeats_in_a_document_rank_higher(self, store):
        fill(store, [entry("once", "bão mưa gió"), entry("thrice", "bão bão bão")])
        assert find(store, "bão") == ["thrice", "once"]

    def test_fields_are_apart(self, store):
        fill(store, [entry(field, **{"common": "", field: "x"}) for field in TOKEN_FIELDS])
        assert found_ids(store, [probe("x", field) for field in TOKEN_FIELDS]) == [[f] for f in TOKEN_FIELDS]

    def test_boosts_decide_between_fields(self, store):
        fill(store, [entry("word", "x", proper="y"), entry("name", "y", proper="x")])
        probes = [Probe([Clause("common", ["x"], boost), Clause("proper", ["x"])], 5) for boost in (3, 0.3)]
        assert found_ids(store, probes) == [["word", "name"], ["name", "word"]]

    def test_terms_match_as_they_are(self, store):
        terms = ["bán", "bạn", "ban", "Ban", "6,5%", "6.5", "hà_nội", "a:b", "(x*", '"', "OR", "+/=", "дом"]
        fill(store, [entry(term, term) for term in terms])
        assert found_ids(store, [probe(term) for term in terms]) == [[term] for term in terms]

    def test_answers_keep_their_places_among_empty_ones(self, store):
        fill(store, [entry("a", "một"), entry("b", "hai")])
        probes = [probe("không"), Probe([], 5), probe("một"), probe(""), probe("", keep=3), probe("hai")]
        assert found_ids(store, probes) == [[], [], ["a"], [], [], ["b"]]

    def test_keep_takes_the_rarest_terms_that_the_index_holds(self, store):
        fill(store, [entry("rare", "bão"), *numbered(5)])
        assert find(store, "giá vàng chưa_thấy bão", keep=1) == ["rare"]

    def test_keep_counts_repeats(self, store):
        fill(store, [entry("storm", "bão"), entry("flood", "lũ"), *numbered(5)])
        assert find(store, "bão lũ lũ lũ", keep=1) == ["flood"]
        assert find(store, "bão bão bão lũ", keep=1) == ["storm"]

    def test_keep_reads_a_thesis_to_its_last_word(self, store):
        fill(store, [entry("source", "bão"), *numbered(3)])
        words = " ".join(f"từ{number}" for number in range(6000))
        assert find(store, f"{words} bão", keep=24) == ["source"]

    def test_the_largest_probe_fits(self, store):
        terms = [f"t{number}" for number in range(MAX_PROBE_TERMS // 2)]
        fill(store, [entry("a", " ".join([*terms, "thêm"]), fingerprints=" ".join(terms))])
        clauses = [Clause("common", [*terms, "thêm"], keep=len(terms)), Clause("fingerprints", terms)]
        assert found_ids(store, [Probe(clauses, 5)]) == [["a"]]


class TestClusters:
    def test_labels_are_kept_and_can_be_skipped(self, store):
        fill(store, [entry("a"), entry("b"), entry("c", cluster="fit:2"), entry("ệ" * 400)])
        stored = store.get(["a", "ệ" * 400])
        store.set_clusters([(each, "fit:1") for each in stored.values()])
        store.refresh()
        assert store.get(["a"])["a"].cluster == "fit:1"
        assert scanned_ids(store, ["fit:1"]) == ["b", "c"]
        assert scanned_ids(store, ["fit:1", "fit:2"]) == ["b"]
        assert len(find(store, "giá")) == 4

    def test_labels_are_counted(self, store):
        assert store.count_clusters() == {}
        store.write_state("fit", 1)
        fill(store, [entry("bare"), *(entry(f"d{n}", cluster=f"fit:{n % 30}") for n in range(60))])
        store.delete(["d0", "d30", "d1"])
        store.refresh()
        assert store.count_clusters() == {"fit:1": 1} | {f"fit:{n}": 2 for n in range(2, 30)}

    def test_documents_that_changed_since_they_were_read_are_passed_over(self, store):
        fill(store, [entry("kept"), entry("replaced"), entry("deleted")])
        read = list(store.scan())
        store.put([entry("replaced", "bão")])
        store.delete(["deleted"])
        store.set_clusters([(each, "fit:1") for each in read])
        store.refresh()
        assert {each.id: each.cluster for each in store.scan()} == {"kept": "fit:1", "replaced": None}

    def test_a_scan_can_label_as_it_goes(self, store):
        fill(store, numbered(150))
        seen = []
        for stored in store.scan(["fit:1"]):
            seen.append(stored)
            if len(seen) % 50 == 0:
                store.set_clusters([(each, "fit:1") for each in seen[-50:]])
                store.refresh()
        assert (len({each.id for each in seen}), len(seen), scanned_ids(store, ["fit:1"])) == (150, 150, [])


class TestState:
    def test_a_value_is_replaced_and_seen_at_once(self, store, other):
        assert other.read_state("fit") is None
        for value in ({"k": [1, 2.5, "ệ"]}, [], "text", 0):
            store.write_state("fit", value)
            assert other.read_state("fit") == value

    def test_many_values_are_written_deleted_and_kept_by_a_rebuild(self, store):
        values = {f"story:{number}": [number] for number in range(1200)}
        store.write_states(values)
        store.write_states({"story:0": None, "absent": None})
        store.rebuild([], ANALYSER)
        del values["story:0"]
        assert store.read_states([*values, "story:0", "absent"]) == values

    def test_no_revision_comes_twice(self, store, other):
        revisions = []
        for start_again in (lambda: None, lambda: store.write_state("fit", None), store.drop, store.drop):
            start_again()
            store.create(ANALYSER)
            store.write_state("fit", 1)
            other.analyser()
            revisions.append(other.state_revision("fit"))
            assert other.state_revision("fit") == revisions[-1]
        assert (len(set(revisions) - {None}), other.state_revision("absent")) == (4, None)

    def test_a_large_value_is_no_document(self, store):
        centroids = [[number / 7 for number in range(20_000)]] * 10
        store.write_state("centroids", centroids)
        fill(store, [entry("centroids")])
        assert store.read_state("centroids") == centroids
        assert (store.info().documents, scanned_ids(store)) == (1, ["centroids"])


class TestRebuild:
    def test_terms_are_replaced_while_documents_and_state_stay(self, store, other):
        fill(store, [entry("a", cluster="fit:1")])
        store.put([entry("not refreshed")])
        store.write_state("fit", {"k": 3})
        for analyser in ("test-2", "test-3"):
            store.rebuild(copied(store, common=analyser), analyser)
            assert (other.analyser(), other.info().problems) == (analyser, ())
            assert (sorted(find(other, analyser)), find(other, "giá")) == (["a", "not refreshed"], [])
            assert (other.read_state("fit"), other.get(["a"])["a"].cluster) == ({"k": 3}, "fit:1")
        fill(store, [entry("later")])
        assert other.info().documents == 3

    def test_readers_see_the_old_index_and_a_write_is_refused(self, store, other):
        fill(store, [entry("a")])

        def batches():
            yield from copied(store, common="mới")
            assert (find(other, "giá"), find(other, "mới"), other.analyser()) == (["a"], [], ANALYSER)
            with pytest.raises(StoreError, match="reindex"):
                other.put([entry("meanwhile")])

        store.rebuild(batches(), "test-2")
        assert scanned_ids(store) == ["a"]

    @pytest.mark.parametrize("interruption", [KeyboardInterrupt, RuntimeError])
    def test_an_interruption_leaves_the_old_index_whole_and_writable(self, store, interruption):
        fill(store, [entry("a"), entry("b")])

        def batches():
            yield [entry("a", common="mới")]
            raise interruption

        with pytest.raises(interruption):
            store.rebuild(batches(), "test-2")
        fill(store, [entry("c")])
        assert (sorted(find(store, "giá")), find(store, "mới")) == (["a", "b", "c"], [])
        assert (store.analyser(), store.info().problems) == (ANALYSER, ())
