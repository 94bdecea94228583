"""One result in one process, on a pool and on Dask, whatever is killed on the way."""

import operator
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import distributed
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import indexer
from indexer import InputError, Observer, TrunglapError
from indexer.deduplication.stages import write
from indexer.deduplication.work.folder import Place, work_folder
from indexer.deduplication.work.runner import runner_for
from tests.articles import article, as_records
from tests.deduplication.corpora import clean, mixed_rows, write_shards
from tests.deduplication.dask_cluster import loopback_cluster
from tests.stores.command import write_rows

_KILLED_AT = """
import os, sys
from pathlib import Path
from indexer.deduplication import options
from tests.deduplication.corpora import TINY, clean

def replace(draft, path, replace=Path.replace):
    if sys.argv[2] in str(path):
        os.kill(os.getpid(), 9)
    return replace(draft, path)

options.SIZES, Path.replace = TINY, replace
clean(Path(sys.argv[1]), "resumed", work_dir=Path(sys.argv[1], "work"))
"""
_KILLED_WITH_A_FOLDER = """
import os
from indexer.deduplication.work.folder import work_folder

with work_folder(None):
    os.kill(os.getpid(), 9)
"""


@pytest.fixture
def folder(tmp_path):
    write_shards(tmp_path / "in", mixed_rows())
    return tmp_path


@pytest.fixture
def saved(monkeypatch):
    """The stages of the tasks that this process runs."""
    stages, save = [], Place.save

    def noted(place, value):
        if place.path.name.isdigit() or place.path.suffix.startswith((".sketched", ".items")):
            stages.append(place.path.parent.name.split("-")[0])
        save(place, value)

    monkeypatch.setattr(Place, "save", noted)
    return stages


def test_the_size_of_tasks_and_a_pool_change_no_byte(folder, request, saved):
    expected = clean(folder, "whole")
    assert expected["gone.jsonl"].count(b'"id"') > 30 and b'"leaks": ["item"]' in expected["gone.jsonl"]
    request.getfixturevalue("tiny")
    assert clean(folder, "pieces") == expected
    saved.clear()
    assert clean(folder, "pool", workers=2) == expected
    assert "verify" not in saved


def test_a_workers_warnings_and_rejections_reach_the_caller_of_a_rerun_too(folder, tiny, caplog):
    (folder / "in" / "empty.jsonl").touch()
    write_rows(folder / "in" / "broken.jsonl", as_records(none={}, some=article("some")))
    for workers in (2, 1):
        caplog.clear()
        done = indexer.dedupe(folder / "in", workers=workers, work_dir=folder / "work")
        assert caplog.text.count("empty.jsonl holds no documents") == 1
        assert [one.origin for one in done.rejected] == [f"{folder}/in/broken.jsonl:1"]


@pytest.mark.parametrize(
    ("file", "done"), [("verify-1/2", {"read", "members"}), ("2.jsonl", {"read", "verify"})]
)
def test_a_run_that_was_killed_goes_on_from_where_it_was(folder, tiny, saved, file, done):
    expected = clean(folder, "whole")
    assert done < set(saved)
    killed = subprocess.run([sys.executable, "-c", _KILLED_AT, folder, file], cwd=Path(__file__).parents[2])
    assert killed.returncode == -signal.SIGKILL
    saved.clear()
    assert clean(folder, "resumed", work_dir=folder / "work") == expected
    assert done.isdisjoint(saved)
    assert saved.count("write") == (2 if file == "2.jsonl" else 4)


def test_a_rerun_notices_what_has_changed(tmp_path, tiny, saved, embedded):
    a, b, c = (article(name, 60) for name in "abc")
    paths = [
        write_rows(tmp_path / f"{n}.jsonl", as_records(**{f"x{n}": text}))
        for n, text in enumerate((a, b, f"{b} Theo TTXVN"))
    ]

    def kept(**options):
        saved.clear()
        indexer.dedupe(paths, f"{tmp_path}/out/", work_dir=tmp_path / "work", workers=1, **options)
        return [document.id for document in indexer.read(tmp_path / "out")]

    assert kept() == kept() == ["x0", "x2"]
    assert saved == []
    (tmp_path / "out" / "0.jsonl").unlink()
    assert (kept(), saved) == (["x0", "x2"], ["write"])
    assert kept(keep="first") == ["x0", "x1"]
    before = paths[1].stat()
    paths[1].write_bytes(paths[0].read_bytes().replace(b"x0", b"x1").ljust(before.st_size))
    os.utime(paths[1], ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (kept(keep="first"), saved.count("read")) == (["x0", "x2"], 1)
    assert kept(keep="first", evidence=indexer.Evidence(min_passage=9)) and "members" in saved
    for text, expected in ((c, ["x0", "x2"]), (a, ["x2"])):
        embedded.add(as_records(item=text))
        assert kept(keep="first", against=embedded) == expected
    assert len(list((tmp_path / "work").glob("*-*/"))) == 5


def test_a_rerun_notices_another_test_set(tmp_path):
    rows = as_records(a=article("a", 60), b=article("b", 60))
    path = write_rows(tmp_path / "in.jsonl", rows)
    for items, mask in (([], [True, True]), (rows[:1], [False, True]), (rows[1:], [True, False])) * 2:
        assert (
            indexer.dedupe(path, test_set=items or None, work_dir=tmp_path / "work", workers=1).mask == mask
        )


@pytest.mark.skipif(sys.platform != "linux", reason="looks into /proc")
def test_no_file_is_renamed_while_it_is_open_or_mapped_as_windows_would_refuse(folder, monkeypatch):
    replace, renamed = Path.replace, []

    def checked(draft, path):
        opened = [os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()]
        held = Path("/proc/self/maps").read_text().split() + opened
        assert str(draft) not in held and str(path) not in held
        renamed.append(Path(path).name)
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", checked)
    clean(folder, "out")
    assert {"fates", "kept", "ledger", "0.jsonl"} <= set(renamed)


def test_a_shard_that_could_not_be_read_is_tried_again(folder, monkeypatch):
    pq.write_table(pa.table({"text": [article("parquet")]}), folder / "in" / "late.parquet")
    with monkeypatch.context() as without_the_extra:
        without_the_extra.setitem(sys.modules, "pyarrow.parquet", None)
        without_the_extra.delitem(sys.modules, "indexer.readers.records.parquet", raising=False)
        before = indexer.dedupe(folder / "in", work_dir=folder / "work", workers=1)
    after = indexer.dedupe(folder / "in", work_dir=folder / "work", workers=1)
    assert (len(before.rejected), after.rejected, after.kept) == (1, [], before.kept + 1)


def test_two_runs_do_not_share_a_work_folder(folder):
    with work_folder(folder / "work"), pytest.raises(InputError, match="Another run"):
        clean(folder, "out", work_dir=folder / "work")


def test_the_temporary_folder_of_a_killed_run_is_deleted_by_the_next(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with work_folder(tmp_path / "trunglap-mine") as mine:
        pass
    with work_folder(None) as running:
        subprocess.run([sys.executable, "-c", _KILLED_WITH_A_FOLDER])
        assert len(list(tmp_path.iterdir())) == 3
        with work_folder(None) as new:
            assert set(tmp_path.iterdir()) == {mine.path, running.path, new.path}
    assert list(tmp_path.iterdir()) == [mine.path]


def test_an_input_that_changes_during_the_run_is_not_written_from(folder):
    class Meddler(Observer):
        def begin(self, stage, total=None):
            if stage == "Pairing":
                write_rows(folder / "in" / "0.jsonl", [])

    with pytest.raises(InputError, match="changed during the run"):
        clean(folder, "out", observer=Meddler())


class Killer(Observer):
    """Kills a process at the first result, when more tasks are under way."""

    def __init__(self, process):
        super().__init__()
        self._process = process

    def advance(self, documents):
        self._process.kill()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """One serves all these tests, as it is slow to start. The last test ends it."""
    with loopback_cluster(tmp_path_factory.mktemp("dask"), threads=2) as cluster:
        yield cluster


def test_a_worker_of_another_version_is_refused_at_the_start_and_later(folder, cluster):
    address, _ = cluster

    def change_version(step):
        sys.modules[Place.__module__]._LAYOUT += step

    with distributed.Client(address, set_as_default=False) as client, work_folder(None) as work:
        one = list(client.nthreads())[:1]
        with runner_for(None, address, work) as runner:
            client.run(change_version, 1)
            with pytest.raises(InputError, match="this version of trunglap"):
                list(runner.each(operator.eq, work, [0]))
        client.run(change_version, -1, workers=one)
        with pytest.raises(InputError, match="this version of trunglap"):
            clean(folder, "out", scheduler=address)
        client.run(change_version, -1, workers=list(client.nthreads().keys() - set(one)))


def test_a_worker_that_cannot_import_a_task_is_refused_and_lives(cluster, monkeypatch):
    def task(place, item): ...

    task.__module__, task.__qualname__ = "indexer.newer", "task"
    monkeypatch.setitem(sys.modules, "indexer.newer", SimpleNamespace(task=task))
    with (
        pytest.raises(InputError, match="this version of trunglap"),
        work_folder(None) as work,
        runner_for(None, cluster[0], work) as runner,
    ):
        list(runner.each(task, work, [0]))


def test_a_worker_that_lacks_the_work_folder_is_refused_at_the_start_and_later(
    tmp_path, cluster, monkeypatch
):
    address, _ = cluster
    monkeypatch.chdir(tmp_path)  # the workers' current folder is another
    with pytest.raises(InputError, match=r"worker tcp:.* cannot write in work"):
        runner_for(None, address, Place(Path("work"), durable=False)).__enter__()
    with work_folder(None) as work, runner_for(None, address, work) as runner:
        next(work.path.glob("probe.*")).unlink()
        with pytest.raises(InputError, match="joined the run cannot write"):
            list(runner.each(operator.eq, work, [0]))


@pytest.mark.skipif(sys.platform != "linux", reason="needs a path that differs by process")
def test_an_input_that_the_workers_lack_is_refused(folder, tiny, cluster, monkeypatch):
    monkeypatch.chdir(folder)
    with pytest.raises(InputError, match="every worker has this very file"):
        indexer.dedupe("/proc/self/cwd/in", "kept.jsonl", scheduler=cluster[0])


def test_an_output_that_went_to_a_workers_own_disk_is_an_error(folder, monkeypatch):
    write_unit = write._write_unit

    def elsewhere(*arguments):
        written = write_unit(*arguments)
        written[0][0].unlink()
        return written

    monkeypatch.setattr(write, "_write_unit", elsewhere)
    with pytest.raises(InputError, match=r"0\.jsonl was written, but is not here"):
        indexer.dedupe(folder / "in", f"{folder}/out/", workers=1)


def test_dask_gives_the_same_bytes_though_a_worker_is_killed(folder, tiny, saved, cluster):
    address, (worker, _, scheduler) = cluster
    expected = clean(folder, "local")
    saved.clear()
    assert (
        clean(folder, "dask", scheduler=address, work_dir=folder / "work", observer=Killer(worker))
        == expected
    )
    assert (saved, worker.wait(10)) == ([], -signal.SIGKILL)
    with pytest.raises(TrunglapError, match=r"scheduler at .* is gone"):
        clean(folder, "lost", scheduler=address, observer=Killer(scheduler))
