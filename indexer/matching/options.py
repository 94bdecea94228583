"""What users can change about how two texts are compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from indexer.errors import InputError
from indexer.matching.scoring.weights import Weighting, heading_weights, type_weights

MEASURES = ("fuzzy", "euclidean", "cosine", "jaccard", "pearson", "divergence", "rms")
LOWER_IS_CLOSER = ("divergence", "rms")


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """How a pair is scored. It changes scores and order, never verdicts."""

    measure: str = "fuzzy"
    rules: Mapping[str, str] = field(default_factory=dict)
    """Word type to influence, as in `{"number": "large"}`."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """Word type to weight. It overrides the type's rule."""
    heading_weights: Mapping[str, float] = field(default_factory=dict)
    """`title`, or `h1` to `h6`, to how many times a word counts there."""
    stem: bool = True

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise InputError(f"{self.measure!r} is not a measure. Use one of: {', '.join(MEASURES)}.")
        weighting_of(self)


def weighting_of(scoring: Scoring) -> Weighting:
    return Weighting(
        type_weights(scoring.rules, scoring.weights), heading_weights(scoring.heading_weights), scoring.stem
    )


DEFAULT_WEIGHTING = weighting_of(Scoring())


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What counts as copying."""

    min_passage: int = 30
    """The shortest passage, in syllables."""
    ignore: Sequence[str] = ()
    """Texts that anyone may use: a footer, a statute, a thesis template."""
    skip_quotes: bool = False
    skip_references: bool = False
    min_overlap: float = 0.0
    """Reject a pair early, unaligned, if their sets of word forms have a lower Jaccard index."""
    reworded: bool = False
    """Also look for passages that say the same in other words."""

    def __post_init__(self) -> None:
        if self.min_passage < 5:
            raise InputError("Any two texts share passages that short. Give --min-passage 5 or more.")
        if not 0 <= self.min_overlap <= 1:
            raise InputError("--min-overlap is a share. Give a number from 0 to 1.")
        if isinstance(self.ignore, str):
            raise InputError("`ignore` is a list of texts. Put the one text in a list.")
        if not all(isinstance(text, str) for text in self.ignore):
            raise InputError("`ignore` is a list of texts. For a file, give the texts that `read` yields.")
