"""The command that answers over HTTP."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from indexer.cli.exits import tell
from indexer.cli.options.common import listed
from indexer.cli.options.matching import Judging, Measuring, Reworded, Translating
from indexer.cli.options.search import Searching
from indexer.cli.options.store import Creation, Target, read_secret
from indexer.service.settings import Settings

_RETRIES = 2
"""A caller is better served by a quick 503 than by the minutes that a batch job waits for a restart."""


def serve(
    context: Context,
    *,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = Settings.host,
    port: Annotated[int, Option(metavar="N", help="Or 0 for any free port.")] = Settings.port,
    token_file: Annotated[
        Path | None,
        Option(
            metavar="FILE", envvar="TRUNGLAP_TOKEN_FILE", show_envvar=False, help="Or set TRUNGLAP_TOKEN."
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="The name under which a proxy offers it.")
    ] = None,
    max_body: Annotated[
        float | None, Option(metavar="MB", help="The largest request.", show_default="25; a class, 200")
    ] = None,
    max_waiting: Annotated[
        int, Option(metavar="N", help="How many requests may wait.")
    ] = Settings.max_waiting,
    reworded: Reworded = False,
    searching: Searching,
    judging: Judging,
    translating: Translating,
    measuring: Measuring,
    target: Target,
    creation: Creation,
) -> None:
    """Answer over HTTP, and offer a page for a browser.

    The options of `query` hold for the page, and for each request that does not give its own.

    Example: trunglap serve --port 8000
    """
    from indexer.service.server import run_service

    settings = Settings(
        host=host,
        port=port,
        token=read_secret(token_file, "TRUNGLAP_TOKEN"),
        allowed_hosts=listed(allow_host),
        max_body=max_body,
        max_waiting=max_waiting,
        search=searching.options(),
        scoring=measuring.options(),
        evidence=judging.options(reworded, translating),
    )
    if getattr(context.get_parameter_source("retries"), "name", "") == "DEFAULT":
        target.retries = _RETRIES
    translating.load()
    with target.open(1, creation) as index:
        run_service(index, settings, lambda url: tell(f"Listening on {url}"))
