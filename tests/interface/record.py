"""Lists the public interface, a promise on each line. At a release, this adds the new ones to the record:

python -m tests.interface.record
"""

import contextlib
import csv
import dataclasses
import inspect
import json
import shutil
import tempfile
from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

import indexer
from indexer.cli.app import app

RECORD = Path(__file__).with_name("released.txt")
_EXAMPLES = Path(__file__).parents[2] / "examples"
# In an order in which each has something to print.
_RUNS = (
    "index corpus.jsonl",
    "cluster",
    "status",
    "groups",
    "query queries.jsonl paged.jsonl",
    "compare reused.txt original.txt",
    "analyze reused.txt",
    "dedupe corpus.jsonl --dry-run --against --groups groups.{format}",
    "admit queries.jsonl",
    "reindex",
    "delete xe-sach",
)
_USERS_KEYS = ("metadata", "differences")


def released():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


def current():
    return {*_python_promises(), *_command_promises(), *_output_promises()}


def _python_promises():
    for name in indexer.__all__:
        value = getattr(indexer, name)
        yield f"name {name}"
        if inspect.isclass(value) and issubclass(value, Exception):
            yield from (f"error {name} is {base.__name__}" for base in value.__mro__[1:-2])
            continue
        yield from _call_promises(name, value)
        if dataclasses.is_dataclass(value):
            yield from (f"attribute {name}.{field.name}" for field in dataclasses.fields(value))
        for member, inner in vars(value).items() if inspect.isclass(value) else ():
            if not member.startswith("_") or member in ("__enter__", "__exit__"):
                yield f"attribute {name}.{member}"
                if inspect.isfunction(inner) and not member.startswith("_"):
                    yield from _call_promises(f"{name}.{member}", inner)


def _call_promises(name, function):
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for place, one in enumerate(parameters):
        yield f"parameter {name} {one.name}" + ("" if one.kind == one.KEYWORD_ONLY else f" at {place}")
    yield f"call {name} needs ({', '.join(one.name for one in parameters if one.default is one.empty)})"


def _command_promises():
    root = get_command(app)
    for name, command in {"trunglap": root, **root.commands}.items():
        yield f"command {name} needs ({', '.join(one.name for one in command.params if one.required)})"
        for one in command.params:
            value = "" if getattr(one, "is_flag", False) else " VALUE"
            yield from (
                f"flag {name} {flag}{value}" for flag in (*one.opts, *one.secondary_opts) if flag[0] == "-"
            )
            if one.envvar:
                yield f"variable {name} {one.envvar}"


def _output_promises():
    for format in ("jsonl", "csv"):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            shutil.copytree(_EXAMPLES, folder, dirs_exist_ok=True)
            paged = {"id": "paged", "text": Path("reused.txt").read_text(encoding="utf-8")}
            Path("paged.jsonl").write_text(json.dumps(paged | {"_trunglap": {"pages": [0]}}))
            outputs = {
                run.split()[0]: _printed(f"{run} --format {format}".format(format=format)) for run in _RUNS
            }
            outputs["dedupe --groups"] = Path(f"groups.{format}").read_text(encoding="utf-8")
            if format == "jsonl":
                outputs["export"] = _printed("export")
        for command, output in outputs.items():
            lines = output.removeprefix("\ufeff").splitlines()
            if format == "jsonl":
                yield from (f"key {command} {key}" for line in lines for key in _keys(json.loads(line)))
            else:
                yield from (
                    f"column {command} {name} at {n}" for n, name in enumerate(next(csv.reader(lines)))
                )


def _printed(arguments):
    unset = {"TRUNGLAP_STORE": None, "TRUNGLAP_INDEX": None}
    result = CliRunner().invoke(app, arguments.split(), env=unset, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def _keys(value):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield key
            yield from () if key in _USERS_KEYS else (f"{key}.{path}" for path in _keys(inner))


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted(released() | current())), encoding="utf-8")
