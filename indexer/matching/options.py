"""What users can change about how two texts are compared."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from indexer.errors import InputError, require_between
from indexer.matching.scoring.weights import Weighting, heading_weights, type_weights

MEASURES = ("fuzzy", "euclidean", "cosine", "jaccard", "pearson", "divergence", "rms")
LOWER_IS_CLOSER = ("divergence", "rms")
ONE_SENTENCE = 15
"""The shortest passage in a review, in syllables. Unrelated theses share hardly any run this long."""
_SHORTEST_PASSAGE = 5  # syllables: any two texts share shorter ones
_LONGEST_PASSAGE = 1_000_000_000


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
        for name in ("rules", "weights", "heading_weights"):
            if not isinstance(getattr(self, name), Mapping):
                raise InputError(f"Give `{name}` a dict, not {getattr(self, name)!r}.")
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
    """The shortest passage, in syllables. One of under 30 counts only as an unbroken run."""
    ignore: Sequence[str] = ()
    """Texts that anyone may use: a footer, a statute, a thesis template."""
    skip_quotes: bool = False
    skip_references: bool = False
    min_overlap: float = 0.0
    """Reject a pair early, unaligned, if their sets of word forms have a lower Jaccard index."""
    reworded: bool = False
    """Also look for passages that say the same in other words."""
    translated: bool = False
    """Also look for passages translated from or into Vietnamese. It needs the extra `translation`."""
    translation_model: str | os.PathLike[str] | None = None
    """A folder that holds the sentence encoder, which is then not downloaded."""

    def __post_init__(self) -> None:
        require_between("--min-passage", self.min_passage, _SHORTEST_PASSAGE, _LONGEST_PASSAGE)
        # Compiled loops take neither a float nor numpy's integer for a length.
        object.__setattr__(self, "min_passage", math.ceil(self.min_passage))
        require_between("--min-overlap", self.min_overlap, 0, 1)
        if isinstance(self.ignore, str) or not isinstance(self.ignore, Iterable):
            raise InputError("`ignore` is a list of texts. Put the one text in a list.")
        if not all(isinstance(text, str) for text in self.ignore):
            raise InputError("`ignore` is a list of texts. For a file, give the texts that `read` yields.")
