"""The manual's examples run and print what it shows, and it leaves nothing public out."""

import dataclasses
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

import pytest
from typer.main import get_command

import indexer
from indexer.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", "CONTRIBUTING.md", *(f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")))]
WITH_EXAMPLES = (
    "README.md",
    "docs/commands.md",
    "docs/api.md",
    "docs/dedupe.md",
    "docs/review.md",
    "docs/review-vi.md",
)
SERVER, CLUSTER_INDEX = "http://localhost:9200", '"news"'
COMMANDS = get_command(app).commands

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
_RUNS_TRUNGLAP = re.compile(r"(^|\| )trunglap ")


class Example(NamedTuple):
    language: str
    code: str
    shown: str | None


def text_of(*pages):
    return "\n".join((ROOT / page).read_text(encoding="utf-8") for page in pages)


def examples_in(page):
    """Of a shell block, the lines that run trunglap. A Python block's output is the text block after it."""
    for language, code, shown in _BLOCK.findall(text_of(page)):
        if language == "python":
            yield Example("python", code, shown)
        elif language == "console":
            for run in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
                yield Example("sh", *run.split("\n", 1))
        elif language == "sh":
            lines = code.replace(".venv/bin/", "").splitlines()
            yield from (Example("sh", line, None) for line in lines if _RUNS_TRUNGLAP.search(line))


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Runs a line in a folder that has the examples, as a checkout does. Returns what it printed."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "80")
    for name in list(os.environ):
        if name.startswith("TRUNGLAP_") or name == "FORCE_COLOR":
            monkeypatch.delenv(name)

    def shell(line):
        done = subprocess.run(
            line, shell=True, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
        )
        assert (done.returncode, done.stderr) == (0, ""), line
        return done.stdout

    return shell


@pytest.fixture
def follow(shell, capsys):
    def follow(examples):
        assert examples
        names = {}
        for language, code, shown in examples:
            if language == "python":
                exec(code, names)
            printed = capsys.readouterr().out if language == "python" else shell(code)
            assert shown is None or comparable(printed) == comparable(shown), code

    return follow


def comparable(output):
    if output.startswith("{"):
        return json.loads(output)
    return [line.rstrip() for line in output.rstrip().splitlines()]


@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_the_examples_print_what_is_shown(follow, page):
    follow([example for example in examples_in(page) if SERVER not in example.code])


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_examples_for_a_cluster_run_on_one(cluster_location, follow, monkeypatch, page):
    def redirected(code):
        return code.replace(SERVER, cluster_location.store).replace(
            CLUSTER_INDEX, repr(cluster_location.index)
        )

    monkeypatch.setenv("TRUNGLAP_INDEX", cluster_location.index)
    follow([one._replace(code=redirected(one.code)) for one in examples_in(page) if SERVER in one.code])


def test_the_readmes_make_targets_exist():
    named = set(re.findall(r"^make (\w+)", text_of("README.md"), re.MULTILINE))
    assert {"demo", "test"} <= named <= set(re.findall(r"^(\w+):", text_of("Makefile"), re.MULTILINE))


def quoted_in(text):
    """The words and flags that a page sets as code, outside its examples."""
    spans = re.findall(r"`([^`\n]+)`", _BLOCK.sub("", text))
    return set(re.findall(r"[\w-]+", " ".join(spans)))


def flags():
    parameters = [one for command in (get_command(app), *COMMANDS.values()) for one in command.params]
    return {flag for one in parameters for flag in (*one.opts, *one.secondary_opts) if flag.startswith("-")}


def test_every_command_is_documented():
    assert set(COMMANDS) - set(re.findall(r"\btrunglap (\w+)", text_of(*PAGES))) == set()


def test_every_option_is_documented():
    assert flags() - quoted_in(text_of(*PAGES)) == set()


def test_no_option_is_documented_that_does_not_exist():
    named = {word for word in quoted_in(text_of(*WITH_EXAMPLES)) if word.startswith("--")}
    assert named - flags() == {"--help"}


def keys_in(value):
    if isinstance(value, list):
        return set().union(*map(keys_in, value))
    if isinstance(value, dict):
        return set(value) | keys_in([inner for key, inner in value.items() if key != "metadata"])
    return set()


def test_every_json_key_is_documented(shell):
    commands = (
        *("index examples/corpus.jsonl", "cluster", "status", "groups", "reindex", "delete xe-sach"),
        "admit examples/queries.jsonl",
        "compare examples/reused.txt examples/original.txt",
        "analyze examples/reused.txt",
        "dedupe examples/corpus.jsonl --dry-run --against --groups groups.jsonl",
    )
    printed = "".join(shell(f"trunglap {command} --format jsonl") for command in commands)
    lines = (printed + Path("groups.jsonl").read_text(encoding="utf-8")).splitlines()
    assert keys_in(list(map(json.loads, lines))) - quoted_in(text_of(*PAGES)) == set()


def public_calls():
    functions = {name: getattr(indexer, name) for name in indexer.__all__ if name.islower()}
    methods = {name: method for name, method in vars(indexer.Index).items() if not name.startswith("_")}
    return functions | methods | {"Index": indexer.Index}


@pytest.mark.parametrize("name", public_calls())
def test_every_call_is_documented_with_its_parameters(name):
    written = re.findall(rf"`{name}\((.*?)\)`", text_of(*PAGES), re.DOTALL)
    parameters = [one for one in inspect.signature(public_calls()[name]).parameters if one != "self"]
    assert parameters in [re.findall(r"(?:^|,\s)(\w+)", one) for one in written]


@pytest.mark.parametrize("name", [name for name in indexer.__all__ if not name.islower()])
def test_every_class_is_documented_with_its_fields(name):
    page, kind = text_of(*PAGES), getattr(indexer, name)
    assert name in quoted_in(page)
    if dataclasses.is_dataclass(kind):
        [row] = re.findall(rf"^\| \[?`{name}`.*", page, re.MULTILINE)
        assert {field.name for field in dataclasses.fields(kind)} - quoted_in(row) == set()


def test_every_folder_has_its_row_and_every_page_is_listed():
    folders = {path.parent.name for path in ROOT.glob("indexer/*/__init__.py")}
    assert folders == set(re.findall(r"^\| `(\w+)` \|", text_of("docs/architecture.md"), re.MULTILINE))
    assert set(PAGES[1:]) - set(links_in("README.md")) == set()


def links_in(page):
    return re.findall(r"\]\((?!\w+:)([^)\s]+)\)", _BLOCK.sub("", text_of(page)))


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", _BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_changelog_opens_with_this_version():
    version = tomllib.loads(text_of("pyproject.toml"))["project"]["version"]
    assert re.findall(r"^## (.*)", text_of("CHANGELOG.md"), re.MULTILINE)[0] == version


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_no_link_is_broken(page):
    def works(link):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        return target.exists() and (not anchor or anchor in anchors_in(target))

    assert [link for link in links_in(page) if not works(link)] == []
