"""One index, used by several threads and processes at once."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from indexer import Index, StoreError
from indexer.topics.centroids import Centroids
from tests.articles import article, as_records, copies_in, edited, records
from tests.cli.processes import running, send, wait_until
from tests.stores.entries import entry, find


@pytest.fixture
def second(location):
    with Index(location.store, location.index, workers=1) as index:
        yield index


def at_once(*jobs):
    start = threading.Barrier(len(jobs))
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(lambda job: (start.wait(), job())[1], jobs))


def test_threads_that_write_and_read_lose_nothing(index, second):
    index.add(as_records(old=article("old")))

    def work(shared, name):
        rows = records(20, 40, name)
        assert shared.add(rows[:17]).indexed == 17
        for row in rows[17:]:
            assert shared.admit(row).admitted
            assert copies_in(shared.query(row["text"])) == {row["id"]: "exact"}
        assert shared.delete(rows[0]["id"]) == {rows[0]["id"]}
        assert copies_in(shared.query(article("old"))) == {"old": "exact"}

    at_once(*(lambda n=n: work(second if n == 0 else index, f"t{n}-") for n in range(4)))
    assert index.status().documents == 1 + 4 * 19


def test_of_threads_that_admit_one_story_only_one_does(index, second):
    versions = [{"id": f"v{n}", "text": edited(article(1, 300), n, 0.004)} for n in range(4)]
    sharing = zip([index, second] * 2, versions, strict=True)
    answers = at_once(*(lambda one=one, row=row: one.admit(row) for one, row in sharing))
    assert (sum(answer.admitted for answer in answers), index.status().documents) == (1, 1)


def test_of_two_processes_that_admit_one_story_only_one_does(cluster_location, tmp_path):
    command = ("admit", "-", "--format", "jsonl", "--store", cluster_location.store)
    with ExitStack() as stack:
        rivals = [
            stack.enter_context(running(tmp_path, *command, "--index", cluster_location.index))
            for _ in range(2)
        ]
        for story in range(6):
            for number, rival in enumerate(rivals):
                text = edited(article(story, 300), number * story % 2, 0.004)
                send(rival, [{"id": f"{story}-{number}", "text": text}])
            assert sum(json.loads(rival.stdout.readline())["admitted"] for rival in rivals) == 1


def test_an_admitted_document_is_found_with_no_refresh(store, other):
    for id in ("a", "b"):
        with store.admitting():
            store.put([entry(id)])
    assert sorted(find(other, "giá")) == ["a", "b"]


def test_a_lease_has_one_holder_and_hinders_no_write(store, other, monkeypatch):
    monkeypatch.setattr("indexer.stores.elasticsearch.lease.EXPIRY_SECONDS", 2)
    with store.lease("sync"), other.lease("another job"):
        with pytest.raises(StoreError, match="Another sync"), other.lease("sync"):
            pass
        assert other.put([entry("a")]) == []
        other.refresh()
        assert (store.count(), list(store.ids())) == (1, ["a"])
    with other.lease("sync"):
        pass


def test_centroids_are_read_once_and_again_when_they_change(index, second, monkeypatch):
    reads, read = [], Centroids._read
    index.add(records(6))
    assert second.query(article(1)).cluster is None
    for k in (1, 3):
        index.cluster(k)
        with monkeypatch.context() as patch:
            patch.setattr(Centroids, "_read", lambda store: reads.append(store) or read(store))
            clusters = {second.query(row["text"]).cluster for row in records(6)}
        assert len(clusters) == k
    assert len(reads) == 2


def test_an_open_index_follows_a_reindex_and_a_drop(index, second):
    second.add(as_records(a=article("a")))
    for number, change in enumerate((index.reindex, index.drop)):
        change()
        assert second.admit({"id": f"new{number}", "text": article(number)}).admitted
        assert copies_in(index.query(article(number))) == {f"new{number}": "exact"}
    assert copies_in(second.query(article("a"))) == {}


def test_what_came_down_an_open_pipe_is_found(index, location, tmp_path):
    index.add(as_records(old=article("old")))
    with running(tmp_path, "index", "-", "--store", location.store, "--index", location.index) as writer:
        for rows in (records(1, 40, "first"), records(40, 40)):
            send(writer, rows)
            wait_until(lambda rows=rows: copies_in(index.query(rows[-1]["text"])))
        assert writer.poll() is None
