"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from indexer.cli.options.groups import OptionGroup
from indexer.errors import InputError
from indexer.matching.options import MEASURES, Evidence, Scoring
from indexer.search.options import MODES, Search

if TYPE_CHECKING:
    from indexer import ReadOptions

_INPUTS = Argument(metavar="INPUT", help="Files, folders, URLs, or - for stdin.", show_default=False)
Inputs = Annotated[list[str], _INPUTS]
OptionalInputs = Annotated[list[str] | None, _INPUTS]
FormatName = Literal["table", "jsonl", "csv"]
Format = Annotated[FormatName, Option("--format", help="How results are printed.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes to use.  [default: one for each core]")]
Rules = Annotated[
    list[str] | None, Option(metavar="TYPE=INFLUENCE", help="A fuzzy rule, as in number=large.")
]
Weights = Annotated[
    list[str] | None, Option(metavar="TYPE=NUMBER", help="A word type's weight, as in number=0.5.")
]


class Reading(OptionGroup):
    text_field: Annotated[str | None, Option(metavar="FIELD", help="The column or path of the text.")] = None
    title_field: Annotated[str | None, Option(metavar="FIELD", help="The column or path of the title.")] = (
        None
    )
    id_field: Annotated[str | None, Option(metavar="FIELD", help="The column or path of the id.")] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as utf-8, tcvn3 or windows-1251.")] = (
        None
    )
    language: Annotated[
        Literal["vi", "ru", "en", "other"] | None, Option(help="Of every document.  [default: detected]")
    ] = None

    def options(self) -> "ReadOptions":
        from indexer import ReadOptions

        return ReadOptions(**vars(self))


class Searching(OptionGroup):
    top: Annotated[int, Option(metavar="N", help="Fill up to N matches with related ones.")] = Search.top
    mode: Annotated[str, Option(metavar="|".join(MODES), help="Where candidates come from.")] = Search.mode
    probe: Annotated[int, Option(metavar="N", help="How many of the nearest clusters to use.")] = Search.probe
    min_similarity: Annotated[float, Option(metavar="SHARE", help="List no match below this.")] = 0.0
    include_self: Annotated[bool, Option("--include-self", help="Let a document match its own id.")] = False
    show_boilerplate: Annotated[
        bool, Option("--show-boilerplate", help="Count passages that many documents hold.")
    ] = False

    def options(self) -> Search:
        return Search(**vars(self))


class Measuring(OptionGroup):
    measure: Annotated[str, Option(metavar="NAME", help=f"The score: {', '.join(MEASURES)}.")] = (
        Scoring.measure
    )
    rule: Rules = None
    weight: Weights = None
    heading_weight: Annotated[
        list[str] | None, Option(metavar="HEADING=TIMES", help="How often a word counts there, as in h2=1.")
    ] = None
    stem: Annotated[bool, Option(help="Count Russian and English words by their stems.")] = True

    def options(self) -> Scoring:
        return Scoring(
            measure=self.measure,
            rules=assignments(self.rule, "--rule"),
            weights=numbers(self.weight, "--weight"),
            heading_weights=numbers(self.heading_weight, "--heading-weight"),
            stem=self.stem,
        )


class Judging(OptionGroup):
    min_passage: Annotated[int, Option(metavar="SYLLABLES", help="The shortest passage that counts.")] = (
        Evidence.min_passage
    )
    ignore: Annotated[list[Path] | None, Option(metavar="FILE", help="Text that anyone may use.")] = None
    skip_quotes: Annotated[bool, Option("--skip-quotes", help="Leave out quotations.")] = False
    skip_references: Annotated[bool, Option("--skip-references", help="Leave out the reference list.")] = (
        False
    )
    min_overlap: Annotated[
        float, Option(metavar="SHARE", help="Do not align texts that share less of their words.")
    ] = 0.0

    def options(self) -> Evidence:
        from indexer import Rejected, read

        texts = []
        for item in read(self.ignore) if self.ignore else ():
            if isinstance(item, Rejected):
                raise InputError(f"Cannot use --ignore {item}.")
            texts.append(item.text)
        values: dict[str, Any] = vars(self) | {"ignore": texts}
        return Evidence(**values)


def listed(values: list[str] | None) -> list[str]:
    """An option may be repeated, or list its values with commas."""
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def assignments(values: list[str] | None, flag: str) -> dict[str, str]:
    pairs = [value.partition("=") for value in listed(values)]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f"Cannot read {name!r} in {flag}. Write NAME=VALUE, with a point in decimals.")
    return {name.strip(): value.strip() for name, _, value in pairs}


def numbers(values: list[str] | None, flag: str) -> dict[str, float]:
    try:
        return {name: float(value) for name, value in assignments(values, flag).items()}
    except ValueError:
        raise InputError(f"{flag} takes numbers. Write NAME=NUMBER, such as 0.5 or 2.") from None
