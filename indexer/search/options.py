"""What users can change about a search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from indexer.errors import InputError, require_between
from indexer.search.filters import Filters

MODES = ("bm25", "clusters", "scan")
MAX_COPIES = 1000
"""How many copies one answer can list. With more, it is `truncated`."""
_MOST_PROBED = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Search:
    """Which candidates are looked at, and which are listed."""

    top: int = 5
    """Related documents fill the list up to this length. Copies are listed beyond it."""
    mode: str = "bm25"
    probe: int = 2
    """How many of the query's nearest clusters are used."""
    min_similarity: float = 0.0
    include_self: bool = False
    show_boilerplate: bool = False
    max_copies: int = MAX_COPIES
    """Stop at this many copies. `exact` and `near` are sought first."""
    where: Mapping[str, Any] | Sequence[str] = ()
    """Metadata that a candidate must have. `{"site": ["a", "b"]}`, or `["site=a", "site=b"]`, is either."""
    where_not: Mapping[str, Any] | Sequence[str] = ()
    different: Sequence[str] = ()
    """Fields in which a candidate must share no value with the query."""
    since: str | date | None = None
    until: str | date | None = None
    """A date, or a time before now such as `7d` or `12h`. Both ends are included."""
    date_field: str | None = None
    """Where the date is, if not under a usual name."""
    timezone: str | None = None
    """The zone of the dates that name none, such as `+07:00` or `Asia/Ho_Chi_Minh`."""

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise InputError(f"{self.mode!r} is not a mode. Use one of: {', '.join(MODES)}.")
        require_between("--top", self.top, 0, MAX_COPIES, whole=True)
        require_between("--max-copies", self.max_copies, 1, MAX_COPIES, whole=True)
        require_between("--probe", self.probe, 1, _MOST_PROBED, whole=True)
        require_between("--min-similarity", self.min_similarity, 0, 1)
        for name in ("include_self", "show_boilerplate"):
            if getattr(self, name) not in (True, False, None):
                raise InputError(f"Give `{name}` True or False, not {getattr(self, name)!r}.")
        filters_of(self)


def filters_of(search: Search) -> Filters:
    return Filters(
        search.where,
        search.where_not,
        search.different,
        search.since,
        search.until,
        search.date_field,
        search.timezone,
    )
