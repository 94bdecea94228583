"""The commands, under the jobs that `--help` lists them by."""

from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from indexer.cli.commands import comparison, deduplication, indexing, reprints, review, search, serve, sync
from indexer.cli.exits import with_exit_codes
from indexer.cli.options.common import with_option_groups

_JOBS = {
    "Check texts": (search.query, search.admit, comparison.compare, review.review, comparison.analyze),
    "Clean a corpus": (deduplication.dedupe, deduplication.groups),
    "Follow the news": (reprints.reprints,),
    "Run beside your own systems": (sync.sync, serve.serve),
    "Fill an index and look after it": (
        indexing.index,
        indexing.cluster,
        indexing.status,
        indexing.delete,
        indexing.export,
        indexing.reindex,
        indexing.drop,
    ),
}


class _ByJob(TyperGroup):
    """Lists the commands under their jobs. Typer's own panels need rich, which is slow to import."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, commands in _JOBS.items():
            names = [command.__name__ for command in commands]
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(70)) for name in names]
                )


app = typer.Typer(
    cls=_ByJob,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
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


for command in chain.from_iterable(_JOBS.values()):
    app.command()(with_option_groups(with_exit_codes(command)))
