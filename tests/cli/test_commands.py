"""Each command's main job, and its options."""

import json
from pathlib import Path

import pytest

from indexer.cli.app import app
from tests.articles import article, as_records, edited, excerpt, records
from tests.cli.streams import json_rows, saved

STORY, JSONL = article("story"), ("--format", "jsonl")


def copies(result):
    return [
        (row["query"], {one["id"]: one["verdict"] for one in row["matches"] if one["verdict"] != "related"})
        for row in json_rows(result.stdout)
    ]


def test_the_life_of_an_index(run_on_store):
    run = run_on_store
    saved("in.jsonl", [*records(6), *as_records(story=STORY, twin=STORY)])
    assert run("index", "in.jsonl").stdout == "Indexed 8 documents.\n"
    assert run("index", "in.jsonl").stdout == "Indexed 0 documents, 8 unchanged.\n"
    assert "story\n  exact 1.00  twin\n" in run("groups").stdout
    assert "Homogeneity index F" in run("cluster", "--k", 2).stdout
    deleted = run("delete", "twin", "absent")
    assert (deleted.stdout, "'absent'" in deleted.stderr) == ("Deleted 1 document.\n", True)
    assert run("reindex").stdout == "Reindexed 7 documents.\n"
    [status] = json_rows(run("status", *JSONL).stdout)
    assert status["documents"] == sum(cluster["size"] for cluster in status["clusters"]) == 7
    for answer in ("", "n\n"):
        assert "and its 7 documents?" in run("drop", stdin=answer, code=2).stderr
    run("drop", stdin="y\n")
    assert "There is no index" in run("drop", "--yes", code=2).stderr


def test_broken_records_are_named_and_the_rest_is_indexed(run_on_store):
    saved("in.jsonl", f'{json.dumps({"text": STORY})}\n{{"text": \n{{"text": "!!!"}}\n{{"text": "Mưa to"}}\n')
    result = run_on_store("index", "in.jsonl", *JSONL, code=3)
    assert json_rows(result.stdout) == [{"indexed": 2, "replaced": 0, "unchanged": 0, "rejected": 2}]
    assert [line.split(": ")[0] for line in result.stderr.splitlines()] == [
        "Rejected in.jsonl:2",
        "Rejected in.jsonl:3",
    ]
    asked = run_on_store("query", "in.jsonl", *JSONL, code=3)
    assert [(name, list(found.values())) for name, found in copies(asked)] == [
        ("in.jsonl:1", ["exact"]),
        ("in.jsonl:3", []),
        ("in.jsonl:4", ["exact"]),
    ]


def test_queries_come_from_files_folders_stdin_text_and_ids(run_on_store):
    run = run_on_store
    Path("texts").mkdir()
    run("index", saved("texts/bài.txt", STORY), saved("in.jsonl", as_records(edit=edited(STORY))))
    both = {"texts/bài.txt": "exact", "edit": "near"}
    assert copies(run("query", "--text", STORY, *JSONL)) == [("text", both)]
    assert copies(run("query", "-", *JSONL, stdin=json.dumps({"id": "q", "text": STORY}))) == [("q", both)]
    for itself in (["./texts/../texts/bài.txt"], ["texts"], ["--id", "texts/bài.txt"]):
        assert copies(run("query", *itself, *JSONL)) == [("texts/bài.txt", {"edit": "near"})]
    assert copies(run("query", "texts", "--include-self", *JSONL)) == [("texts/bài.txt", both)]


def test_an_export_moves_an_index_to_another_store(run_on_store):
    run, rows = run_on_store, [row | {"title": "Tin", "tags": [1, None]} for row in records(3)]
    run("index", saved("in.jsonl", rows), saved("page.md", f"# Đề tài\n\n## Mở đầu\n\n{STORY}\n"))
    exported = run("export").stdout
    assert all(row in json_rows(exported) for row in rows)
    assert run("index", "-", "--store", "moved", stdin=exported).stdout == "Indexed 4 documents.\n"
    run("export", "--store", "moved", "-o", "back.jsonl.xz")
    assert run("index", "back.jsonl.xz").stdout == "Indexed 0 documents, 4 unchanged.\n"


def test_options_reach_the_search(run):
    footer = article("footer", 60)
    footed = [row | {"text": f"{row['text']} {footer}"} for row in records(12)]
    run("index", saved("in.jsonl", [*footed, *as_records(story=STORY)]))

    def verdicts(*options):
        result = run("query", "--text", f"{article(1)} {excerpt(STORY, 0, 45)} {footer}", *JSONL, *options)
        return [match["verdict"] for match in json_rows(result.stdout)[0]["matches"]]

    assert verdicts("--top", 2) == ["partial", "related"]
    assert verdicts("--show-boilerplate") == ["partial"] * 13
    assert verdicts("--ignore", saved("free.txt", STORY), "--top", 0) == []
    assert verdicts("--min-similarity", 0.9) == []


@pytest.mark.parametrize("command", ["query", "admit"])
def test_the_report_names_an_input_that_could_not_be_read(run, command):
    run("index", saved("story.txt", STORY))
    run(command, saved("cut.pdf", "%PDF-1.4 cut"), saved("own.txt", article(1)), "--report", "r.html", code=3)
    assert "cut.pdf" in Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("fail_on", "code"), [("exact", 0), ("exact,near", 1), ("partial, near", 1)])
def test_fail_on_sets_the_exit_code_after_everything_is_written(run, fail_on, code):
    run("index", saved("story.txt", STORY))
    saved("in.jsonl", as_records(edit=edited(STORY), other=article(1)))
    for command in ("query", "admit"):
        result = run(
            command, "in.jsonl", "--fail-on", fail_on, "--report", f"{command}.html", *JSONL, code=code
        )
        assert copies(result) == [("edit", {"story.txt": "near"}), ("other", {})]
        page = Path(f"{command}.html").read_text(encoding="utf-8")
        assert "story.txt" in page
        assert page.rstrip().endswith("</html>")
    run("compare", saved("edit.txt", edited(STORY)), "story.txt", "--fail-on", fail_on, code=code)


@pytest.mark.parametrize("command", [one.callback.__name__ for one in app.registered_commands])
def test_help_fits_80_columns(run, command):
    lines = run(command, "--help").stdout.splitlines()
    assert lines[0].startswith("Usage:")
    assert "......" not in lines[0].replace("]", "")
    assert max(map(len, lines)) <= 80
