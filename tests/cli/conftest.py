"""The command, run in this process, in an empty folder."""

import logging
import os
import signal

import pytest
from typer.testing import CliRunner

from indexer.cli.app import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Checks the exit code, and returns the result."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in list(os.environ):
        if name.startswith("TRUNGLAP_") or name == "FORCE_COLOR":
            monkeypatch.delenv(name)
    for logger in (logging.getLogger(), logging.getLogger("indexer")):
        monkeypatch.setattr(logger, "handlers", list(logger.handlers))

    def run(*arguments, code=0, stdin=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == code, result.stderr
        return result

    on_terminate = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, on_terminate)


@pytest.fixture
def run_on_store(location, run, monkeypatch):
    """As `run`, on each store in turn."""
    monkeypatch.setenv("TRUNGLAP_STORE", location.store)
    monkeypatch.setenv("TRUNGLAP_INDEX", location.index)
    return run
