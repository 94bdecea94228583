"""The commands that fill an index and look after it."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from indexer.cli.exits import tell
from indexer.cli.options.common import Format, OptionalInputs, Workers
from indexer.cli.options.matching import Translating
from indexer.cli.options.reading import Reading
from indexer.cli.options.store import Creation, Target
from indexer.errors import InputError


def index(
    inputs: OptionalInputs = None,
    *,
    from_index: Annotated[
        str | None, Option(metavar="NAME", help="Read another index on the cluster.")
    ] = None,
    filter: Annotated[str | None, Option(metavar="JSON", help="A query that picks its documents.")] = None,
    public: Annotated[
        bool, Option("--public", help="They are published: a student's report may name them.")
    ] = False,
    oai: Annotated[str | None, Option(metavar="URL", help="Harvest an OAI-PMH repository.")] = None,
    recheck: Annotated[bool, Option("--recheck", help="With --oai: look at old records too.")] = False,
    format: Format = "table",
    workers: Workers = None,
    translating: Translating,
    reading: Reading,
    target: Target,
    creation: Creation,
) -> None:
    """Add or replace documents by id.

    Running it again changes nothing, and skips finished work. With --translated, every document is given
    the vectors that translated passages are found by; it then needs no INPUT.

    Example: trunglap index articles.jsonl theses/
    """
    from indexer import Indexed, read
    from indexer.cli.views.index import print_counts
    from indexer.cli.views.printer import counted
    from indexer.cli.views.progress import Reporter

    sources = bool(inputs) + (from_index is not None) + (oai is not None)
    if sources > 1 or not (sources or translating.translated) or (filter and from_index is None):
        raise InputError("Give either an INPUT to index, --oai, or --from-index with its optional --filter.")
    if recheck and oai is None:
        raise InputError("--recheck is for a repository. Give --oai its URL.")
    translating.load()
    more: dict[str, int] = {}
    with target.open(workers, creation) as opened, Reporter() as reporter:
        done = Indexed()
        if oai is not None:
            done = got = opened.harvest(oai, recheck=recheck, options=reading.options(), observer=reporter)
            more = {"deleted": got.deleted, "without_full_text": got.without_full_text}
        elif from_index is not None:
            done = opened.add_from_index(
                from_index,
                query=parse_filter(filter),
                options=reading.options(),
                public=public,
                observer=reporter,
            )
        elif inputs:
            done = opened.add(read(inputs, reading.options()), public=public, observer=reporter)
        if translating.translated:
            more["encoded"] = done.encoded + opened.add_vectors(
                translating.translation_model, observer=reporter
            )
    counts = {
        "indexed": done.indexed,
        "replaced": done.replaced,
        "unchanged": done.unchanged,
        **more,
        "rejected": reporter.rejected,
    }
    rest = "".join(f", {count:,} {name.replace('_', ' ')}" for name, count in [*counts.items()][2:] if count)
    replaced = f" ({done.replaced:,} replaced another with the same id)" if done.replaced else ""
    print_counts(format, counts, f"Indexed {counted(done.indexed, 'document')}{replaced}{rest}.")
    reporter.exit_if_rejected()


def parse_filter(filter: str | None) -> dict[str, Any] | None:
    if filter is None:
        return None
    with suppress(ValueError, RecursionError):
        if isinstance(query := json.loads(filter), dict):
            return dict(query["query"]) if isinstance(query.get("query"), dict) else query
    raise InputError('--filter is not a JSON query. Write one such as \'{"term": {"lang": "vi"}}\'.')


def status(*, format: Format = "table", target: Target) -> None:
    """Show the index's size, versions, clusters and problems."""
    from indexer.cli.views.index import print_status

    with target.open() as opened:
        print_status(format, opened.status())


def delete(
    ids: Annotated[list[str], Argument(metavar="ID", help="Stored documents.")],
    *,
    format: Format = "table",
    target: Target,
) -> None:
    """Delete documents by id."""
    from indexer.cli.views.index import print_counts
    from indexer.cli.views.printer import counted

    with target.open() as opened:
        deleted = opened.delete(ids)
    missing = [id for id in dict.fromkeys(ids) if id not in deleted]
    for id in missing:
        tell(f"Warning: the index has no document {id!r}.")
    counts = {"deleted": len(deleted), "missing": len(missing)}
    print_counts(format, counts, f"Deleted {counted(len(deleted), 'document')}.")


def export(
    *,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Or - for stdout.")] = Path("-"),
    format: Annotated[Literal["jsonl"], Option("--format", help="The only format.")] = "jsonl",
    target: Target,
) -> None:
    """Write every document as JSON Lines that `index` reads.

    Example: trunglap export | trunglap index - --store http://localhost:9200
    """
    from indexer.api.outputs import write_export

    with target.open() as opened:
        write_export(opened, output)


def reindex(*, format: Format = "table", workers: Workers = None, target: Target, creation: Creation) -> None:
    """Analyse every stored text again.

    Queries work throughout, and an interruption leaves the old index whole.
    """
    from indexer.cli.views.index import print_counts
    from indexer.cli.views.printer import counted
    from indexer.cli.views.progress import Reporter

    with target.open(workers, creation) as opened, Reporter() as reporter:
        documents = opened.reindex(observer=reporter)
    print_counts(format, {"documents": documents}, f"Reindexed {counted(documents, 'document')}.")


def drop(
    *, yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False, target: Target
) -> None:
    """Delete the index, with all its documents."""
    from indexer.cli.views.printer import counted

    with target.open() as opened:
        if not yes:
            documents = counted(opened.status().documents, "document")
            print(
                f"Drop the index '{target.index}' and its {documents}? [y/N] ",
                end="",
                file=sys.stderr,
                flush=True,
            )
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise InputError("Nothing was dropped. Answer y, or give --yes.")
        opened.drop()
    tell(f"Dropped the index '{target.index}'.", to_stdout=True)


def cluster(
    *,
    k: Annotated[
        int | None, Option("--k", metavar="N", help="How many clusters.  [default: by the index's size]")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same clusters.")] = 0,
    format: Format = "table",
    workers: Workers = None,
    target: Target,
) -> None:
    """Sort the index's documents into topics with k-means.

    Example: trunglap cluster --k 10
    """
    from indexer.cli.views.index import print_clustering
    from indexer.cli.views.progress import Reporter

    with target.open(workers) as index, Reporter() as reporter:
        clustering = index.cluster(k, seed=seed, observer=reporter)
    print_clustering(format, clustering)
