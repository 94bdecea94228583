"""The command as a process of its own, with real pipes, signals and limits."""

import json
import os
import resource
import subprocess
import sys
import time
from contextlib import contextmanager

PATIENCE = 120  # seconds, after which a test has hung


@contextmanager
def running(folder, *arguments, file_bytes=None, environment=(), **streams):
    """`file_bytes` caps the size of every file that it writes, as a full disk would."""

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))

    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TRUNGLAP_")}
    with subprocess.Popen(
        [sys.executable, "-m", "indexer", *map(str, arguments)],
        cwd=folder,
        env=inherited | dict(environment),
        encoding="utf-8",
        preexec_fn=limit_files if file_bytes else None,
        start_new_session=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def ended(process, code):
    """The lines of its standard error."""
    _, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == code, errors
    return errors.splitlines()


def send(process, rows):
    process.stdin.write("".join(f"{json.dumps(row)}\n" for row in rows))
    process.stdin.flush()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result
