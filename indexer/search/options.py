"""What users can change about a search."""

from dataclasses import dataclass

from indexer.errors import InputError

MODES = ("bm25", "clusters", "scan")
MAX_COPIES = 1000
"""How many copies one answer lists. With more, it is `truncated`."""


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

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise InputError(f"{self.mode!r} is not a mode. Use one of: {', '.join(MODES)}.")
        if not 0 <= self.top <= MAX_COPIES:
            raise InputError(f"Give --top a number from 0 to {MAX_COPIES}.")
        if self.probe < 1:
            raise InputError("Give --probe 1 or more.")
        if not 0 <= self.min_similarity <= 1:
            raise InputError("Give --min-similarity a number from 0 to 1.")
