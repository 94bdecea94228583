"""What a review returns. Every share is counted from the marks of the sources that stand."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from indexer.document import ReadWarning
from indexer.report.excerpts import merged
from indexer.report.findings import USES, Use
from indexer.report.templating import title_of
from indexer.results import Answer, Match, Span

Origin = Literal["classmate", "library", "own_earlier"]
SHARES = ("copied", "from_library", "from_peers", "reworded", "quoted")


class Mark(NamedTuple):
    """A stretch of a submission that one source holds, and the use that the student made of it."""

    use: Use
    span: Span
    syllables: Span
    """The same stretch, from and up to, among the syllables that count."""


@dataclass(frozen=True, kw_only=True)
class Source:
    """A document that holds some of a submission."""

    match: Match = field(repr=False)
    origin: Origin
    marks: tuple[Mark, ...]
    shares: dict[Use, float]
    """Of the submission, for each use that its marks have."""
    links: bool = False
    """Whether it is a classmate who holds enough to be in the student's group."""
    dismissed: bool = False

    @property
    def id(self) -> str:
        return self.match.id

    @property
    def share(self) -> float:
        return sum(self.shares.values())

    def to_dict(self) -> dict[str, Any]:
        shares = {str(use): round(share, 4) for use, share in self.shares.items()}
        return {"id": self.id, "origin": self.origin, **shares, "dismissed": self.dismissed}


@dataclass(frozen=True)
class Chapter:
    title: str
    copied: float
    span: Span
    syllables: Span
    """From and up to, among the syllables that count."""


@dataclass(frozen=True, kw_only=True)
class Reviewed:
    """One submission's row. Shares are of its text without front matter and references; None if unread."""

    id: str
    name: str
    files: tuple[str, ...]
    number: str | None = None
    """The student's number, from the roster or the path."""
    members: tuple[str, ...] = ()
    """The names of a group's members, where a group handed it in."""
    size: int = 0
    """How many of its syllables count."""
    copied: float | None = None
    from_library: float | None = None
    from_peers: float | None = None
    """It may overlap `from_library`: two classmates can copy one book."""
    reworded: float | None = None
    translated: float | None = None
    quoted: float | None = None
    """What stands in quotation marks, whether or not a source was found."""
    cited: float | None = None
    uncited_quoted: float | None = None
    own_earlier: float | None = None
    chapters: tuple[Chapter, ...] = ()
    sources: tuple[Source, ...] = field(default=(), repr=False)
    """One for each of the answer's matches, in their order."""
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
        shares = {name: getattr(self, name) for name in (*SHARES, *USES)}
        return {
            "id": self.id,
            "name": self.name,
            "number": self.number,
            "members": list(self.members),
            **{name: share and round(share, 4) for name, share in shares.items()},
            "chapters": [{"title": one.title, "copied": round(one.copied, 4)} for one in self.chapters],
            "sources": [source.to_dict() for source in self.sources],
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


def marked(sources: Iterable[Source], *uses: Use, within: Span | None = None) -> int:
    """How many syllables these sources mark with any of these uses."""
    runs = merged(mark.syllables for source in sources for mark in source.marks if mark.use in uses)
    if within:
        runs = [(max(first, within[0]), min(end, within[1])) for first, end in runs]
    return sum(max(end - first, 0) for first, end in runs)


def top_source_name(row: Reviewed) -> str:
    """As a person would call it."""
    return next(
        (title_of(one.match.document) or one.id for one in row.sources if one.id == row.top_source), ""
    )
