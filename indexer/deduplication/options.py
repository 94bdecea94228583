"""What a run of the stages is asked to do, and in pieces of what size."""

from dataclasses import dataclass, field

from indexer.deduplication.keep_rules import KeepRule
from indexer.deduplication.stories import check_min_coverage
from indexer.matching.options import Evidence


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

    def __post_init__(self) -> None:
        check_min_coverage(self.min_coverage)
