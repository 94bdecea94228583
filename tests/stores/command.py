"""The installed `trunglap` command, as a process that a test can kill."""

import json
import os
import subprocess
import sys
from pathlib import Path


def start(location, *arguments, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TRUNGLAP_")}
    command = [Path(sys.executable).with_name("trunglap"), *map(str, arguments)]
    return subprocess.Popen(
        [*command, "--store", location.store, "--index", location.index],
        env=inherited | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finish(process, exit_code=0):
    """Its standard output and standard error."""
    output, errors = process.communicate()
    assert process.returncode == exit_code, errors
    assert "Traceback" not in errors
    return output, errors


def rows_of(process):
    return [json.loads(line) for line in finish(process)[0].split("\n") if line]


def write_rows(path, rows):
    path.write_text("".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows), encoding="utf-8")
    return path
