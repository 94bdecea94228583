"""A long job's reply: lines of JSON, sent as the job goes."""

import asyncio
import logging
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from concurrent.futures import Executor
from contextlib import aclosing, suppress
from typing import Any

from fastapi.responses import StreamingResponse

from indexer.pipeline.observer import Observer
from indexer.service.failures import refusal_for
from indexer.writers.lines import json_line

log = logging.getLogger(__name__)

LINES_TYPE = "application/x-ndjson"
_UNBUFFERED = {"x-accel-buffering": "no"}  # or nginx holds the progress back until the end


class _HungUp(Exception):
    pass


class Progress(Observer):
    """A job's end of the reply. Once the caller has hung up, sending stops the job."""

    def __init__(self, deliver: Callable[[str], object]) -> None:
        super().__init__()
        self._deliver, self.is_unheard = deliver, threading.Event()
        self._stage: dict[str, Any] = {}

    def send(self, line: dict[str, Any]) -> None:
        if self.is_unheard.is_set():
            raise _HungUp
        self._deliver(json_line(line))

    def begin(self, stage: str, total: int | None = None) -> None:
        self._stage = {"stage": stage, "done": 0, "total": total}
        self.send(self._stage)

    def advance(self, documents: int) -> None:
        self._stage["done"] += documents
        self.send(self._stage)


async def streamed(job: Callable[[Progress], None], workers: Executor) -> StreamingResponse:
    """A failure before the first line has its own status. A later one is the last line."""
    lines = _lines_of(job, workers)
    first = await anext(lines)

    async def body() -> AsyncIterator[str]:
        async with aclosing(lines):
            yield first
            try:
                async for line in lines:
                    yield line
            except Exception as error:
                if (refusal := refusal_for(error)).code == "fault":
                    log.exception("A job failed.")
                yield bytes(refusal.response().body).decode()

    return StreamingResponse(body(), headers=_UNBUFFERED, media_type=LINES_TYPE)


async def _lines_of(job: Callable[[Progress], None], workers: Executor) -> AsyncGenerator[str]:
    loop, queue = asyncio.get_running_loop(), asyncio.Queue[str]()
    progress = Progress(lambda line: loop.call_soon_threadsafe(queue.put_nowait, line))

    def work() -> None:
        with suppress(_HungUp):
            job(progress)

    ended = loop.run_in_executor(workers, work)
    ended.add_done_callback(lambda _: queue.put_nowait(""))
    try:
        while line := await queue.get():
            yield line
        await ended
    finally:
        progress.is_unheard.set()
