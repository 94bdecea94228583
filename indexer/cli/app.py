"""The commands, in the order that `--help` lists them."""

from typing import Annotated

import typer

from indexer.cli.commands import deduplication, indexing, search
from indexer.cli.exits import with_exit_codes
from indexer.cli.options.groups import with_option_groups

app = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"trunglap {version('trunglap')}")
        raise typer.Exit


@app.callback()
def trunglap(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find duplicated and reused text, Vietnamese first.

    \b
    trunglap index articles.jsonl
    trunglap query incoming.txt
    """


for command in (
    indexing.index,
    search.query,
    search.admit,
    search.compare,
    search.analyze,
    deduplication.cluster,
    deduplication.groups,
    deduplication.dedupe,
    indexing.status,
    indexing.delete,
    indexing.export,
    indexing.reindex,
    indexing.drop,
):
    app.command()(with_option_groups(with_exit_codes(command)))
