"""The command that follows the user's own index."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from indexer.cli.commands.indexing import parse_filter
from indexer.cli.exits import tell
from indexer.cli.options.common import Format, FormatName, MinCoverage, OptionGroup, Workers, listed
from indexer.cli.options.matching import Judging
from indexer.cli.options.reading import Reading
from indexer.cli.options.store import Creation, Target

if TYPE_CHECKING:
    from indexer import SyncChange, Synced, SyncOptions

_CHANGE_COLUMNS = ("change", "id", "story_id", "was")
_COUNTS = ("added", "updated", "deleted", "unchanged", "written", "rejected", "deferred")


class Following(OptionGroup):
    updated_field: Annotated[
        str | None, Option(metavar="FIELD", help="The time of each document's last edit.")
    ] = None
    overlap: Annotated[float, Option(metavar="SECONDS", help="How late an edit may become visible.")] = 3600
    filter: Annotated[str | None, Option(metavar="JSON", help="A query that picks the documents.")] = None
    metadata_fields: Annotated[
        list[str] | None, Option(metavar="FIELDS", help="The fields to keep.  [default: all]")
    ] = None
    prune: Annotated[bool, Option("--prune", help="Remove what was deleted there.")] = False
    min_coverage: MinCoverage = None
    write_field: Annotated[
        str | None, Option(metavar="FIELD", help="Write the story id to your documents, in this field.")
    ] = None
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would change, and change nothing.")] = False
    force: Annotated[bool, Option("--force", help="Delete or replace what no sync brought.")] = False

    def options(self, reading: Reading) -> "SyncOptions":
        from indexer import SyncOptions

        fields = None if self.metadata_fields is None else listed(self.metadata_fields)
        parsed: dict[str, Any] = {
            "filter": parse_filter(self.filter),
            "metadata_fields": fields,
            "reading": reading.options(),
        }
        return SyncOptions(**vars(self) | parsed)


def sync(
    *,
    from_index: Annotated[str, Option(metavar="NAME", help="Your index, on the same server.")],
    watch: Annotated[
        float | None, Option(metavar="SECONDS", help="Go on, with this pause between rounds.")
    ] = None,
    changes: Annotated[bool, Option("--changes", help="List each change, as a dry run does.")] = False,
    format: Format = "table",
    workers: Workers = None,
    following: Following,
    judging: Judging,
    reading: Reading,
    target: Target,
    creation: Creation,
) -> None:
    """Keep the index in step with your own, and give each story an id.

    Example: trunglap sync --from-index articles --updated-field updated_at --prune --watch 10
    """
    from indexer.cli.views.progress import Reporter

    options, evidence = following.options(reading), judging.options()
    view = _View(format, lists_changes=changes or options.dry_run)
    with target.open(workers, creation) as index, Reporter() as reporter:
        if watch is None:
            view.round(
                index.sync(from_index, options, evidence=evidence, observer=reporter, on_change=view.change)
            )
            reporter.exit_if_rejected()
            return
        rounds = index.watch(
            from_index, watch, options, evidence=evidence, observer=reporter, on_change=view.change
        )
        with suppress(KeyboardInterrupt):  # the way in which a watch is meant to end
            for number, done in enumerate(rounds):
                if not number or any(getattr(done, name) for name in _COUNTS if name != "unchanged"):
                    view.round(done)


class _View:
    """CSV has one set of columns: those of the changes if they are listed, and else the rounds'."""

    def __init__(self, format: FormatName, lists_changes: bool) -> None:
        from indexer.cli.views.printer import Printer

        self._format, self._lists_changes = format, lists_changes
        self._printer = Printer(format, _CHANGE_COLUMNS if lists_changes else (*_COUNTS, "seconds"))

    def change(self, change: "SyncChange") -> None:
        if self._lists_changes:
            was = f"  (was {change.was})" if change.was not in (None, change.story_id) else ""
            self._print(
                change, _CHANGE_COLUMNS, f"{change.change:8}{change.story_id or '':20}{change.id}{was}"
            )

    def round(self, done: "Synced") -> None:
        counts = [f"{getattr(done, name):,} {name}" for name in _COUNTS if getattr(done, name)]
        said = ", ".join(counts).replace("written", "story ids written") or "no changes"
        line = (
            f"Dry run, with nothing changed: {said}."
            if done.dry_run
            else f"Synced in {done.seconds:.1f} s: {said}."
        )
        if self._format == "csv" and self._lists_changes:
            tell(line)
        else:
            self._print(done, (*_COUNTS, "seconds"), line)

    def _print(self, result: "SyncChange | Synced", columns: Sequence[str], line: str) -> None:
        values = result.to_dict()
        if self._format == "jsonl":
            self._printer.json(values)
        elif self._format == "csv":
            self._printer.rows([[values[column] for column in columns]])
        else:
            tell(line, to_stdout=True)
