"""The option that widens groups of copies to stories."""

from typing import Annotated

from typer import Option

MinCoverage = Annotated[
    float | None,
    Option(metavar="SHARE", help="Also group a story that was edited again, if this much of both is shared."),
]
