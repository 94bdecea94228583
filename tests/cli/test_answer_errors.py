"""`--answer-errors`: a caller on a pipe gets a line for each line that it sends."""

import json

import pytest

from tests.articles import article
from tests.cli.processes import ended, running

LINES = [
    "{cut off",
    json.dumps({"id": "ok", "text": article(0)}),
    '{"photo": 1}',
    '{"id": "dots", "text": "…"}',
]


def check(replies):
    assert [("error" in reply, "matches" in reply) for reply in replies] == [
        (line != LINES[1], line == LINES[1]) for line in LINES
    ]
    assert [reply["query"].rpartition(":")[2] for reply in replies] == ["1", "ok", "3", "dots"]


@pytest.mark.parametrize("command", ["query", "admit"])
def test_each_line_of_a_pipe_is_answered_before_the_next_is_sent(embedded, tmp_path, command):
    embedded.add([article(1)])
    options = ("--store", "embedded", "--format", "jsonl", "--answer-errors")
    with running(tmp_path, command, "-", *options) as process:
        replies = []
        for line in LINES:
            print(line, file=process.stdin, flush=True)
            replies.append(json.loads(process.stdout.readline()))
        check(replies)
        assert len(ended(process, 3)) == 3


def test_a_files_errors_stand_in_their_places(run, tmp_path):
    (tmp_path / "lines.jsonl").write_text("\n".join(LINES), "utf-8")
    run("index", "lines.jsonl", code=3)
    printed = run("query", "lines.jsonl", "--format", "jsonl", "--answer-errors", code=3).stdout
    check(list(map(json.loads, printed.splitlines())))
    assert "--format jsonl" in run("query", "lines.jsonl", "--answer-errors", code=2).stderr
