"""The options that say where copies are looked for, and which are listed."""

from typing import Annotated

from typer import Option

from indexer import Search
from indexer.cli.options.common import OptionGroup, Timezone
from indexer.search.options import MODES


class Searching(OptionGroup):
    top: Annotated[int, Option(metavar="N", help="Fill up to N matches with related ones.")] = Search.top
    mode: Annotated[str, Option(metavar="|".join(MODES), help="Where candidates come from.")] = Search.mode
    probe: Annotated[int, Option(metavar="N", help="How many of the nearest clusters to use.")] = Search.probe
    min_similarity: Annotated[float, Option(metavar="SHARE", help="List no match below this.")] = 0.0
    include_self: Annotated[bool, Option("--include-self", help="Let a document match its own id.")] = False
    show_boilerplate: Annotated[
        bool, Option("--show-boilerplate", help="Count passages that many documents hold.")
    ] = False
    max_copies: Annotated[int, Option(metavar="N", help="Stop at N copies, exact and near first.")] = (
        Search.max_copies
    )
    where: Annotated[
        list[str] | None, Option(metavar="FIELD=VALUE", help="Only documents with this metadata.")
    ] = None
    where_not: Annotated[
        list[str] | None, Option(metavar="FIELD=VALUE", help="Only documents without it.")
    ] = None
    different: Annotated[
        list[str] | None, Option(metavar="FIELD", help="Only those that differ here from the query.")
    ] = None
    since: Annotated[
        str | None, Option(metavar="WHEN", help="Only those dated from then: 2024-05-03, 7d or 12h.")
    ] = None
    until: Annotated[str | None, Option(metavar="WHEN", help="Only those dated up to then.")] = None
    date_field: Annotated[
        str | None, Option(metavar="FIELD", help="The field with the date, if its name is unusual.")
    ] = None
    timezone: Timezone = None

    def options(self) -> Search:
        return Search(**{name: value for name, value in vars(self).items() if value is not None})
