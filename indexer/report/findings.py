"""What each source holds of a checked text, in the form from which a page works out every share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, get_args

from indexer.analysis.arrays import Ints
from indexer.report.excerpts import merged
from indexer.results import Span

Use = Literal["copied", "reworded", "translated", "uncited_quoted", "cited", "own_earlier"]
USES: tuple[Use, ...] = get_args(Use)
"""What an author may have done with a source's text. Where several apply, the first gives the colour."""
WORDINGS = USES[:3]
"""The uses that a passage's own kind tells, the closest first. A syllable counts only for the closest."""

Marked = tuple[str, Span, Span]
"""A use, its span in the text, and the same stretch among the syllables that count."""


class Claim(NamedTuple):
    """A stretch that a source's passage accounts for. The pages' scripts read these too."""

    source: int
    passage: int
    use: str
    span: Span
    syllables: Span


class Dismissal(NamedTuple):
    """A reader's decision that a source, or one passage of it, is no copying. It is a row of the file."""

    submission: str
    source: str
    passage: Span | None = None
    """In the submission's text. With none, all of the source is dismissed."""
    note: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value}


class Assessment(NamedTuple):
    """What a class's review adds to an answer."""

    size: int
    """How many syllables the shares are of."""
    quoted: float
    marks: Sequence[Sequence[Marked]]
    origins: Sequence[str]
    """As `marks`, one for each of the answer's matches."""
    chapters: Sequence[tuple[str, Span]]
    """Each title, and its stretch among the syllables that count."""
    dismissals: Sequence[Dismissal] = ()
    authors: Sequence[str] = ()
    """The student's number, or a group's members."""


def marks_within(marks: Iterable[Marked], span: Span, starts: Ints) -> Iterator[Marked]:
    """The parts of these marks that lie in a span. `starts` has where each syllable of the text begins."""
    for use, (start, end), (first, _) in marks:
        if (cut := (max(start, span[0]), min(end, span[1])))[0] < cut[1]:
            opening, low, high = starts.searchsorted([start, *cut]).tolist()
            if low < high:
                yield use, cut, (first + low - opening, first + high - opening)


def syllables_used(claims: Sequence[Claim], use: str, within: Span | None = None) -> int:
    """How many syllables have this use, and no closer wording in any source."""

    def count(*uses: str) -> int:
        runs = merged(claim.syllables for claim in claims if claim.use in uses)
        if within:
            runs = [(max(first, within[0]), min(end, within[1])) for first, end in runs]
        return sum(max(end - first, 0) for first, end in runs)

    closer = WORDINGS[: WORDINGS.index(use)] if use in WORDINGS else ()
    return count(*closer, use) - count(*closer)
