"""The options that several commands share."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    pass

_INPUTS = Argument(metavar="INPUT", help="Files, folders, URLs, or - for stdin.", show_default=False)
Inputs = Annotated[list[str], _INPUTS]
OptionalInputs = Annotated[list[str] | None, _INPUTS]
FormatName = Literal["table", "jsonl", "csv"]
Format = Annotated[FormatName, Option("--format", help="How results are printed.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes to use.  [default: one for each core]")]


def listed(values: list[str] | None) -> list[str]:
    """An option may be repeated, or list its values with commas."""
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]
