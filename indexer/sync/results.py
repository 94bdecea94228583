"""What a sync reports."""

from dataclasses import asdict, dataclass
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class SyncChange:
    """One thing that a sync did, or in a dry run would do."""

    change: Literal["added", "updated", "deleted", "written"]
    """`written` is the story id, to the user's document. The rest happen in trunglap's index."""
    id: str
    story_id: str | None = None
    was: Any = None
    """The story id before, or for `written`, what the field held."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        return asdict(self)


@dataclass
class Synced:
    """What came of one round, in documents."""

    added: int = 0
    updated: int = 0
    deleted: int = 0
    unchanged: int = 0
    """How many were read, and needed no change."""
    written: int = 0
    rejected: int = 0
    deferred: int = 0
    """How many were being edited at each try to write their story id. The next round tries again."""
    seconds: float = 0.0
    dry_run: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        return asdict(self) | {"seconds": round(self.seconds, 3)}
