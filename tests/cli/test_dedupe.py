"""What `dedupe` writes."""

import gzip
import json
import lzma
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.articles import ENOUGH_FOR_WORKERS, article, as_records, edited, records
from tests.cli.streams import csv_rows, json_rows, saved

A, B, C = (article(seed, 60) for seed in "abc")


def test_kept_lines_are_untouched_and_every_record_is_accounted_for(run):
    lines = [
        f'\ufeff{{ "text" :"{A}", "price": 1.50e3 }}\r\n',
        "{broken\n",
        f'{{"text": "{A}"}}\n',
        '{"text": "…"}\n',
        json.dumps({"text": B}),
    ]
    last = f'{{"text": "{C}"}}\n'
    inputs = saved("1.jsonl", "".join(lines)), saved("2.jsonl", f"\ufeff{last}")
    result = run("dedupe", *inputs, "-o", "kept.jsonl", "--groups", "gone.jsonl", "--keep", "first", code=3)
    assert Path("kept.jsonl").read_bytes() == f"{lines[0]}{lines[4]}\n{last}".encode()
    assert json_rows(Path("gone.jsonl").read_text()) == [
        {"keep": "1.jsonl:1", "duplicates": [{"id": "1.jsonl:3", "verdict": "exact", "similarity": 1}]}
    ]
    assert [line.split()[1] for line in result.stderr.splitlines()] == ["1.jsonl:2:", "1.jsonl:4:"]
    assert result.stdout.startswith("Read 6: kept 3, dropped 1 (1 exact, 0 near), rejected 2.\n")
    assert sorted(path.name for path in Path().iterdir()) == [
        "1.jsonl",
        "2.jsonl",
        "gone.jsonl",
        "kept.jsonl",
    ]


@pytest.mark.parametrize(
    ("name", "parse"),
    [
        ("kept.json", json.loads),
        ("kept.jsonl.gz", lambda data: json_rows(gzip.decompress(data))),
        ("kept.JSON.xz", lambda data: json.loads(lzma.decompress(data))),
        ("kept.csv", csv_rows),
        ("kept.tsv.gz", lambda data: csv_rows(gzip.decompress(data), "\t")),
    ],
)
def test_the_outputs_name_sets_its_format(run, name, parse):
    text = f'{B}\n"hai",\tba; bốn'
    run("dedupe", saved("in.jsonl", as_records(a=A, copy=A, b=text)), "-o", name)
    assert parse(Path(name).read_bytes()) == as_records(a=A, b=text)
    assert run("dedupe", name, "--dry-run").stdout.startswith("Read 2: kept 2")


def test_groups_can_be_a_table_or_an_array(run):
    saved("in.jsonl", as_records(**{"=a": A, "b": A}))
    for name in ("gone.csv", "gone.json"):
        run("dedupe", "in.jsonl", "--dry-run", "--groups", name)
    assert csv_rows(Path("gone.csv").read_bytes()) == [
        {"keep": "'=a", "id": "b", "verdict": "exact", "similarity": "1.0"}
    ]
    assert [group["keep"] for group in json.loads(Path("gone.json").read_bytes())] == ["=a"]


def test_cells_go_back_as_they_came_and_other_text_becomes_no_formula(run):
    other = {"text": f"{B} \u202a#tin\u202c", "change": "-6,5", "note": "=1+1"}
    inputs = saved("in.csv", f"text,change\r\n{A},+5\r\n"), saved("in.jsonl", [other])
    run("dedupe", *inputs, "-o", "kept.csv")
    assert csv_rows(Path("kept.csv").read_bytes()) == [
        {"text": A, "change": "+5", "note": ""},
        other | {"note": "'=1+1"},
    ]


def test_a_dry_run_reports_and_leaves_the_output_alone(run):
    saved("in.jsonl", as_records(a=A, copy=A, edit=edited(A)))
    result = run("dedupe", "in.jsonl", "-o", saved("kept.jsonl", "old"), "--dry-run", "--format", "jsonl")
    [counts] = json_rows(result.stdout)
    assert (counts["read"], counts["kept"], counts["dropped"]) == (3, 1, 2)
    assert Path("kept.jsonl").read_text() == "old"


def test_as_a_filter_it_prints_only_the_records(run):
    lines = [f"{json.dumps(row)}\n" for row in as_records(a=A, copy=A)]
    result = run("dedupe", "-", "-o", "-", stdin="".join(lines))
    assert (result.stdout, result.stderr.split(":")[0]) == (lines[0], "Read 2")


def test_against_drops_what_the_index_holds(run_on_store):
    run_on_store("index", saved("held.txt", A))
    saved("in.jsonl", as_records(a=A, b=B))
    run_on_store("dedupe", "in.jsonl", "-o", "kept.jsonl", "--groups", "gone.jsonl", "--against")
    assert json_rows(Path("kept.jsonl").read_bytes()) == as_records(b=B)
    [group] = json_rows(Path("gone.jsonl").read_bytes())
    assert (group["keep"], group["in_index"]) == ("held.txt", True)


def test_the_result_does_not_depend_on_order_workers_or_hash_seed(run):
    rows = records(ENOUGH_FOR_WORKERS, 45)
    rows += [{"id": f"e{n}", "text": edited(rows[n % 40]["text"], n)} for n in range(120)]
    rows += [{"id": f"s{n}", "text": rows[30 + n]["text"]} for n in range(20)]
    results = []
    for workers in ("1", "2"):
        random.Random(workers).shuffle(rows)
        arguments = [
            saved("in.jsonl", rows),
            "-o",
            "kept.jsonl",
            "--groups",
            "gone.jsonl",
            "--workers",
            workers,
        ]
        command = [sys.executable, "-m", "indexer", "dedupe", *arguments]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": workers}, check=True, capture_output=True)
        groups = json_rows(Path("gone.jsonl").read_bytes())
        gone = {one["id"] for group in groups for one in group["duplicates"]}
        assert json_rows(Path("kept.jsonl").read_bytes()) == [row for row in rows if row["id"] not in gone]
        assert len(gone) > 100
        results.append(groups)
    assert results[0] == results[1]
