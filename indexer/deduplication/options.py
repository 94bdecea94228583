"""What a run of the stages is asked to do, and in pieces of what size."""

from collections.abc import Collection
from dataclasses import dataclass, field

from indexer.deduplication.keep_rules import KeepRule
from indexer.errors import InputError
from indexer.matching.options import Evidence
from indexer.results import SAFE_TO_DROP, Match


@dataclass(frozen=True, kw_only=True)
class Sizes:
    """The most that one task holds. They set memory and the number of files, and change no result."""

    unit_files: int = 512
    unit_bytes: int = 8_000_000
    """Small files are read together, up to this many and this much."""
    part_records: int = 4096
    part_characters: int = 8_000_000
    block_documents: int = 25_000
    block_syllables: int = 12_000_000
    partition_rows: int = 1_000_000
    batch_rows: int = 200_000
    """Of a partition at once: one key may have a row from every document."""
    cases: int = 128
    case_syllables: int = 100_000
    searches: int = 128


SIZES = Sizes()


@dataclass(frozen=True, kw_only=True)
class Policy:
    """Which documents go, and which of a group stays."""

    keep: KeepRule
    evidence: Evidence = field(default_factory=Evidence)
    min_coverage: float | None = None
    drop_contained: bool = False
    exact_only: bool = False

    def __post_init__(self) -> None:
        check_min_coverage(self.min_coverage)
        if self.exact_only and (self.min_coverage or self.drop_contained):
            raise InputError(
                "--exact-only drops less, and --min-coverage and --drop-contained more. Give only one kind."
            )

    @property
    def droppable(self) -> Collection[str]:
        """The verdicts of a copy that goes."""
        return ("exact",) if self.exact_only else SAFE_TO_DROP


def check_min_coverage(min_coverage: float | None) -> None:
    if min_coverage is not None and not (isinstance(min_coverage, int | float) and 0 < min_coverage <= 1):
        raise InputError("--min-coverage is a share. Give a number above 0 and up to 1, such as 0.6.")


def is_same_story(match: Match, min_coverage: float | None) -> bool:
    """Whether it is `exact` or `near`, or `partial` with passages that cover that share of both texts."""
    if match.verdict != "partial" or min_coverage is None:
        return match.verdict in SAFE_TO_DROP
    return match.reason != "unread_parts" and min(match.coverage.query, match.coverage.match) >= min_coverage
