"""Who reprinted what, and the totals of each outlet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import median
from typing import Any, ClassVar

from indexer.document import Rejected
from indexer.reprinting.credits import How
from indexer.reprinting.taking import Kind
from indexer.results import Passage


@dataclass(frozen=True, kw_only=True)
class Reprint:
    """A copy, and the earliest article that it was found to take from."""

    COLUMNS: ClassVar = (
        *("copy", "original", "copy_outlet", "original_outlet", "kind", "share", "lag_hours", "credit"),
        *("credit_line", "copy_share", "order_unclear", "copy_url", "original_url", "copy_date"),
        "original_date",
    )

    copy: str
    original: str
    copy_outlet: str
    original_outlet: str
    kind: Kind
    share: float
    """How much of the original the copy has."""
    lag_hours: float
    credit: How
    credit_line: str
    copy_share: float
    """How much of the copy is from the original."""
    order_unclear: bool
    """Whether the dates fail to show that the copy came later. `lag_hours` is never below 0."""
    copy_url: str
    original_url: str
    copy_date: datetime
    original_date: datetime
    """A date that names no zone, and was given none, has none here."""
    copy_title: str
    original_title: str
    passages: tuple[Passage, ...] = field(repr=False)
    """`query` is the span in the copy, and `match` that in the original."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        return {name: getattr(self, name) for name in self.COLUMNS} | {
            "share": round(self.share, 4),
            "lag_hours": round(self.lag_hours, 2),
            "copy_share": round(self.copy_share, 4),
            "copy_date": self.copy_date.isoformat(),
            "original_date": self.original_date.isoformat(),
        }


@dataclass(frozen=True)
class Outlet:
    """One outlet's totals. But for `given`, they are of what it took."""

    name: str
    articles: int
    given: int
    taken: int
    excerpts: int
    """How many of `taken` are no whole reprints."""
    credited: int
    """How many link to the original or name its outlet."""
    agency_credited: int
    median_lag_hours: float | None
    median_share: float | None

    @property
    def share_taken(self) -> float:
        """How many of its articles are copies."""
        return self.taken / self.articles if self.articles else 0.0


@dataclass(frozen=True)
class Reprints:
    """What a crawl holds. Iterating over it gives the rows."""

    rows: Sequence[Reprint]
    """The latest copy first."""
    outlets: Sequence[Outlet]
    """Those that are in some row, the one that took most first."""
    articles: int
    """How many were compared."""
    unplaced: int
    """How many more were left out, as they have no date or no outlet."""
    rejected: Sequence[Rejected]

    def __iter__(self) -> Iterator[Reprint]:
        return iter(self.rows)


def outlets_in(rows: Iterable[Reprint], articles: Mapping[str, int]) -> list[Outlet]:
    """`articles` is how many each outlet has."""
    given: dict[str, int] = defaultdict(int)
    taken: dict[str, list[Reprint]] = defaultdict(list)
    for row in rows:
        given[row.original_outlet] += 1
        taken[row.copy_outlet].append(row)
    outlets = [_totals(name, articles.get(name, 0), given[name], taken[name]) for name in {*given, *taken}]
    return sorted(outlets, key=lambda outlet: (-outlet.taken, -outlet.given, outlet.name))


def _totals(name: str, articles: int, given: int, taken: Sequence[Reprint]) -> Outlet:
    return Outlet(
        name,
        articles,
        given,
        len(taken),
        sum(row.kind == "excerpt" for row in taken),
        sum(row.credit in ("linked", "named") for row in taken),
        sum(row.credit == "agency" for row in taken),
        median(row.lag_hours for row in taken) if taken else None,
        median(row.share for row in taken) if taken else None,
    )
