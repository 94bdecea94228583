"""Adding, replacing, deleting, moving and rebuilding."""

from contextlib import closing
from dataclasses import replace
from unicodedata import normalize

import pytest

from indexer import Document, Heading, Index, Indexed, InputError, StoreError, UnknownIndexError
from indexer.analysis.version import analyser_version
from indexer.document import ReadWarning
from indexer.stores import open_store
from tests.articles import ENOUGH_FOR_WORKERS, article, as_records, copies_in, edited, records

A, B = article("a"), article("b")


def contents(index):
    return {document.id: document for document in index.export()}


def test_a_second_run_writes_only_what_changed(index):
    rows = records(5)
    assert index.add(rows) == Indexed(5, 0)
    assert index.add(rows) == Indexed(0, 5)
    rows[0]["title"], rows[1]["url"] = "Tin mới", "https://example.org/1"
    assert index.add(rows) == Indexed(2, 3, replaced=2)
    assert index.status().documents == 5
    assert index.get("d1").metadata == {"url": "https://example.org/1"}


def test_a_replaced_text_is_no_longer_found(index):
    index.add(as_records(story=A))
    index.add(as_records(story=B))
    assert copies_in(index.query(A)) == {}
    assert copies_in(index.query(B)) == {"story": "exact"}


@pytest.mark.parametrize("between", [0, 1100])
def test_the_last_version_of_an_id_wins_even_if_it_is_the_stored_one(index, between):
    index.add(as_records(story=A))
    index.add([*as_records(story=B), *records(between, 8), *as_records(story=A)])
    assert index.get("story").text == A
    assert copies_in(index.query(A)) == {"story": "exact"}
    assert index.status().documents == between + 1


def test_records_without_ids_are_stored_once_under_their_content(index):
    assert index.add([A, B, A]) == Indexed(2, 1)
    assert sorted(document.text for document in index.export()) == sorted([A, B])
    assert index.add([B, A]) == Indexed(0, 2)
    assert list(copies_in(index.query(A)).values()) == ["exact"]


def test_neither_the_order_of_fields_nor_the_language_makes_another_id(embedded):
    embedded.add([Document(A, metadata={"url": "u", "date": "d"})])
    assert embedded.add([Document(A, metadata={"date": "d", "url": "u"})]) == Indexed(0, 1)
    assert embedded.add([Document(A, metadata={"date": "d", "url": "u"}, language="en")]) == Indexed(1, 0, 1)


@pytest.mark.parametrize("fields", [{"pages": ("a",)}, {"headings": ((0, 5),)}, {"headings": 3}])
def test_offsets_that_are_none_are_rejected(embedded, fields):
    [rejected] = embedded.add([Document(A, **fields)]).rejected
    assert "not offsets" in rejected.cause


def test_empty_texts_are_named_and_match_nothing(index):
    done = index.add(as_records(none="", spaces="   ", marks="!!!", story=A))
    assert done.indexed == 1
    assert sorted(one.origin for one in done.rejected) == ["item 1", "item 2", "item 3"]
    assert all("empty" in one.cause for one in done.rejected)
    assert list(contents(index)) == ["story"]


def test_an_empty_record_is_named_each_time_it_comes(embedded):
    done = embedded.add(["!!!", "!!!"])
    assert (done.indexed, done.unchanged, len(done.rejected)) == (0, 0, 2)


def test_a_huge_word_and_many_metadata_keys_are_stored(index):
    rows = [row | {f"key{n}": n} for n, row in enumerate(records(1500, 6))]
    huge = f"{A} {'x' * 33_000}"
    assert index.add([*rows, *as_records(huge=huge)]) == Indexed(1501)
    assert index.get("d1499").metadata == {"key1499": 1499}
    assert copies_in(index.query(huge)) == {"huge": "exact"}


def test_two_workers_give_what_one_gives(location, tmp_path):
    rows = [*records(ENOUGH_FOR_WORKERS, 30), *as_records(empty="?", d3=A)]
    queries = [edited(row["text"]) for row in rows[:200]]
    results = []
    for store, workers in ((location.store, 2), (tmp_path / "alone", 1)):
        with Index(store, location.index, workers=workers) as index:
            done = index.add(rows)
            answers = [(answer.query, copies_in(answer)) for answer in index.query_many(queries)]
            results.append((done, contents(index), answers))
    assert results[0] == results[1]
    assert sum(bool(copies) for _, copies in results[0][2]) > 150


def test_what_was_read_before_an_interruption_is_kept_and_skipped(index):
    rows = records(1500, 20)

    def interrupted():
        yield from rows[:1200]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.add(interrupted())
    stored = index.status().documents
    assert stored > 0
    assert copies_in(index.query(rows[0]["text"])) == {"d0": "exact"}
    assert index.add(rows) == Indexed(1500 - stored, stored)


def test_an_id_is_found_whichever_way_its_accents_are_typed(embedded):
    composed, decomposed = "luận văn.txt", normalize("NFD", "luận văn.txt")
    embedded.add([Document(A, composed), Document(B, decomposed)])
    assert (embedded.delete(composed), embedded.get(composed).text) == ({composed}, B)
    embedded.add([Document(A, composed)])
    assert (embedded.delete(decomposed), embedded.get(decomposed).text) == ({decomposed}, A)
    assert (embedded.delete(decomposed), embedded.get(composed)) == ({decomposed}, None)


def test_delete_says_which_were_there(index):
    index.add(as_records(one=A, two=A))
    assert index.delete(["one", "absent", "half \udc80"]) == {"one"}
    assert copies_in(index.query(A)) == {"two": "exact"}
    assert index.get("one") is index.get("half \udc80") is None
    assert index.delete("two") == {"two"}
    assert index.status().documents == 0


def test_an_index_moves_between_stores_unchanged(index, embedded):
    whole = Document(A, "luận văn/1", "Đề tài", {"tags": ["a", 1]}, "vi", (Heading(0, 9, 2),), (0, 300))
    embedded.add([whole, *records(5), B])
    assert index.add(embedded.export()) == Indexed(7)
    assert index.get(whole.id) == whole
    assert embedded.add(index.export()) == Indexed(0, 7)
    assert index.query(edited(A)).matches[0] == embedded.query(edited(A)).matches[0]


def test_another_analysers_index_is_refused_until_it_is_rebuilt(index, location, monkeypatch):
    with closing(open_store(location)) as store:
        store.create("0-old")
    with monkeypatch.context() as patch:
        patch.setattr("indexer.analysis.version.is_compatible", lambda _: True)
        index.add(as_records(one=A, two=B))
        index.cluster(2)
    for use in (
        lambda: index.query(A),
        lambda: index.add([B]),
        lambda: list(index.admit_many([B])),
        index.cluster,
    ):
        with pytest.raises(StoreError, match="trunglap reindex"):
            use()
    assert "trunglap reindex" in index.status().problems[-1]
    before = contents(index)
    assert index.reindex() == 2
    assert contents(index) == before
    assert copies_in(index.query(A)) == {"one": "exact"}
    assert index.status().clustering.unassigned == 0
    assert not any("reindex" in problem for problem in index.status().problems)


def test_an_index_from_before_rare_spellings_were_mended_works_and_status_advises(embedded):
    embedded._store.create(analyser_version().partition(".")[0])
    embedded.add(as_records(one=A))
    assert not embedded.admit(A).admitted
    [advice] = embedded.status().problems
    assert "works as it is; `trunglap reindex`" in advice
    embedded.reindex()
    assert embedded.status().problems == ()


def test_another_model_may_not_mix_its_words_with_the_old_ones(embedded, monkeypatch):
    embedded.add(as_records(one=A))
    monkeypatch.setattr("indexer.analysis.version.unknown_model", lambda: "0123456789ab")
    with pytest.raises(StoreError, match=r"\+0123456789ab.*trunglap reindex"):
        embedded.add([B])
    embedded.reindex()
    assert embedded.add([B]).indexed == 1


def test_warnings_that_come_or_go_are_stored_under_the_same_id(embedded):
    plain = Document(A)
    warned = replace(plain, warnings=(ReadWarning("hidden_text", "It has hidden text."),))
    for version in (plain, warned, plain, warned):
        assert embedded.add([version]).indexed == 1
        assert [stored.warnings for stored in embedded.export()] == [version.warnings]
    embedded.reindex()
    assert embedded.add([warned]) == Indexed(0, 1)


def test_a_dropped_index_is_unknown_and_can_be_made_again(index):
    index.add(as_records(one=A))
    index.query(A)
    index.drop()
    uses = (index.status, index.export, index.groups, index.cluster, index.reindex, index.drop)
    for use in (*uses, lambda: index.query(A), lambda: index.delete(["one"]), lambda: index.get("one")):
        with pytest.raises(UnknownIndexError, match="trunglap index"):
            use()
    index.add(as_records(two=A))
    assert copies_in(index.query(A)) == {"two": "exact"}


def test_what_a_program_gets_wrong_is_named_by_its_place(embedded):
    bad = [7, Document(A, metadata={"when": object()}), Document("nửa \ud800"), {"id": "no text"}]
    done = embedded.add([{"text": B}, *bad[::-1]])
    assert done.indexed == 1
    assert [one.origin for one in done.rejected] == ["item 2", "item 3", "item 4", "item 5"]


def test_a_lone_string_is_neither_a_path_nor_its_letters(embedded):
    with pytest.raises(InputError, match="Path"):
        embedded.add("articles.jsonl")
