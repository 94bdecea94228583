"""Cleaning files of duplicates."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from indexer import readers
from indexer.api.index import Index, searcher_of
from indexer.api.sources import Name, input_names
from indexer.deduplication.files import Deduplicated, Deduplication, Kept
from indexer.deduplication.groups import Group
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.pipeline.observer import Observer
from indexer.readers.options import ReadOptions
from indexer.search.options import Search
from indexer.writers.output_files import check_outputs, write_whole
from indexer.writers.records import check_format, group_chunks, kept_chunks


def dedupe(
    inputs: Name | Sequence[Name],
    output: Name | None = None,
    *,
    groups: Name | None = None,
    keep: str = "longest",
    against: Index | None = None,
    options: ReadOptions | None = None,
    evidence: Evidence | None = None,
    workers: int | None = None,
    observer: Observer | None = None,
) -> Deduplicated:
    """Write to `output` the records that are no copy of another, and to `groups` what went and why."""
    names, matcher = input_names(inputs), Matcher(evidence=evidence)
    outputs = [Path(path) for path in (output, groups) if path]
    check_outputs(outputs, names)
    for path in outputs:
        check_format(path)
    records = readers.read_sourced(names, options or ReadOptions())
    searcher = searcher_of(against, Search(top=0, include_self=True), matcher) if against else None

    def write(kept: Kept, found: list[Group]) -> None:
        files: list[tuple[Path, Iterable[bytes]]] = []
        if groups:
            files.append((Path(groups), group_chunks(map(Group.to_dict, found), Path(groups))))
        if output:
            files.append((Path(output), kept_chunks(kept, Path(output))))
        write_whole(files)

    return Deduplication(keep, matcher, searcher, workers, observer or Observer()).run(records, write)
