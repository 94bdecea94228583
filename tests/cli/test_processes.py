"""Pipes, terminals, signals and full disks."""

import json
import os
import pty
import re
import select
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from indexer import Index
from tests.articles import article, as_records, records
from tests.cli.processes import PATIENCE, ended, running, send, wait_until
from tests.stores.command import write_rows

STORY = article("story")


def ask(process, row):
    send(process, [row])
    assert select.select([process.stdout], [], [], PATIENCE)[0], "no answer while the pipe is open"
    return json.loads(process.stdout.readline())


def test_admit_and_query_answer_each_line_as_it_arrives(location, tmp_path):
    options = ("-", "--format", "jsonl", "--store", location.store, "--index", location.index)
    with running(tmp_path, "admit", *options) as admit:
        assert ask(admit, {"id": "first", "text": STORY})["admitted"]
        admit.stdin.write("{broken\n")
        copy = ask(admit, {"id": "copy", "text": STORY})
        assert (copy["admitted"], copy["matches"][0]["id"]) == (False, "first")
        with running(tmp_path, "query", *options) as query:
            assert ask(query, {"text": STORY})["copied"] == 1
            assert ask(admit, {"id": "later", "text": article(1)})["admitted"]
            assert ask(query, {"text": article(1)})["matches"][0]["id"] == "later"
            assert ended(query, 0) == []
        [rejection] = ended(admit, 3)
    assert rejection.startswith("Rejected -:2: ")


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stopped_run_leaves_no_workers_and_can_be_finished(tmp_path, stop):
    rows = records(4000, 15)
    with running(tmp_path, "index", "-", "--workers", 2) as process:
        send(process, rows)
        with Index(tmp_path / ".trunglap", workers=1) as index:
            wait_until(lambda: index.status().documents)
            children = psutil.Process(process.pid).children(recursive=True)
            assert len(children) >= 2
            (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)  # Ctrl-C reaches them all
            process.wait(PATIENCE)
            wait_until(lambda: not any(map(is_alive, children)))
            if stop != signal.SIGKILL:
                [line] = ended(process, 130)
                assert "run the same command again" in line
            stored = index.status().documents
            assert index.query(rows[0]["text"]).is_duplicate
            done = index.add(rows)
            assert (done.unchanged, done.indexed) == (stored, 4000 - stored)


def test_a_terminal_shows_a_bar_with_a_rate_and_gets_its_cursor_back(tmp_path):
    ours, theirs = pty.openpty()
    shown, sent = bytearray(), []

    def read_screen():
        with suppress(OSError):
            while select.select([ours], [], [], 0)[0] and (chunk := os.read(ours, 65536)):
                shown.extend(chunk)
        return shown.decode(errors="replace")

    def feed_until_the_bar_shows():
        sent.extend(rows := records(1000, 5, prefix=f"{len(sent)}-"))
        send(process, rows)
        return re.search(r"Indexing .* documents, [\d,]+/s", read_screen())

    arguments = ("index", "-", "--workers", 1)
    with running(tmp_path, *arguments, stderr=theirs, environment={"TERM": "xterm"}) as process:
        os.close(theirs)
        wait_until(feed_until_the_bar_shows)
        process.stdin.close()
        wait_until(lambda: read_screen() and process.poll() is not None)
        assert process.stdout.read() == f"Indexed {len(sent):,} documents.\n"
    screen = read_screen()
    os.close(ours)
    assert screen.rindex("\x1b[?25h") > screen.rindex("\x1b[?25l")


@pytest.mark.parametrize("format", ["table", "jsonl"])
def test_a_closed_pipe_ends_the_command_quietly(tmp_path, format):
    with running(tmp_path, "analyze", "--text", STORY, "--format", format) as process:
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_results_that_cannot_be_written_are_an_error(tmp_path):
    with (
        Path("/dev/full").open("w") as full,
        running(tmp_path, "analyze", "--text", STORY, stdout=full) as process,
    ):
        [line] = ended(process, 2)
    assert "No space left" in line


@pytest.mark.parametrize(
    "command", ["export -o out", "query in.jsonl --report out", "dedupe in.jsonl -o out --groups gone"]
)
def test_a_full_disk_leaves_the_old_file_and_no_part_of_the_new(tmp_path, command):
    with Index(tmp_path / ".trunglap") as index:
        index.add(write_rows(tmp_path / "in.jsonl", records(100)))
    (tmp_path / "out").write_text("old")
    with running(tmp_path, *command.split(), file_bytes=40_000) as process:
        [line] = ended(process, 2)
    assert "File too large" in line
    assert (tmp_path / "out").read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {".trunglap", "in.jsonl", "out"}


def test_help_imports_nothing_slow(tmp_path):
    with running(tmp_path, "--help", environment={"PYTHONPROFILEIMPORTTIME": "1"}) as process:
        imported = {line.split("|")[-1].strip() for line in ended(process, 0)}
    assert "typer" in imported
    assert not imported & {"numpy", "rich", "elasticsearch", "tantivy", "underthesea", "jinja2", "lxml"}


def test_a_redirected_input_is_not_overwritten(tmp_path):
    with (
        write_rows(tmp_path / "in.jsonl", records(2)).open() as input,
        running(tmp_path, "dedupe", "-", "-o", "in.jsonl", stdin=input) as process,
    ):
        assert "never overwritten" in ended(process, 2)[0]


@pytest.mark.parametrize(("command", "shown"), [("dedupe --dry-run", "bài"), ("admit --format jsonl", "bài")])
def test_a_narrow_locale_spoils_no_json_and_stops_nothing(tmp_path, command, shown):
    write_rows(tmp_path / "in.jsonl", as_records(bài=STORY, copy=STORY))
    with running(
        tmp_path, *command.split(), "in.jsonl", environment={"PYTHONIOENCODING": "ascii"}
    ) as process:
        assert shown in process.stdout.read()
        assert ended(process, 0) == []
