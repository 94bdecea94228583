"""The embedded store among other users, on older and newer libraries, and on a failing disk."""

import json
import os
import re
import sqlite3
import stat
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from indexer.errors import StoreError
from indexer.stores import open_store
from indexer.stores.embedded import search_files, search_index
from indexer.stores.location import Location
from tests.stores.entries import ANALYSER, OPERATIONS, entry, fill, find, numbered

# It has imported all that it needs before it becomes a user who may not be able to read the package.
GUEST = """
import json, os, sys
from indexer.stores import embedded, open_store
from indexer.stores.embedded import reader
from indexer.stores.location import Location
from tests.stores.entries import entry, fill, find

del reader._in_memory
entry("loads a codec")
os.setgroups([]), os.setuid(65534), os.umask(int(sys.argv[2]))
store = open_store(Location(sys.argv[1], "test"))
for line in sys.stdin:
    if line.strip():
        fill(store, [entry(line.strip())])
        store.close()
    print(json.dumps(sorted(find(store, "giá"))), flush=True)
"""


@pytest.fixture
def location():
    """Unlike `tmp_path`, it lies where another user can reach it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Location(folder, "test")


@pytest.fixture
def umask():
    before = os.umask(0o022)
    yield os.umask
    os.umask(before)


def add(location, *entries):
    with closing(open_store(location)) as store:
        store.create(ANALYSER)
        fill(store, entries)


@contextmanager
def guest(location, mask):
    """Another user of the owner's group, who can never make a search index in memory."""
    if os.getuid():
        pytest.skip("only root can act as a second user")
    command = [sys.executable, "-c", GUEST, location.store, str(mask)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[3], text=True, **pipes) as process:

        def found(after_adding=""):
            print(after_adding, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield found


def test_a_reader_who_may_not_write_sees_what_the_owner_adds(location, umask):
    add(location, entry("a"))
    with guest(location, 0o022) as found:
        assert found() == ["a"]
        add(location, entry("b"))
        assert found() == ["a", "b"]
        with closing(open_store(location)) as owner:
            owner.put([entry("c")])
            assert found() == ["a", "b", "c"]
        add(location, entry("a", "bão"))
        assert found() == ["b", "c"]


def test_two_users_take_turns_to_write_where_the_umask_allows(location, umask):
    umask(0o002)
    add(location, entry("a"))
    with guest(location, 0o002) as found:
        assert found("b") == ["a", "b"]
        add(location, entry("c"))
        assert found("d") == ["a", "b", "c", "d"]


@pytest.mark.parametrize("mask", [0o002, 0o022, 0o077])
def test_every_file_is_as_the_umask_allows(location, umask, mask):
    umask(mask)
    add(location, *numbered(3))
    files = [path for path in Path(location.store).rglob("*") if path.is_file()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o666 & ~mask}


def test_a_reader_who_cannot_mend_searches_in_memory(location, monkeypatch):
    add(location, entry("a"))
    Path(location.store, "test", "search", "meta.json").write_text("{")
    monkeypatch.setattr(os, "access", lambda *_: False)
    with closing(open_store(location)) as reader:
        assert find(reader, "giá") == ["a"]
    assert Path(location.store, "test", "search", "meta.json").read_text() == "{"


def test_status_tells_a_reader_what_they_may_not_read(location, monkeypatch):
    add(location, entry("a"))
    monkeypatch.setattr(os, "access", lambda *_: False)
    with closing(open_store(location)) as reader:
        [problem] = reader.info().problems
    assert "chmod" in problem


def test_a_forked_child_inherits_no_open_file(store, location):
    fill(store, [entry("a")])
    assert find(store, "giá") == ["a"]
    log = Path(location.store, "test", "records.sqlite-wal")
    assert log.exists()
    if not (child := os.fork()):
        os._exit(log.exists())
    assert os.waitpid(child, 0)[1] == 0
    assert find(store, "giá") == ["a"]


def test_a_reader_goes_on_beside_a_long_write_and_then_sees_it_all(store, location, monkeypatch):
    monkeypatch.setattr("indexer.stores.embedded.view._MOST_RECENT", 10)
    monkeypatch.delattr("indexer.stores.embedded.reader._in_memory")
    fill(store, [entry("a"), entry("b")])
    with store.writing(), monkeypatch.context() as patch:
        store.delete(["b"])
        store.put(numbered(50)[:20])  # the writes before it were waiting for a commit
        store.put(numbered(50))
        patch.setattr(store._writer, "try_to_mend", lambda anew: False)  # as from another process
        assert sorted(find(store, "giá", limit=100)) == sorted(["a", *(one.id for one in numbered(20))])
    assert len(find(store, "giá", limit=100)) == 51


def test_sqlite_is_used_as_its_older_versions_and_newer_pythons_allow(location, monkeypatch):
    statements, connect = [], sqlite3.connect

    def by_keyword_only(database, **options):
        connection = connect(database, **options)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", by_keyword_only)
    for operation in OPERATIONS.values():
        with closing(open_store(location)) as store:
            store.create(ANALYSER)
            fill(store, [entry("a")])
            operation(store)
    after_3_24 = re.compile(r"RETURNING|STRICT|MATERIALIZED|DROP COLUMN|->|\biif\(|unixepoch|NULLS|OVER")
    assert len(statements) > 100
    assert list(filter(after_3_24.search, statements)) == []


def zero_a_quarter(location, pattern, quarter):
    path = max(Path(location.store, "test", "search").glob(pattern), key=lambda one: one.stat().st_size)
    size = path.stat().st_size // 4
    with path.open("r+b") as file:
        file.seek(quarter * size)
        file.write(bytes(size))


def finds_each(store):
    return all(find(store, f"số{number}") == [f"d{number}"] for number in range(0, 2000, 7))


@pytest.mark.parametrize("pattern", ["*.fast", "*.idx", "*.term"])
def test_damage_inside_a_search_file_is_mended(location, pattern):
    add(location, *numbered(2000))
    zero_a_quarter(location, pattern, 1)
    with closing(open_store(location)) as store:
        assert finds_each(store)
        assert store.info().problems == ()


def test_status_finds_damage_in_a_file_too_large_to_check_on_opening(location, monkeypatch):
    monkeypatch.setattr(search_files, "_CHECKED_ON_OPENING", 0)
    add(location, *numbered(2000))
    zero_a_quarter(location, "*.idx", 1)
    with closing(open_store(location)) as store:
        [problem] = store.info().problems
        assert "has been rebuilt" in problem
        assert finds_each(store)


def test_a_hit_with_no_record_is_taken_for_damage(location, monkeypatch):
    add(location, *numbered(3))
    with closing(open_store(location)) as store:
        find(store, "giá")
        monkeypatch.setattr(store._reader._view.committed, "search", lambda _: [(1.0, 99)])
        assert find(store, "số1") == ["d1"]
        monkeypatch.setattr(search_index.SearchIndex, "search", lambda *_: [(1.0, 99)])
        with pytest.raises(StoreError, match="damaged"):
            find(store, "số1")


def test_a_damaged_text_is_never_returned(location):
    add(location, entry("a"))
    with closing(sqlite3.connect(Path(location.store, "test", "records.sqlite"))) as file, file:
        [(text,)] = file.execute("SELECT text FROM contents")
        file.execute("UPDATE contents SET text = ?", (text.replace(b"gi", b"di"),))
    with closing(open_store(location)) as store, pytest.raises(StoreError, match="backup"):
        store.get(["a"])
