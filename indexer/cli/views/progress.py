"""Progress and rejections, on stderr."""

import sys
import time
from typing import TYPE_CHECKING, Self

import typer

from indexer import Observer
from indexer.cli.exits import SOME_REJECTED, tell
from indexer.document import Rejected

if TYPE_CHECKING:
    from rich.progress import Progress

_BAR_AFTER, _LINE_EVERY = 0.5, 15.0  # seconds


class Reporter(Observer):
    """A bar on a terminal, and a line now and then in a log. Rejections are named at once, not kept."""

    def __init__(self, *, quiet: bool = False) -> None:
        super().__init__()
        self.rejected = 0
        self._quiet = quiet
        self._bar: Progress | None = None
        self.begin("Working")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._hide_bar()

    def begin(self, stage: str, total: int | None = None) -> None:
        self._hide_bar()
        self._stage, self._total, self._done = stage, total, 0
        self._began = self._told = time.monotonic()

    def advance(self, documents: int) -> None:
        self._done += documents
        now = time.monotonic()
        if self._quiet or now < self._told + (0.1 if self._bar else _BAR_AFTER):
            return
        counts = f"{self._done:,}" + (f" of {self._total:,}" if self._total else "")
        figures = f"{counts} documents, {self._done / (now - self._began):,.0f}/s"
        if sys.stderr.isatty():
            self._bar = self._bar or self._show_bar()
            self._bar.update(self._bar.task_ids[0], completed=self._done, figures=figures)
            self._told = now
        elif now >= self._told + _LINE_EVERY:
            tell(f"{self._stage}: {figures}")
            self._told = now

    def reject(self, rejected: Rejected) -> None:
        self.rejected += 1
        tell(f"Rejected {rejected}")

    def exit_if_rejected(self) -> None:
        if self.rejected:
            raise typer.Exit(SOME_REJECTED)

    def _show_bar(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeElapsedColumn

        columns = ("{task.description}", BarColumn(24), "{task.fields[figures]}", TimeElapsedColumn())
        bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        bar.add_task(self._stage, total=self._total, figures="")
        bar.start()
        return bar

    def _hide_bar(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
