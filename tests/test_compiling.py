"""A loop gives the same result as source and as machine code, and that is made once."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import indexer
from indexer import Document, compiling
from indexer.analysis.analyser import analyse
from indexer.analysis.hashing import shingles
from indexer.analysis.key_table import KeyTable
from indexer.compiling.machine_code import MachineCode
from indexer.deduplication.stages.signatures import sketches_of
from indexer.matching.alignment.prefilter import Prefilter, outline_of
from tests.articles import article, edited

ROOT = Path(__file__).parents[1]
ODD = [
    ". a",
    "",
    "?!",
    "CÁC HỌC SINH Ở TP.HCM\r\n\r\nông Lê A, 😀 6,5%…",
    "The cats were running with his dogs",
    "Озёра 漢字",
]
JOB = """
import sys
import numpy as np
from indexer.compiling import compiled

STEP = {step}

def stepped(total, item):
    return total + STEP * item

@compiled
def total(items: np.ndarray) -> int:
    found = 0
    for item in items[: len(items)]:
        found = stepped(found, item)
    return found

print(total(np.ones({size}, np.int64)), *(name for name in ("llvmlite", "numba") if name in sys.modules))
"""
FORK = """
import os, signal, threading, time, warnings

warnings.simplefilter("ignore", DeprecationWarning)  # of forking beside a thread
sys.stdout.flush()
threading.Thread(target=total, args=(np.ones(200_000, np.int64),)).start()
while "numba" not in sys.modules:
    time.sleep(0.001)
if not os.fork():
    signal.alarm(30)
    print(total(np.ones(7, np.int32)), flush=True)
    os._exit(0)
os.wait()
"""


def everything(folder):
    """What all the loops give, on ordinary and odd texts."""
    texts = [*ODD, (ROOT / "examples/reused.txt").read_text("utf-8")]
    parts = [one.body for one in analyse(list(map(Document, texts)), with_terms=True)]
    found = [
        [
            one.terms,
            *(column.tolist() for column in (*vars(one.syllables).values(), *vars(one.words).values())),
        ]
        for one in parts
    ]
    with indexer.Index(folder, workers=1) as index:
        index.add([ROOT / "examples/corpus.jsonl", {"id": "a", "text": article("a", 300)}])
        queries = [ROOT / "examples/queries.jsonl", edited(article("a", 300), 1)]
        found += [answer.to_dict() for answer in index.query_many(queries)]
    found.append(sketches_of([one.syllables for one in parts[3:]])["signature"].tolist())
    hashes = parts[-1].syllables.plain
    found.append(KeyTable.of(np.unique(hashes[:20])).holds(hashes).tolist())
    outline = outline_of(parts[-1].syllables)
    found += [places.tolist() for places in Prefilter(outline, 15).held_in(outline[40:])]
    found.append(Prefilter(b"", 5).screen([b"", outline[:1], outline]))
    return json.dumps(found)


class Bounded:
    """An array as machine code may use it: no index is negative."""

    def __init__(self, items):
        self.items = items

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        return iter(self.items)

    def __getitem__(self, at):
        if isinstance(at, slice):
            return Bounded(self.items[at])
        assert at >= 0
        return self.items[at]

    def __setitem__(self, at, value):
        assert isinstance(at, slice) or at >= 0
        self.items[at] = value


def bounded(argument):
    if isinstance(argument, tuple):
        return type(argument)(*map(bounded, argument))
    return Bounded(argument.data) if isinstance(argument, np.ndarray) else argument


def test_every_loop_gives_the_same_as_source_and_as_machine_code(monkeypatch, tmp_path):
    everything(tmp_path / "first")  # builds the model's tables
    ran, load = set(), MachineCode.load
    monkeypatch.setattr(MachineCode, "load", lambda code, _: ran.add(code))
    monkeypatch.setattr(compiling, "_is_worth_compiling", lambda _: False)
    monkeypatch.setattr(compiling, "_as_view", bounded)
    as_source = everything(tmp_path / "source")

    monkeypatch.setattr(MachineCode, "load", load)
    monkeypatch.setattr(compiling, "_is_worth_compiling", lambda _: True)
    assert everything(tmp_path / "compiled") == as_source
    sources = (path.read_text("utf-8") for path in (ROOT / "indexer").rglob("*.py"))
    assert len(ran) == sum(len(re.findall(r"^@compiled$", text, re.MULTILINE)) for text in sources)


@pytest.fixture
def job(tmp_path, monkeypatch):
    """Runs a loop in a new process. Gives its result, and which of the compiler's libraries it took."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def job(size, step=1, then="", warning=""):
        script = JOB.format(size=size, step=step) + then
        done = subprocess.run([sys.executable, "-c", script], capture_output=True)
        assert done.stderr.decode().count(warning) == 1 if warning else not done.stderr
        return done.stdout.decode().strip()

    return job


def test_only_a_long_job_compiles_and_later_ones_load_its_code(job, tmp_path):
    assert job(10) == "10"
    assert job(200_000) == "200000 llvmlite numba"
    assert job(10) == "10 llvmlite"
    assert job(10, step=2) == "20 llvmlite", "code for another constant is stale"

    [saved] = tmp_path.rglob("*.o")
    saved.write_bytes(saved.read_bytes()[:-100] + bytes(100))
    assert job(200_000) == "200000 llvmlite numba", "damaged code is made again"


def test_a_long_job_runs_without_a_cache(job, tmp_path):
    (tmp_path / "trunglap").write_text("a file where the folder should be")
    another = "total(np.ones(5, np.int32))"
    assert job(200_000, then=another, warning="Set XDG_CACHE_HOME") == "200000 llvmlite numba"


def test_switches_for_debugging_other_code_do_not_stop_a_job(job, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    monkeypatch.setenv("NUMBA_DEBUGINFO", "1")
    monkeypatch.setenv("NUMBA_OPT", "0")
    still_set = "print(sys.modules['numba'].config.DISABLE_JIT)"
    assert job(200_000, then=still_set).split() == ["200000", "llvmlite", "numba", "1"]


def test_the_callers_own_numba_code_still_counts_from_the_end(job):
    own = "print(sys.modules['numba'].njit(lambda items, at: items[at])(np.arange(5), -1))"
    assert job(200_000, then=own).split()[-1] == "4"


@pytest.mark.skipif(sys.platform == "win32", reason="It has no fork.")
def test_a_child_that_is_forked_during_compilation_can_run_loops(job):
    assert job(10, then=FORK).split() == ["10", "7"]


@pytest.mark.parametrize("length", [np.int64(12), 12.0, 11.5])
def test_the_shortest_passage_may_be_any_kind_of_number(length, tmp_path):
    with indexer.Index(tmp_path, workers=1) as index:
        index.add([{"id": "a", "text": article("a", 300)}])
        query = f"{article('b', 100)} {' '.join(article('a', 300).split()[50:70])}"
        answer = index.query(query, evidence=indexer.Evidence(min_passage=length))
        assert answer.copied > 0
        assert answer == index.query(query, evidence=indexer.Evidence(min_passage=12))


def test_an_array_with_gaps_is_never_read_as_one_without():
    items = np.arange(10, dtype=np.uint64)
    assert shingles(items[::2], 1).tolist() == [0, 2, 4, 6, 8]
    with pytest.raises(ValueError, match="side by side"):
        compiling.compiled(_first)(items[::2])


def _first(items) -> int:
    return items[0]
