"""A task's warnings, kept to be given in another process or in a later run."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


@contextmanager
def collected_warnings(messages: list[str]) -> Iterator[None]:
    """Adds this thread's warnings to the list: a Dask worker runs several tasks at once."""
    log, handler = logging.getLogger("indexer"), _Collector(messages)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


def repeat_warnings(messages: Iterable[str]) -> None:
    for message in messages:
        logging.getLogger(__name__).warning("%s", message)


class _Collector(logging.Handler):
    def __init__(self, messages: list[str]) -> None:
        super().__init__(logging.WARNING)
        self._messages, self._thread = messages, threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self._messages.append(record.getMessage())
