"""`--answer-errors`: one line of output for each line of input, even for one that cannot be used."""

from collections.abc import Iterable, Iterator

from indexer import Answer, Document, InputError, Rejected
from indexer.cli.options.common import FormatName
from indexer.cli.views.printer import Printer
from indexer.cli.views.progress import Reporter


class ErrorAnswers(Reporter):
    """When `asked`, it prints each rejection in its place. Documents must then be answered one by one."""

    def __init__(self, asked: bool, format: FormatName, *, quiet: bool) -> None:
        if asked and format != "jsonl":
            raise InputError("--answer-errors prints JSON. Add --format jsonl.")
        super().__init__(quiet=quiet)
        self._printer = Printer(format) if asked else None
        self._cause: str | None = None  # why the document in hand was rejected

    def reject(self, rejected: Rejected) -> None:
        super().reject(rejected)
        self._cause = rejected.cause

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
