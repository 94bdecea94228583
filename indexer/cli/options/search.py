"""The options that say where copies are looked for, and which are listed."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from indexer import Search
from indexer.api.choices import MODES
from indexer.cli.options.groups import OptionGroup

if TYPE_CHECKING:
    pass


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
