"""What is done with answers besides printing them: an exit code, and a report."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from indexer.cli.exits import FOUND
from indexer.cli.options.common import OptionGroup, listed
from indexer.errors import InputError

if TYPE_CHECKING:
    from indexer import Answer, Evidence, Index, Rejected, Scoring, Search

ReportLanguage = Annotated[Literal["vi", "en"], typer.Option(help="Of the report's labels.")]


class Outcome(OptionGroup):
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="VERDICTS", help="Exit with 1 on any of these, as in exact,near."),
    ] = None
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page to read and print.")
    ] = None
    report_language: ReportLanguage = "vi"

    def check(self, inputs: Sequence[str | Path]) -> None:
        from indexer.results import VERDICTS
        from indexer.writers.output_files import STDOUT

        for verdict in set(listed(self.fail_on)).difference(VERDICTS):
            raise InputError(f"{verdict!r} is not a verdict. Give --fail-on any of: {', '.join(VERDICTS)}.")
        if self.report == STDOUT:
            raise InputError("The results go to stdout already. Give --report the name of a file.")
        if self.report:
            from indexer.api.outputs import check_report

            check_report(self.report, inputs)

    def conclude(
        self,
        answers: "Iterable[Answer]",
        index: "Index | None" = None,
        options: "Sequence[Search | Scoring | Evidence]" = (),
        rejected: "Sequence[Rejected]" = (),
    ) -> None:
        """Draws every answer. The rest is for the report."""
        met: set[str] = set()

        def noted() -> "Iterator[Answer]":
            for answer in answers:
                met.update(match.verdict for match in answer.matches)
                yield answer

        if self.report:
            from indexer import write_report

            language = self.report_language
            write_report(
                noted(), self.report, language=language, index=index, options=options, rejected=rejected
            )
        else:
            for _ in noted():
                pass
        if met.intersection(listed(self.fail_on)):
            raise typer.Exit(FOUND)
