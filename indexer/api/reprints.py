"""Finding which outlets of a crawl reprint which."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from indexer.api.index import Index
from indexer.api.sources import Name, Records, files_or_records
from indexer.dates import period_given, zone_named
from indexer.errors import InputError
from indexer.pipeline.observer import Observer
from indexer.readers import ReadOptions, Shard, read_shard, shards_of
from indexer.report.labels import Labels
from indexer.reprinting.articles import Fields
from indexer.reprinting.folder import Folder
from indexer.reprinting.job import Reprinting
from indexer.reprinting.results import Reprints


def reprints(
    crawl: Name | Sequence[Name] | Records,
    output: Name | None = None,
    *,
    against: Index | None = None,
    ours: str | Sequence[str] = (),
    outlet_field: str | None = None,
    date_field: str | None = None,
    since: str | date | None = None,
    timezone: str | None = None,
    options: ReadOptions | None = None,
    language: str = "vi",
    workers: int | None = None,
    observer: Observer | None = None,
) -> Reprints:
    """Tie each copy in a crawl to the earliest article that it takes from, and write the pages to `output`.

    `ours` keeps the copies of these outlets' articles, and `since` the copies from that time on.
    """
    given, zone, labels = files_or_records(crawl), zone_named(timezone), Labels(language)
    folder = Folder(Path(output), labels) if output else None
    if folder:
        folder.check()
    if against and not against.status().documents:
        raise InputError("The index of --against is empty. Check --store and --index.")
    job = Reprinting(
        fields=Fields(outlet_field, date_field, timezone),
        ours=[ours] if isinstance(ours, str) else ours or (),
        since=None if since is None else period_given("--since", since, datetime.now(UTC), zone)[0],
        archive=against.export if against else None,
        folder=folder,
        workers=workers,
        observer=observer or Observer(),
    )
    options = options or ReadOptions()
    if isinstance(given, list):
        shards = [one for one in shards_of(given) if not (folder and one.path and folder.writes(one.path))]
        return job.run(shards, read_shard, options)
    read = given.read
    return job.run([Shard("records", "-")], lambda shard, options: read(shard.name, options), options)
