"""Cleaning files of duplicates."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from indexer.api.index import Index, searcher_of
from indexer.api.outputs import check_report
from indexer.api.sources import Name, input_names
from indexer.deduplication import options as defaults
from indexer.deduplication.files import Deduplicated, Deduplication
from indexer.deduplication.keep_rules import KeepRule
from indexer.deduplication.options import Policy
from indexer.deduplication.outputs import Outputs
from indexer.deduplication.stages.against import Against
from indexer.errors import InputError
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.pipeline.observer import Observer
from indexer.readers.options import ReadOptions
from indexer.search.options import Search
from indexer.writers.output_files import STDOUT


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
    date_field: str | None = None,
    min_coverage: float | None = None,
    drop_contained: bool = False,
    drop_on: Iterable[str] = (),
    cut_repeated: int | None = None,
    report: Name | None = None,
    report_language: str = "vi",
    work_dir: Name | None = None,
    scheduler: str | None = None,
    list_groups: bool = True,
) -> Deduplicated:
    """Write to `output` the records that are no copy of another, and to `groups` what went and why.

    An `output` that is a folder, or ends in a slash, gets a file for each input. Without `list_groups` the
    result has the counts but not the groups, whose memory would follow the corpus.
    """
    names, evidence = [os.fspath(name) for name in input_names(inputs)], evidence or Evidence()
    verdicts = frozenset([drop_on] if isinstance(drop_on, str) else drop_on)
    if verdicts and not against:
        raise InputError("--drop-on applies to what an index holds. Give --against too.")
    searcher = against and searcher_of(against, Search(top=0, include_self=True), Matcher(evidence=evidence))
    run = Deduplication(
        policy=Policy(
            keep=KeepRule(keep, date_field),
            evidence=evidence,
            min_coverage=min_coverage,
            drop_contained=drop_contained,
        ),
        options=options or ReadOptions(),
        against=Against(searcher, verdicts) if searcher else None,
        cut_repeated=cut_repeated,
        sizes=defaults.SIZES,
        work_dir=_path(work_dir),
        scheduler=scheduler,
        workers=workers,
        observer=observer or Observer(),
    )
    if report:
        check_report(Path(Path(report).name), [])  # its folder may be yet to be made, and is checked later
    outputs = Outputs(_path(output), _is_folder(output), _path(groups), _path(report), report_language)
    return run.run(names, outputs, list_groups)


def _path(name: Name | None) -> Path | None:
    return Path(name) if name else None


def _is_folder(name: Name | None) -> bool:
    if not name or Path(name) == STDOUT:
        return False
    return os.fspath(name).endswith(("/", os.sep)) or Path(name).is_dir()
