"""The filters and `--max-copies` as flags, and what the table and the CSV say of an answer."""

import csv
import json
from pathlib import Path

import pytest

from indexer.report.labels import Labels
from tests.articles import article, edited

STORY, FOOTER = article("story"), article("footer", 45)
HIDDEN = "Vi\u200bệt Nam " * 5


def saved(name, *rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return name


@pytest.fixture
def indexed(run):
    copies = [
        {"id": site, "text": edited(STORY, site), "site": site, "seen": f"202{n}"}
        for n, site in enumerate("abc")
    ]
    footed = [{"id": f"f{n}", "text": f"{article(n)} {FOOTER}"} for n in range(9)]
    run("index", saved("stored.jsonl", *copies, *footed))


@pytest.mark.usefixtures("indexed")
def test_the_filters_are_flags_of_query_and_admit(run):
    query = saved("query.jsonl", {"text": STORY, "site": "b"})
    for flags, kept in {
        "--where site=a --where site=c": "ac",
        "--where-not site=a --different site": "c",
        "--since 2021 --until 2021 --date-field seen": "b",
    }.items():
        for command in ("query", "admit"):
            answer = json.loads(run(command, query, "--top", 0, "--format", "jsonl", *flags.split()).stdout)
            assert "".join(sorted(match["id"] for match in answer["matches"])) == kept
    assert "more copies" in run("query", query, "--max-copies", 1).stdout
    assert "FIELD=VALUE" in run("query", query, "--where", "site", code=2).stderr


@pytest.mark.usefixtures("indexed")
def test_the_table_and_the_csv_say_what_was_not_counted(run):
    query = saved("query.jsonl", {"text": f"{STORY} {HIDDEN} {article('own', 200)} {FOOTER}"})
    table = " ".join(run("query", query).stdout.split())
    assert f"11% was not counted: “{FOOTER[:20]}" in table
    assert "documents hold (--show-boilerplate counts it)" in table
    assert "Warning: invisible" in table
    assert Labels("en")("reason_contained") in table
    for command, last in (("query", ["differences", "discounted"]), ("admit", ["admitted", "discounted"])):
        header, first, *_ = csv.reader(run(command, query, "--format", "csv").stdout.splitlines())
        assert (header[-2:], float(first[-1])) == (last, pytest.approx(0.11, abs=0.01))
