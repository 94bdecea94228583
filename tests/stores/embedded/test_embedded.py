"""What only a store in a folder must survive."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from indexer import Index, InputError, Observer, StoreError, UnknownIndexError
from tests.articles import article, as_records, copies_in, records
from tests.cli.processes import ended, running, send
from tests.stores.command import write_rows

OLD, NEW = article("old"), article("new")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / ".trunglap" / "trunglap"


@pytest.fixture
def index(folder):
    """It holds OLD, and has read nothing yet."""
    with Index(folder.parent, workers=1) as index:
        index.add(as_records(old=OLD))
        index.close()
        yield index


def test_a_second_writer_is_refused_while_readers_go_on_and_a_kill_frees_the_index(
    index, tmp_path, monkeypatch
):
    monkeypatch.setattr("indexer.stores.embedded.writer.WAIT_SECONDS", 0.05)
    with running(tmp_path, "admit", "-", "--format", "jsonl") as writer:
        send(writer, as_records(new=NEW))
        writer.stdout.readline()
        for write in (
            lambda: index.add([article(1)]),
            lambda: index.delete("old"),
            index.reindex,
            index.drop,
        ):
            with pytest.raises(StoreError, match="Another process is writing"):
                write()
        assert copies_in(index.query(NEW)) == {"new": "exact"}
        assert index.status().documents == 2
    assert index.add([article(1)]).indexed == 1
    assert copies_in(index.query(OLD)) == {"old": "exact"}


def test_readers_see_the_old_index_during_a_rebuild_and_after_its_interruption(index, folder):
    class ReadThenInterrupt(Observer):
        def advance(self, documents):
            with Index(folder.parent) as reader:
                assert copies_in(reader.query(OLD)) == {"old": "exact"}
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.reindex(observer=ReadThenInterrupt())
    assert copies_in(index.query(OLD)) == {"old": "exact"}
    assert index.reindex() == 1


@pytest.mark.parametrize("file_bytes", [20_000, 1_500_000])
def test_a_full_disk_loses_nothing_and_the_run_can_be_finished(index, tmp_path, file_bytes):
    rows = records(1500, 100)
    write_rows(tmp_path / "in.jsonl", rows)
    with running(tmp_path, "index", "in.jsonl", "--workers", 1, file_bytes=file_bytes) as process:
        [line] = ended(process, 4)
    assert "free space" in line
    stored = list(index.export())
    assert len(stored) < 1500
    for document in (stored[0], stored[-1]):
        assert copies_in(index.query(document.text)) == {document.id: "exact"}
    assert index.add(rows).unchanged == len(stored) - 1
    assert index.status().documents == 1501


def overwrite(pattern, change):
    def damage(search):
        paths = list(search.glob(pattern))
        assert paths
        for path in paths:
            path.write_bytes(change(path.read_bytes()))

    return damage


DAMAGE = {
    "deleted": shutil.rmtree,
    "a file in its place": lambda search: (shutil.rmtree(search), search.touch()),
    "segments lost": lambda search: [path.unlink() for path in search.glob("*.idx")],
    "listing garbled": overwrite("meta.json", lambda _: b"{"),
    "cut short": overwrite("*.term", lambda data: data[: len(data) // 2]),
    "zeroed": overwrite("*.fast", lambda data: bytes(len(data))),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("first_use", ["read", "write"])
def test_a_damaged_search_folder_is_rebuilt(index, folder, damage, first_use):
    DAMAGE[damage](folder / "search")
    if first_use == "write":
        index.add(as_records(new=NEW))
    assert copies_in(index.query(OLD)) == {"old": "exact"}


def test_a_search_folder_from_another_time_is_not_trusted(index, folder, tmp_path):
    shutil.copytree(folder, tmp_path / "earlier" / "trunglap")
    index.add(as_records(new=NEW))
    index.delete("old")
    index.close()
    earlier, later = tmp_path / "earlier" / "trunglap" / "search", folder / "search"
    for source, target in ((earlier, tmp_path / "aside"), (later, earlier), (tmp_path / "aside", later)):
        source.rename(target)
    assert [copies_in(index.query(text)) for text in (OLD, NEW)] == [{}, {"new": "exact"}]
    with Index(tmp_path / "earlier") as restored:
        assert [copies_in(restored.query(text)) for text in (OLD, NEW)] == [{"old": "exact"}, {}]


def test_a_lock_file_that_comes_back_does_not_stop_the_mending(index, folder, monkeypatch):
    def racing(path, remove=shutil.rmtree, **options):
        remove(path, **options)
        path.mkdir()
        (path / ".tantivy-meta.lock").touch()

    index.close()
    (folder / "search" / "meta.json").write_text("damaged")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", racing)
        assert copies_in(index.query(OLD)) == {"old": "exact"}


def test_a_reader_follows_an_index_that_is_dropped_and_made_again(index, folder):
    with Index(folder.parent) as reader:
        assert reader.query(OLD).is_duplicate
        index.drop()
        index.add(as_records(new=NEW))
        assert [copies_in(reader.query(text)) for text in (OLD, NEW)] == [{}, {"new": "exact"}]
        index.drop()
        with pytest.raises(UnknownIndexError):
            reader.query(NEW)


@pytest.mark.parametrize("name", ["thesis.txt", "records.csv", "records.sqlite"])
def test_a_folder_that_we_did_not_make_is_left_alone(folder, name):
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / name)) as theirs:
        theirs.execute("CREATE TABLE marks (mark)")
    before = (folder / name).read_bytes()
    with Index(folder.parent) as index:
        with pytest.raises(InputError, match="not made by trunglap"):
            index.add([NEW])
        with pytest.raises(InputError):
            index.drop()
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {name: before}


def test_drop_takes_only_its_own_files(index, folder):
    for name in ("notes.txt", "records.sqlite.backup"):
        (folder / name).write_text("mine")
    index.drop()
    assert sorted(path.name for path in folder.iterdir()) == ["notes.txt", "records.sqlite.backup"]


def test_a_later_format_is_refused_untouched(index, folder):
    with closing(sqlite3.connect(folder / "records.sqlite")) as later:
        later.execute("PRAGMA user_version = 3")
    before = (folder / "records.sqlite").read_bytes()
    for use in (index.status, index.reindex, index.drop, lambda: index.add([NEW]), lambda: index.query(OLD)):
        with pytest.raises(StoreError, match=r"format 3.*Upgrade"):
            use()
    assert (folder / "records.sqlite").read_bytes() == before


@pytest.mark.parametrize("change", [lambda data: b"?" * len(data), lambda data: data[:20_000]])
def test_damaged_records_are_not_blamed_on_the_disk(index, folder, change):
    overwrite("records.sqlite", change)(folder)
    with pytest.raises(StoreError, match="backup"):
        index.query(OLD)
