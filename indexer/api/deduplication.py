"""Cleaning files, or records in memory, of duplicates and of a test set's items."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from indexer.api.index import Index, searcher_of
from indexer.api.outputs import check_report
from indexer.api.sources import HeldRecords, Name, Records, files_or_records
from indexer.deduplication import options as defaults
from indexer.deduplication.files import Deduplicated, Deduplication
from indexer.deduplication.keep_rules import KeepRule
from indexer.deduplication.options import Policy
from indexer.deduplication.outputs import Outputs
from indexer.deduplication.stages.against import Against
from indexer.deduplication.stages.held_out import HeldOut
from indexer.deduplication.stages.read import InMemory
from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.pipeline.observer import Observer
from indexer.readers import ReadOptions, Shard, Sourced, read_shard, shards_of
from indexer.search.options import Search
from indexer.writers.output_files import STDOUT
from indexer.writers.records import format_of

_RECORDS = "records"


def dedupe(
    inputs: Name | Sequence[Name] | Records,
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
    test_set: Name | Sequence[Name] | Records | None = None,
    test_field: str | Sequence[str] | None = None,
    exact_only: bool = False,
    mark: str | None = None,
    timezone: str | None = None,
) -> Deduplicated:
    """Write to `output` the records that are no copy of another, and to `groups` what went and why.

    An `output` that is a folder, or ends in a slash, gets a file for each input. Without `list_groups` the
    result has the counts but not the groups or the mask, whose memory would follow the corpus.
    """
    given, evidence, options = files_or_records(inputs), evidence or Evidence(), options or ReadOptions()
    verdicts = frozenset([drop_on] if isinstance(drop_on, str) else drop_on)
    if verdicts and not against:
        raise InputError("--drop-on applies to what an index holds. Give --against too.")
    searcher = against and searcher_of(against, Search(top=0, include_self=True), Matcher(evidence=evidence))
    if test_field and test_set is None:
        raise InputError("--test-field names the text of a test set's items. Give --test-set too.")
    policy = Policy(
        keep=KeepRule(keep, date_field, timezone),
        evidence=evidence,
        min_coverage=min_coverage,
        drop_contained=drop_contained,
        exact_only=exact_only,
    )
    tested = [] if test_set is None else files_or_records(test_set)
    test_sets = _test_sets(tested, options, test_field)
    if against and "partial" in verdicts:
        test_sets.append(HeldOut(against.status().index, against.export(), is_index=True))
    run = Deduplication(
        policy=policy,
        options=options,
        against=Against(searcher, verdicts, policy.droppable) if searcher else None,
        test_sets=test_sets,
        cut_repeated=cut_repeated,
        sizes=defaults.SIZES,
        work_dir=_path(work_dir),
        scheduler=scheduler,
        workers=workers,
        observer=observer or Observer(),
    )
    if report:
        check_report(Path(Path(report).name), [])  # its folder may be yet to be made, and is checked later
    outputs = Outputs(_path(output), _is_folder(output), _path(groups), _path(report), report_language, mark)
    if isinstance(tested, list):
        outputs.check(tested, _path(work_dir))  # a test set is an input too, and is never overwritten
    if isinstance(given, list):
        return run.run(given, outputs, list_groups)
    if outputs.is_folder:
        raise InputError(f"{output} is a folder. For records in memory, give a file's name, or use `mask`.")
    read, is_parquet = given.read, outputs.kept and format_of(outputs.kept) == "parquet"
    table = given.table() if given.table and is_parquet else None
    return run.run(
        InMemory(Shard(_RECORDS, "-"), lambda _, options: read(_RECORDS, options), table),
        outputs,
        list_groups,
    )


def _test_sets(
    given: list[str] | HeldRecords, options: ReadOptions, fields: str | Sequence[str] | None
) -> list[HeldOut]:
    """A test set seldom has the corpus's fields, so its text is sought under the usual names as well."""
    plain = ReadOptions(language=options.language)
    choices = [replace(plain, text_field=fields or options.text_field), replace(plain, text_field=fields)]
    if isinstance(given, list):
        return [
            HeldOut(shard.name, _items(partial(read_shard, shard), choices)) for shard in shards_of(given)
        ]
    return [HeldOut("test_set", _items(partial(given.read, "test_set"), choices))]


def _items(
    read: Callable[[ReadOptions], Iterator[Sourced]], choices: Sequence[ReadOptions]
) -> Iterator[Document | Rejected]:
    for options in dict.fromkeys(choices):
        found = (one.outcome for one in read(options))
        try:
            first = list(islice(found, 1))
        except InputError as error:
            fault = str(error).replace("--text-field", "--test-field")
        else:
            yield from chain(first, found)
            return
    raise InputError(fault)


def _path(name: Name | None) -> Path | None:
    return Path(name) if name else None


def _is_folder(name: Name | None) -> bool:
    if not name or Path(name) == STDOUT:
        return False
    return os.fspath(name).endswith(("/", os.sep)) or Path(name).is_dir()
