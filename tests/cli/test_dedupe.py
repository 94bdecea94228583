"""What `dedupe` writes."""

import gzip
import json
import lzma
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
import zstandard

from tests.articles import article, as_records, edited, excerpt, records
from tests.cli.streams import csv_rows, json_rows, saved

A, B, C = (article(seed, 60) for seed in "abc")
LONG = article("long")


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
    assert Path("kept.jsonl").read_bytes() == f"{lines[0]}{lines[3]}{lines[4]}\n{last}".encode()
    assert json_rows(Path("gone.jsonl").read_text()) == [
        {
            "keep": "1.jsonl:1",
            "origin": "1.jsonl:1",
            "duplicates": [
                {"id": "1.jsonl:3", "verdict": "exact", "similarity": 1, "origin": "1.jsonl:3"}
                | {"confidence": 1, "reason": "same_text"}
            ],
        }
    ]
    assert "1.jsonl:2:" in result.stderr and "no word or number, which are all kept: 1" in result.stderr
    assert result.stdout.startswith("Read 6: kept 4, dropped 1 (1 exact, 0 near), rejected 1.\n")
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
        ("kept.jsonl.zst", lambda data: json_rows(zstandard.decompress(data, 10**6))),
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
        | {"origin": "in.jsonl:2", "keep_origin": "in.jsonl:1", "cause": "", "leaks": ""}
        | {"confidence": "1.0", "reason": "same_text", "differences": ""}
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


def test_the_summary_gives_the_leaks_of_each_test_set_and_the_guarded_cells(run):
    saved("in.jsonl", as_records(a=f"Câu 3: {A}", b=f"- {B}"))
    sets = "--test-set", saved("1.jsonl", as_records(q=A)), "--test-set", saved("2.jsonl", as_records(r=C))
    lines = run("dedupe", "in.jsonl", "-o", "kept.csv", *sets).stdout.splitlines()
    assert lines[1:4] == [
        "1.jsonl: 1 of 1 item leaked, into 1 record.",
        "      1 dropped for q",
        "2.jsonl: 0 of 1 item leaked, into 0 records.",
    ]
    assert "before 1 cell" in lines[4] and ".jsonl" in lines[4]


def test_a_dry_run_reports_and_leaves_the_output_alone(run):
    saved("in.jsonl", as_records(a=LONG, copy=LONG, edit=edited(LONG)))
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


def test_the_result_does_not_depend_on_order_or_hash_seed(run):
    rows = records(100, 120)
    rows += [{"id": f"e{n}", "text": edited(rows[n % 40]["text"], n)} for n in range(120)]
    rows += [{"id": f"s{n}", "text": rows[30 + n]["text"]} for n in range(20)]
    results = []
    for seed in ("1", "2"):
        random.Random(seed).shuffle(rows)
        arguments = [saved("in.jsonl", rows), "-o", "kept.jsonl", "--groups", "gone.jsonl"]
        command = [sys.executable, "-m", "indexer", "dedupe", *arguments]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True, capture_output=True)
        groups = json_rows(re.sub(r', "origin": "[^"]*"', "", Path("gone.jsonl").read_text()))
        gone = {one["id"] for group in groups for one in group["duplicates"]}
        assert json_rows(Path("kept.jsonl").read_bytes()) == [row for row in rows if row["id"] not in gone]
        assert len(gone) > 80
        results.append(groups)
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--keep earliest", "no document has one"),
        ("--keep earliest --date-field when", "in the field 'when'"),
        ("--date-field when", "--keep earliest"),
        ("--min-coverage 60", "--min-coverage is a share"),
        ("--cut-repeated 1", "2 or more"),
        ("--drop-on partial", "--against too"),
        ("--work-dir in.jsonl", "is a file"),
        ("--work-dir .", "holds other files"),
        ("-o in.jsonl/new/", "Cannot write in"),
        ("--report r.pdf", "is a web page"),
        ("--scheduler nowhere", "not a scheduler's address"),
        ("-o ./", "in.jsonl is also an input"),
        ("-o kept.parquet", "unless every input is a Parquet file"),
    ],
)
def test_wrong_usage_is_refused_and_nothing_is_written(run, arguments, message):
    saved("in.jsonl", as_records(a=A, copy=A))
    assert message in run("dedupe", "in.jsonl", "-o", "kept.jsonl", *arguments.split(), code=2).stderr
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


def test_a_name_with_a_slash_is_a_folder(run):
    run("dedupe", saved("in.jsonl", as_records(a=A, copy=A)), "-o", "new/", "--groups", "new/gone.csv")
    assert json_rows(Path("new/in.jsonl").read_bytes()) == as_records(a=A)
    assert len(csv_rows(Path("new/gone.csv").read_bytes())) == 1


def test_the_summary_counts_what_the_options_add(run):
    long = article("long", 300)
    texts = {name: f"{text}\nĐăng ký nhận tin" for name, text in {"a": A, "b": B}.items()}
    saved("in.jsonl", as_records(**texts, long=long, part=excerpt(long, 90, 180)))
    arguments = ("dedupe", "in.jsonl", "--dry-run", "--drop-contained", "--cut-repeated", 2)
    lines = run(*arguments).stdout.splitlines()
    assert lines[0] == "Read 4: kept 3, dropped 1 (0 exact, 0 near, 1 partial), rejected 0."
    assert lines[-2:] == ["Cut 2 repeated lines. The commonest:", "      2 held Đăng ký nhận tin"]
    [counts] = json_rows(run(*arguments, "--format", "jsonl").stdout)
    assert (counts["partial"], counts["cut_lines"]) == (1, 2)
