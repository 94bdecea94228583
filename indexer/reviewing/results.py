"""What a review returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from indexer.document import ReadWarning
from indexer.report.templating import title_of
from indexer.results import Answer

SHARES = ("copied", "from_library", "from_peers", "reworded", "quoted")


@dataclass(frozen=True, kw_only=True)
class Reviewed:
    """One submission's row. Shares are of its text without front matter and references; None if unread."""

    id: str
    name: str
    files: tuple[str, ...]
    copied: float | None = None
    from_library: float | None = None
    from_peers: float | None = None
    """It may overlap `from_library`: two classmates can copy one book."""
    reworded: float | None = None
    quoted: float | None = None
    top_source: str | None = None
    """The id of the submission or stored document that holds most of it."""
    peers: dict[str, float] = field(default_factory=dict)
    """By id, the classmates who hold enough of it to be in its group, and the share that each holds."""
    group: int | None = None
    report: Path | None = None
    """The page that is safe to send to the student."""
    answer: Answer = field(repr=False)
    """Its sources and passages, the largest share first. It names classmates."""

    @property
    def warnings(self) -> tuple[ReadWarning, ...]:
        return self.answer.warnings

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        shares = {name: getattr(self, name) for name in SHARES}
        return {
            "id": self.id,
            "name": self.name,
            **{name: share and round(share, 4) for name, share in shares.items()},
            "top_source": self.top_source,
            "group": self.group,
            "warnings": [warning._asdict() for warning in self.warnings],
            "report": self.report and str(self.report),
            "files": list(self.files),
        }


@dataclass(frozen=True)
class Review:
    submissions: tuple[Reviewed, ...]
    """The most copied first, and the unread last."""
    front_matter: tuple[str, ...]
    """What was set aside as the cover and the question, as one typical submission has it."""


def top_source_name(row: Reviewed) -> str:
    """As a person would call it."""
    return next((title_of(match.document) or match.id for match in row.answer.matches), "")
