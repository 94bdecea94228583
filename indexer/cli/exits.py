"""How a command ends: one line for each failure, and an exit code for scripts."""

import functools
import io
import logging
import os
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import typer

from indexer.errors import InputError, TrunglapError

FOUND, _BAD_INPUT, SOME_REJECTED, _STORE_FAILED = 1, 2, 3, 4
_CRASHED, _INTERRUPTED, _PIPE_CLOSED = 70, 130, 141


def tell(message: str, *, to_stdout: bool = False) -> None:
    """Messages quote users' text, so they are cleaned like it."""
    from indexer.cli.views.printer import printable

    print(printable(message), file=sys.stdout if to_stdout else sys.stderr, flush=True)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(f"Warning: {record.getMessage()}")


def with_exit_codes(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(**values: Any) -> None:
        logging.getLogger("indexer").handlers = [_Warnings(logging.WARNING)]
        logging.getLogger().addHandler(logging.NullHandler())  # libraries log what we report ourselves
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        _choose_encodings()
        try:
            command(**values)
            sys.stdout.flush()
        except TrunglapError as error:
            _fail(f"Error: {error}", _BAD_INPUT if isinstance(error, InputError) else _STORE_FAILED)
        except KeyboardInterrupt:
            _fail("Interrupted. Nothing stored is lost; run the same command again to go on.", _INTERRUPTED)
        except OSError as error:
            _discard_output()
            if isinstance(error, BrokenPipeError):
                raise typer.Exit(_PIPE_CLOSED) from None
            _fail(
                f"Error: {error.strerror or error}. Check the disk's free space and permissions.", _BAD_INPUT
            )
        except typer.Exit:
            raise
        except Exception:
            sys.excepthook(*sys.exc_info())
            _fail("This is a fault in trunglap. Please report it.", _CRASHED)  # Python's own 1 means "found"

    return guarded


def _choose_encodings() -> None:
    """A file or pipe gets UTF-8, whatever the code page. A terminal that lacks a letter stops nothing."""
    for stream, errors in (sys.stdout, "replace"), (sys.stderr, "backslashreplace"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors=errors)


def _fail(message: str, code: int) -> NoReturn:
    tell(message)
    raise typer.Exit(code)


def _discard_output() -> None:
    """Python would fail again on what is left in the buffer, with a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
