"""Groups of one document to keep and its copies."""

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
    """Why it goes, where it is not `exact` or `near`: `story`, `contained` or `leak`."""
    leaks: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """With `drop_on`, the id of every indexed item that it holds text of."""


@dataclass
class Group:
    """Each duplicate was compared with the very document that is kept."""

    keep: str
    duplicates: list[Duplicate] = field(default_factory=list)
    in_index: bool = False
    """Whether `keep` is not an input, but in the index that the inputs were set against."""
    origin: str = field(default="", compare=False, kw_only=True)
    """The file and row of `keep`."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        return group_entry(self, list(map(duplicate_entry, self.duplicates)))


def group_entry(group: Group, duplicates: Iterable[dict[str, Any]]) -> dict[str, Any]:
    optional = {"in_index": group.in_index, "origin": group.origin}
    return {"keep": group.keep, "duplicates": duplicates} | _given(optional)


def duplicate_entry(one: Duplicate) -> dict[str, Any]:
    optional = {"origin": one.origin, "cause": one.cause, "leaks": list(one.leaks)}
    return {"id": one.id, "verdict": one.verdict, "similarity": round(one.similarity, 4)} | _given(optional)


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def streamed_groups(book: ledger.Ledger) -> Iterator[tuple[Group, Iterator[Duplicate]]]:
    """Each group, empty, and its duplicates apart: there may be a million."""
    for drops in book.groups():
        first = next(drops)
        group = Group(first.keep, in_index=isinstance(first.keeper, str), origin=first.keep_origin)
        yield group, map(_duplicate, chain([first], drops))


def listed_groups(book: ledger.Ledger) -> list[Group]:
    return [replace(group, duplicates=list(duplicates)) for group, duplicates in streamed_groups(book)]


def _duplicate(drop: ledger.Drop) -> Duplicate:
    cause = "" if drop.verdict in SAFE_TO_DROP else drop.cause
    return Duplicate(
        drop.name, drop.verdict, drop.similarity, origin=drop.origin, cause=cause, leaks=drop.items
    )


def groups_in(
    store: Store,
    keep: str,
    matcher: Matcher,
    workers: int | None,
    observer: Observer,
    min_coverage: float | None = None,
    date_field: str | None = None,
) -> list[Group]:
    if keep == "first":
        raise InputError("An index does not know which document came first. Use --keep longest or earliest.")
    policy = Policy(keep=KeepRule(keep, date_field), evidence=matcher.evidence, min_coverage=min_coverage)
    observer.begin("Reading", store.info().documents)
    with work_folder(None) as folder, runner_for(workers, None, folder) as runner:
        unit = Unit(folder.keyed("read"), lambda: (Record(stored.document) for stored in store.scan()))
        grouped = Grouping(folder, policy, SIZES, runner, observer).run([unit])
        with ledger.opened(grouped.ledger.path) as book:
            return listed_groups(book)
