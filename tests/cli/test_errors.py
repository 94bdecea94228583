"""Wrong usage gets one line that names the fix, and changes nothing."""

import shlex
import socket
from pathlib import Path

import pytest

from tests.articles import article, records
from tests.cli.streams import saved

MISTAKES = {
    "index": "Give either an INPUT",
    "index in.jsonl absent.jsonl": "no file or folder 'absent.jsonl'",
    "index in.jsonl --index 'a*'": "not an index name",
    "index in.jsonl --index new --workers 0": "--workers a whole number, 1 or more",
    "index in.jsonl --store a.txt": "a.txt is a file",
    "index in.jsonl --store a.txt/below": "a.txt is a file",
    "index in.jsonl --store localhost:9200": "http://localhost:9200",
    "index in.jsonl --store ''": "--store is empty",
    "index in.jsonl --encoding klingon": "klingon",
    "index in.jsonl --text-field body": "body",
    "index --from-index news": "Give --store that cluster's URL",
    "index --from-index news --filter '{'": "not a JSON query",
    "query": "Give an INPUT, --text or --id",
    "query a.txt --index other": "no index 'other'",
    "query --id absent": "no document 'absent'",
    "query --id \udcff": "no document",
    "query a.txt --title Tin": "--title belongs to --text",
    "query a.txt --top -1": "--top",
    "query a.txt --mode fast": "bm25, clusters, scan",
    "query a.txt --mode clusters": "trunglap cluster",
    "query a.txt --min-similarity 80": "from 0 to 1",
    "query a.txt --fail-on exact,same": "'same' is not a verdict",
    "query a.txt --measure manhattan": "not a measure",
    "query a.txt --weight number": "NAME=VALUE",
    "query a.txt --weight number=lots": "takes numbers",
    "query a.txt --weight number=nan": "number",
    "query a.txt --rule verb=large": "verb",
    "query a.txt --ignore absent.txt": "absent.txt",
    "query a.txt --report a.txt": "never overwritten",
    "query a.txt --report absent/page.html": "no folder absent",
    "query a.txt --report -": "name of a file",
    "query a.txt --api-key-file absent": "--api-key-file",
    "admit in.jsonl --index new --top -1": "--top",
    "compare a.txt in.jsonl": "holds several documents",
    "compare a.txt marks.txt": "empty",
    "analyze": "Give an INPUT or --text",
    "cluster --k 4": "from 1 to 3",
    "groups --keep first": "longest or earliest",
    "dedupe in.jsonl --dry-run --keep best": "longest, earliest, first",
    "dedupe in.jsonl": "Give -o",
    "dedupe in.jsonl -o in.jsonl": "never overwritten",
    "dedupe in.jsonl -o link.jsonl": "never overwritten",
    "dedupe . -o in.jsonl": "never overwritten",
    "dedupe in.jsonl -o out.jsonl --groups ./in.jsonl": "never overwritten",
    "dedupe in.jsonl -o a.txt --ignore a.txt": "never overwritten",
    "dedupe in.jsonl -o out.jsonl --groups out.jsonl": "the same file",
    "dedupe in.jsonl -o .": "is a folder",
    "dedupe in.jsonl -o out.xlsx": ".jsonl, .json, .csv or .tsv",
    "dedupe in.jsonl -o out.parquet": ".jsonl, .json, .csv or .tsv",
    "dedupe in.jsonl -o out.jsonl.lz4": ".jsonl, .json, .csv or .tsv",
    "dedupe in.jsonl -o out.jsonl --groups gone.xlsx": ".jsonl",
    "dedupe in.jsonl -o out.jsonl --against --index other": "no index 'other'",
    "export -o out.csv": ".jsonl",
    "export -o .trunglap/trunglap/records.sqlite": ".jsonl",
    "export -o in.jsonl --index other": "no index 'other'",
}


def files():
    inside_the_index = set(Path(".trunglap/trunglap").rglob("*"))
    return {path: path.is_file() and path.read_bytes() for path in set(Path().rglob("*")) - inside_the_index}


@pytest.mark.parametrize("command", MISTAKES, ids=ascii)
def test_a_mistake_gets_one_line_and_exit_2(run, command):
    run("index", saved("in.jsonl", records(3, 20)))
    saved("a.txt", article(1, 20))
    saved("marks.txt", "!!!")
    Path("link.jsonl").symlink_to("in.jsonl")
    before = files()
    result = run(*shlex.split(command), code=2)
    [line] = result.stderr.splitlines()
    assert line.startswith("Error: ")
    assert MISTAKES[command] in line
    assert result.stdout == ""
    assert files() == before
    assert "Documents  3\n" in run("status").stdout


def test_an_unreachable_server_gets_one_line_and_exit_4(run):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*unanswered.getsockname())
        result = run("status", "--store", f"http://ann:hush@{address}", "--retries", 0, code=4)
    [line] = result.stderr.splitlines()
    assert address in line
    assert "hush" not in line


def test_a_crash_is_never_taken_for_a_verdict(run, monkeypatch):
    monkeypatch.setattr("indexer.api.index.Index.status", lambda _: 1 / 0)
    assert "a fault in trunglap" in run("status", code=70).stderr
