"""Results on stdout, in the format that was asked for."""

import re
import sys
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from indexer.cli.options.common import FormatName
from indexer.report.plain_text import without_controls
from indexer.writers.lines import BOM, as_text, csv_line, json_line

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

_OBEYED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
"""What a terminal would act on, or UTF-8 cannot hold. JSON escapes these; CSV has no way to."""
_BREAKS = re.compile(r"[\t\n]+")


class Printer:
    """JSON Lines and CSV are UTF-8 whatever the locale, and each result is flushed as it comes."""

    def __init__(self, format: FormatName, columns: Sequence[str] = ()) -> None:
        self.format = format
        if format == "csv":
            self._write(BOM + csv_line(columns))

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        class PipeAware(Console):
            def on_broken_pipe(self) -> None:
                raise BrokenPipeError  # rich would exit with 1, which here means "found"

        return PipeAware(markup=False, emoji=False, highlight=False)

    def json(self, value: Any) -> None:
        self._write(json_line(value))

    def rows(self, rows: Iterable[Sequence[Any]]) -> None:
        self._write(_OBEYED.sub("\ufffd", "".join(csv_line(map(as_text, row)) for row in rows)))

    def line(self, text: str = "", style: str | None = None) -> None:
        self.console.print(printable(text), style=style)

    def _write(self, text: str) -> None:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()


def table(*headers: str, numeric: Sequence[str] = ()) -> "Table":
    """Long cells wrap; nothing is cut off."""
    from rich import box
    from rich.table import Table

    built = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        built.add_column(header, justify="right" if header in numeric else "left", overflow="fold")
    return built


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """One line that moves no cursor and turns no text around, composed so that columns line up."""
    return _BREAKS.sub(" ", without_controls(text))
