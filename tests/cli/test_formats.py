"""What is printed: the JSON contract, CSV for spreadsheets, and tables."""

import math
import re
import unicodedata

import pytest
from rich.cells import cell_len

from tests.articles import article, as_records, edited, excerpt
from tests.cli.streams import csv_rows, json_rows, saved

STORY, JSONL = article("story"), ("--format", "jsonl")
MATCH_KEYS = {"id", "title", "verdict", "similarity", "distance", "score", "cluster"}
MATCH_KEYS |= {"coverage", "passages", "differences"}


def test_an_answer_keeps_the_json_contract(run_on_store):
    passage = unicodedata.normalize("NFD", excerpt(STORY, 30, 90))
    own = [word for word in article(1, 600).split() if word.lower().strip(".") not in STORY.lower()][:90]
    query = f"🙂 {unicodedata.normalize('NFD', ' '.join(own))} {passage}"
    run_on_store("index", saved("in.jsonl", [{"id": 12, "title": "Tin", "text": STORY, "page": 4}]))
    [answer] = json_rows(run_on_store("query", "--text", query, *JSONL).stdout)
    [match] = answer.pop("matches")
    assert answer == {
        "query": "text",
        "cluster": None,
        "copied": 0.4,
        "reworded": 0,
        "translated": 0,
        "discounted": 0,
        "discounts": [],
        "warnings": [],
        "same_file": None,
        "truncated": False,
        "id_in_index": False,
    }
    assert set(match) >= MATCH_KEYS
    assert (match["id"], match["title"], match["verdict"], match["cluster"]) == ("12", "Tin", "partial", None)
    assert (match["coverage"], match["metadata"]) == ({"query": 0.4, "match": 0.4}, {"page": 4})
    assert (
        match["score"] == match["similarity"] == pytest.approx(1 - match["distance"] / math.sqrt(2), abs=1e-3)
    )
    [spans] = match["passages"]
    assert query[slice(*spans["query"])].rstrip(".") == passage.rstrip(".")
    assert STORY[slice(*spans["match"])].rstrip(".") == excerpt(STORY, 30, 90).rstrip(".")


def test_the_other_commands_keep_the_json_contract(run):
    texts = saved("a.txt", STORY), saved("b.txt", edited(STORY))
    [match] = json_rows(run("compare", *texts, "--measure", "cosine", *JSONL).stdout)
    assert set(match) >= MATCH_KEYS
    assert set(match["measures"]) == {
        "fuzzy",
        "euclidean",
        "cosine",
        "jaccard",
        "pearson",
        "divergence",
        "rms",
    }
    assert match["score"] == match["measures"]["cosine"] != match["similarity"]

    [analysis] = json_rows(
        run("analyze", "--text", "Hà Nội tăng 6,5%", "--weight", "number=1", *JSONL).stdout
    )
    assert analysis["id"] == "text"
    assert analysis["words"][0] == {"text": "Hà Nội", "type": "proper", "weight": 0.75, "span": [0, 6]}
    assert (analysis["words"][-1]["type"], analysis["words"][-1]["weight"]) == ("number", 1)

    admitted = json_rows(run("admit", *texts, *JSONL).stdout)
    assert [answer["admitted"] for answer in admitted] == [True, False]
    run("index", saved("c.txt", STORY))
    copy = {"id": "c.txt", "verdict": "exact", "similarity": 1, "confidence": 1, "reason": "same_text"}
    assert json_rows(run("groups", *JSONL).stdout) == [{"keep": "a.txt", "duplicates": [copy]}]


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "＝1", "-A1"])
def test_no_cell_is_a_formula(run, title):
    run("index", saved("in.jsonl", [{"id": "=A1", "title": title, "text": STORY}]))
    [row] = csv_rows(run("query", "--text", STORY, "--format", "csv").stdout_bytes)
    assert (row["id"], row["title"].replace(" ", "")) == ("'=A1", f"'{title.strip()}")


def test_csv_has_a_row_for_each_match_and_for_a_query_with_none(run):
    title = 'Giá "vàng", bạc;=1'
    run("index", saved("in.jsonl", [{"id": id, "title": title, "text": STORY} for id in "ab"]))
    saved("new.jsonl", as_records(copy=STORY, new=article(1)))
    output = run("admit", "new.jsonl", "--top", 0, "--format", "csv").stdout_bytes
    assert [(row["query"], row["id"], row["title"], row["admitted"]) for row in csv_rows(output)] == [
        ("copy", "a", title, "False"),
        ("copy", "b", title, "False"),
        ("new", "", "", "True"),
    ]


def outputs_with(run, name, format):
    """What each command that shows a document prints, when its id, title and text hold `name`."""
    rows = [{"id": f"{name}{n}", "title": name, "text": f"{name} {STORY}"} for n in range(2)]
    one = saved("one.jsonl", rows[:1])
    commands = [
        ["index", saved("in.jsonl", rows)],
        *([command, one] for command in ("query", "admit", "analyze")),
        ["compare", one, saved("two.jsonl", rows[1:])],
        *([command] for command in ("groups", "cluster", "status")),
        ["dedupe", "in.jsonl", "--dry-run"],
        ["delete", name],
    ]
    return {command[0]: run(*command, "--format", format) for command in commands}


@pytest.mark.parametrize("format", ["table", "jsonl", "csv"])
def test_control_characters_never_reach_the_terminal(run, format):
    results = outputs_with(run, "tin\x1b[2J\x07\x9b31m\x08\u202e[bold]", format)
    for command, result in (results | {"export": run("export")}).items():
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", result.output), command
    assert "[bold]" in results["query"].stdout


def test_tables_fit_80_columns_and_cut_nothing(run):
    name = unicodedata.normalize("NFD", "Nghiên cứu ảnh hưởng của biến đổi khí hậu ") * 3 + "x" * 90 + " HẾT"
    results = outputs_with(run, name, "table")
    for command in ("query", "admit", "analyze", "compare", "groups", "cluster", "status"):
        assert max(map(cell_len, results[command].stdout.splitlines())) <= 80, command
    assert results["query"].stdout.count("HẾT") == 4
    assert "Nghiên cứu ảnh hưởng" in results["query"].stdout


def test_a_small_or_nearly_whole_share_is_not_rounded_to_none_or_all(run):
    long = article("long", 600)
    run("index", saved("in.jsonl", as_records(story=STORY, long=long)))
    assert ": 0.4% copied" in run("query", "--text", f"{article(1, 9000)} {excerpt(STORY, 0, 40)}").stdout
    assert ": 99% copied" in run("query", "--text", f"{long} Hết tin").stdout
