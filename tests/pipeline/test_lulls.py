"""Work that is done while the input is quiet."""

import threading
import time

import pytest

from indexer.pipeline import lulls


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(lulls, "TICK_SECONDS", 0.02)


def pausing(until):
    yield 1
    assert until.wait(60)
    yield 2


def test_an_error_in_a_lull_stops_the_stream():
    failed, taken = threading.Event(), []

    def fail():
        if taken:
            failed.set()
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        lulls.consume(pausing(failed), taken.append, fail)
    assert taken == [1]


def test_slow_work_is_no_lull():
    events = []
    lulls.consume(
        range(3), lambda item: (time.sleep(0.3), events.append(item)), lambda: events.append("lull")
    )
    assert events[events.index(0) :] == [0, 1, 2]
