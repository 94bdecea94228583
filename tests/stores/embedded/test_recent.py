"""Writes that wait in memory for a commit are searched as committed ones are."""

import random
from contextlib import closing

import pytest

from indexer.stores import open_store
from indexer.stores.embedded import view
from indexer.stores.embedded.search_index import SearchIndex
from indexer.stores.location import Location
from tests.stores.entries import ANALYSER, entry, fill, find, numbered


@pytest.fixture
def location(tmp_path):
    return Location(str(tmp_path), "test")


@pytest.fixture
def commits(monkeypatch):
    made, commit = [], SearchIndex.commit
    monkeypatch.setattr(SearchIndex, "commit", lambda *given: made.append(1) or commit(*given))
    return made


def test_single_writes_share_their_commits(store, commits):
    for one in numbered(100):
        fill(store, [one])
        assert find(store, one.tokens["common"].split()[-1]) == [one.id]
    assert 2 < len(commits) < 6


def test_any_mix_of_writes_is_found_as_a_plain_search_finds_it(store, other):
    chance, held, words = random.Random(1), {}, [f"w{number}" for number in range(12)]
    for _ in range(150):
        id = f"d{chance.randrange(30)}"
        if chance.random() < 0.25:
            store.delete([id])
            held.pop(id, None)
        else:
            held[id] = chance.choices(words, k=5)
            store.put([entry(id, " ".join(held[id]))])
        asked = chance.sample(words, 2)
        expected = [id for id, terms in held.items() if set(asked) & set(terms)]
        assert sorted(find(other, " ".join(asked), limit=30)) == sorted(expected)
        assert len(find(other, " ".join(asked), limit=3)) == min(len(expected), 3)


def test_recent_and_committed_documents_rank_together(store, commits):
    texts = ["bão bão giá", "bão giá mưa", "bão mưa gió", "giá mưa gió"]
    fill(store, [*numbered(40, "giá xăng"), entry("1", texts[1]), entry("3", "giá giá gió")])
    commits.clear()
    fill(store, [entry("0", texts[0]), entry("2", texts[2]), entry("4", texts[3])])
    assert (find(store, "bão giá", limit=4), len(commits)) == (["0", "1", "2", "3"], 0)


def test_keep_chooses_a_word_that_only_a_recent_document_has(store):
    fill(store, numbered(20))
    fill(store, [entry("new", "bão")])
    assert find(store, "giá vàng bão", keep=1) == ["new"]


def test_a_reader_who_would_hold_too_many_has_them_committed(store, location, commits, monkeypatch):
    monkeypatch.setattr(view, "_MOST_RECENT", 3)
    fill(store, [entry("first")])
    fill(store, numbered(5))
    with closing(open_store(location)) as reader:
        assert (len(find(reader, "giá")), len(commits)) == (6, 2)


def test_one_document_that_is_written_again_and_again_fills_no_memory(store, commits, monkeypatch):
    monkeypatch.setattr(view, "_MOST_RECENT", 3)
    for number in range(12):
        fill(store, [entry("a", f"số{number}")])
        assert find(store, f"số{number} số{number - 1}") == ["a"]
    assert (len(store._reader._view._recent) <= 4, len(commits)) == (True, 1)


def test_closing_commits_what_waits(location, commits):
    with closing(open_store(location)) as store:
        store.create(ANALYSER)
        for one in numbered(3):
            store.put([one])
    assert len(commits) == 2
