"""Groups of one document to keep and its copies."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from indexer.deduplication import ledger
from indexer.deduplication.grouping import Grouping
from indexer.deduplication.keep_rules import KeepRule
from indexer.deduplication.options import SIZES, Policy
from indexer.deduplication.stages.read import Unit
from indexer.deduplication.work.corpus import Record
from indexer.deduplication.work.folder import work_folder
from indexer.deduplication.work.runner import runner_for
from indexer.errors import InputError
from indexer.matching.matcher import Matcher
from indexer.pipeline.observer import Observer
from indexer.results import SAFE_TO_DROP, Verdict
from indexer.stores.protocol import Store


@dataclass(frozen=True, slots=True)
class Duplicate:
    id: str
    verdict: Verdict
    similarity: float
    origin: str = field(default="", compare=False, kw_only=True)
    """Its file and row. A stored document has none."""
    cause: str = field(default="", compare=False, kw_only=True)
    """Why it goes, if not as a copy: `story`, `contained` or `leak`."""
    leaks: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """The id of every test item that it leaks."""
    confidence: float = field(default=1.0, compare=False, kw_only=True)
    """The estimated chance that dropping it loses nothing. A leak goes whatever is lost, and has 1."""
    reason: str = field(default="", compare=False, kw_only=True)
    differences: tuple[tuple[str, str], ...] = field(default=(), compare=False, kw_only=True)
    """What it has, and what the kept document has in that place."""


@dataclass
class Group:
    """Each duplicate was compared with the very document that is kept."""

    keep: str
    duplicates: list[Duplicate] = field(default_factory=list)
    in_index: bool = False
    """Whether `keep` is not an input, but in the index that the inputs were set against."""
    origin: str = field(default="", compare=False, kw_only=True)
    """The file and row of `keep`."""
    in_test_set: bool = field(default=False, kw_only=True)
    """Whether `keep` is not an input, but an item of a test set."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        return group_entry(self, list(map(duplicate_entry, self.duplicates)))


def group_entry(group: Group, duplicates: Iterable[dict[str, Any]]) -> dict[str, Any]:
    optional = {"in_index": group.in_index, "in_test_set": group.in_test_set, "origin": group.origin}
    return {"keep": group.keep, "duplicates": duplicates} | _given(optional)


def duplicate_entry(one: Duplicate) -> dict[str, Any]:
    optional = {
        "reason": one.reason,
        "differences": [{"dropped": dropped, "kept": kept} for dropped, kept in one.differences],
        "origin": one.origin,
        "cause": one.cause,
        "leaks": list(one.leaks),
    }
    figures = {"similarity": round(one.similarity, 4), "confidence": round(one.confidence, 4)}
    return {"id": one.id, "verdict": one.verdict} | figures | _given(optional)


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def streamed_groups(book: ledger.Ledger) -> Iterator[tuple[Group, Iterator[Duplicate]]]:
    """Each group, empty, and its duplicates apart: there may be a million."""
    for drops in book.groups():
        first = next(drops)
        is_item, origin = isinstance(first.keeper, str), first.keep_origin
        group = Group(
            first.keep, [], is_item and not origin, origin=origin, in_test_set=is_item and bool(origin)
        )
        yield group, map(_duplicate, chain([first], drops))


def listed_groups(book: ledger.Ledger) -> list[Group]:
    return [replace(group, duplicates=list(duplicates)) for group, duplicates in streamed_groups(book)]


def _duplicate(drop: ledger.Drop) -> Duplicate:
    reason, differences, leaks = json.loads(drop.grounds)
    return Duplicate(
        drop.name,
        drop.verdict,
        drop.similarity,
        origin=drop.origin,
        cause=drop.cause if drop.cause == "leak" or drop.verdict not in SAFE_TO_DROP else "",
        leaks=tuple(leaks),
        confidence=drop.confidence,
        reason=reason,
        differences=tuple(map(tuple, differences)),
    )


def groups_in(
    store: Store,
    keep: str,
    matcher: Matcher,
    workers: int | None,
    observer: Observer,
    min_coverage: float | None = None,
    date_field: str | None = None,
    timezone: str | None = None,
) -> list[Group]:
    if keep == "first":
        raise InputError("An index does not know which document came first. Use --keep longest or earliest.")
    policy = Policy(
        keep=KeepRule(keep, date_field, timezone), evidence=matcher.evidence, min_coverage=min_coverage
    )
    observer.begin("Reading", store.info().documents)
    with work_folder(None) as folder, runner_for(workers, None, folder) as runner:
        unit = Unit(folder.keyed("read"), lambda: (Record(stored.document) for stored in store.scan()))
        grouped = Grouping(folder, policy, SIZES, runner, observer).run([unit])
        with ledger.opened(grouped.ledger.path) as book:
            return listed_groups(book)
