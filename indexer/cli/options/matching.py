"""The options that say how two texts are scored and judged."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from indexer import Evidence, Scoring
from indexer.cli.options.common import OptionGroup, listed
from indexer.errors import InputError
from indexer.matching.options import MEASURES

Rules = Annotated[
    list[str] | None, Option(metavar="TYPE=INFLUENCE", help="A fuzzy rule, as in number=large.")
]


Weights = Annotated[
    list[str] | None, Option(metavar="TYPE=NUMBER", help="A word type's weight, as in number=0.5.")
]


Reworded = Annotated[bool, Option("--reworded", help="Also find passages that say the same in other words.")]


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


class Translating(OptionGroup):
    translated: Annotated[
        bool, Option("--translated", help="Also passages translated from or into Vietnamese. Needs an extra.")
    ] = False
    translation_model: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            envvar="TRUNGLAP_TRANSLATION_MODEL",
            show_envvar=False,
            help="Read the sentence encoder here, and download nothing.",
        ),
    ] = None

    def load(self) -> None:
        if self.translated:
            from indexer.api.index import load_encoder

            load_encoder(self.translation_model)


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

    def options(self, reworded: bool = False, translating: Translating | None = None) -> Evidence:
        values: dict[str, Any] = vars(self) | {"ignore": ignored_texts(self.ignore)}
        return Evidence(**values, reworded=reworded, **(vars(translating) if translating else {}))


def ignored_texts(files: list[Path] | None) -> list[str]:
    from indexer import Rejected, read

    texts = []
    for item in read(files) if files else ():
        if isinstance(item, Rejected):
            raise InputError(f"Cannot use --ignore {item}.")
        texts.append(item.text)
    return texts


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
