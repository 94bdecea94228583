"""Progress and rejections: on stderr, or among the answers with `--answer-errors`."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Self

import typer

from indexer import Answer, Document, InputError, Observer, Rejected
from indexer.cli.exits import SOME_REJECTED, tell
from indexer.cli.options.common import FormatName
from indexer.cli.views.printer import Printer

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


class ErrorAnswers(Reporter):
    """When `asked`, it prints each rejection in its place. Documents must then be answered one by one.

    It `keeps` the rejections only for a report, since a pipe may never end.
    """

    def __init__(self, asked: bool, format: FormatName, *, quiet: bool, keeps: bool) -> None:
        if asked and format != "jsonl":
            raise InputError("--answer-errors prints JSON. Add --format jsonl.")
        super().__init__(quiet=quiet)
        self._printer, self._keeps = Printer(format) if asked else None, keeps
        self._cause: str | None = None  # why the document in hand was rejected

    def reject(self, rejected: Rejected) -> None:
        super().reject(rejected)
        self._cause = rejected.cause
        if self._keeps:
            self.rejections.append(rejected)

    def inputs(self, items: Iterable[Document | Rejected]) -> Iterator[Document | Rejected]:
        for item in items:
            self._cause = None
            if self._printer and isinstance(item, Rejected):
                self._printer.json({"query": item.origin, "error": item.cause})
            yield item

    def answers(self, answers: Iterable[Answer]) -> Iterator[Answer]:
        """An empty text, or one that the store refused, gets an error in place of its answer."""
        for answer in answers:
            if self._printer is None or self._cause is None:
                yield answer
            else:
                self._printer.json({"query": answer.query, "error": self._cause})
