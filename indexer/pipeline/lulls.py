"""Doing something useful while a stream's input is quiet."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")

TICK_SECONDS = 1.0
_QUIET_SHARE = 0.75  # of a tick, spent waiting for input


def consume(items: Iterable[Item], take: Callable[[Item], None], in_lull: Callable[[], None]) -> None:
    """Give each item to `take`, and call `in_lull` after each second that was mostly spent waiting.

    The items are read in the caller's thread, as their source may require. So `in_lull` is called from
    another, but never while `take` runs. Its error is raised here, when the input next moves.
    """
    turn, ended = threading.Lock(), threading.Event()
    busy_seconds = 0.0
    failures: list[BaseException] = []

    def watch() -> None:
        busy_before, began = 0.0, time.monotonic()
        while not (failures or ended.wait(TICK_SECONDS)):
            with turn:
                is_lull = busy_seconds - busy_before < (1 - _QUIET_SHARE) * (time.monotonic() - began)
                try:
                    if is_lull and not ended.is_set():
                        in_lull()
                except BaseException as error:
                    failures.append(error)
                busy_before, began = busy_seconds, time.monotonic()

    threading.Thread(target=watch, daemon=True).start()
    try:
        for item in items:
            with turn:
                if failures:
                    break
                began = time.monotonic()
                try:
                    take(item)
                except BaseException:
                    ended.set()
                    raise
                busy_seconds += time.monotonic() - began
    finally:
        ended.set()
        with turn:  # a call of `in_lull` that is under way ends first
            pass
    if failures:
        raise failures[0]
