"""What a comparison, a query and an admission return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from indexer.document import Document, ReadWarning

Verdict = Literal["exact", "near", "partial", "template", "related"]
VERDICTS: tuple[Verdict, ...] = ("exact", "near", "partial", "template", "related")
SAFE_TO_DROP: tuple[Verdict, ...] = ("exact", "near")
Why = Literal[
    "boilerplate", "ignored", "quotation", "references", "cover", "form", "pledge", "thanks", "contents"
]
Span = tuple[int, int]
"""From and up to, in code points of the text as it was read."""

_DIGITS = 4


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch that both texts hold. The pages are its first and last, where the text has pages."""

    query: Span
    match: Span
    query_pages: tuple[int, int] | None = None
    match_pages: tuple[int, int] | None = None
    kind: Literal["verbatim", "reworded", "translated"] = "verbatim"
    verbatim: tuple["Passage", ...] = ()
    """The verbatim passages inside a reworded one."""

    def to_dict(self) -> dict[str, Any]:
        places = ("query", "match", "query_pages", "match_pages")
        spans = {name: list(pair) for name in places if (pair := getattr(self, name))}
        inside = {"verbatim": [one.to_dict() for one in self.verbatim]} if self.kind == "reworded" else {}
        return spans | {"kind": self.kind} | inside


@dataclass(frozen=True, slots=True)
class Discount:
    """A part of the query that was not counted as copying."""

    span: Span
    why: Why
    holders: int = 0
    """How many different documents were seen to hold it, where it is boilerplate."""

    def to_dict(self) -> dict[str, Any]:
        return {"span": list(self.span), "why": self.why, "holders": self.holders}


@dataclass(frozen=True, slots=True)
class Coverage:
    """The share of each side's syllables that lie in the passages."""

    query: float
    match: float


@dataclass(frozen=True, slots=True)
class Difference:
    """The facts of one word type that stand in each other's place."""

    query: tuple[str, ...]
    match: tuple[str, ...]
    query_spans: tuple[Span, ...]
    match_spans: tuple[Span, ...]
    """One for each of `match`, as `query_spans` has for `query`."""


@dataclass(frozen=True, slots=True)
class Edit:
    """A place where two copies differ, as each has it. One side may have nothing."""

    query: str
    match: str


@dataclass(frozen=True, slots=True)
class Match:
    """One document, set against a query."""

    id: str
    verdict: Verdict
    similarity: float
    distance: float
    score: float
    coverage: Coverage
    passages: tuple[Passage, ...]
    differences: Mapping[str, Difference]
    document: Document = field(repr=False)
    cluster: int | None = None
    measures: Mapping[str, float] = field(default_factory=dict)
    """Every measure. Only `compare` fills it."""
    reason: str = ""
    """The code of the guard that gave the verdict, or of what weighed most in the score."""
    earlier: bool | None = None
    """Whether its date is before the query's. None where it has no date."""
    query_warnings: tuple[ReadWarning, ...] = ()
    """Only `compare` fills it, having no Answer to carry them."""
    confidence: float = 0.0
    """The estimated chance that one of the two is safe to drop: 1 for `exact`, and 0 under a guard."""
    edits: tuple[Edit, ...] = ()
    """What differs, where most of both texts is shared: the weightiest places, cut short."""

    @property
    def verbatim_passages(self) -> list[Passage]:
        """Those that are listed, and those inside the reworded ones."""
        nested = ((one,) if one.kind == "verbatim" else one.verbatim for one in self.passages)
        return [one for group in nested for one in group]

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        measures = {name: round(value, _DIGITS) for name, value in self.measures.items()}
        optional = {"earlier": self.earlier, "measures": measures or None}
        return {
            "id": self.id,
            "title": self.document.title,
            "verdict": self.verdict,
            "reason": self.reason,
            "confidence": round(self.confidence, _DIGITS),
            "similarity": round(self.similarity, _DIGITS),
            "distance": round(self.distance, _DIGITS),
            "score": round(self.score, _DIGITS),
            "cluster": self.cluster,
            "coverage": {side: round(getattr(self.coverage, side), _DIGITS) for side in ("query", "match")},
            "passages": [passage.to_dict() for passage in self.passages],
            "differences": {
                word_type: {"query": list(difference.query), "match": list(difference.match)}
                for word_type, difference in self.differences.items()
            },
            "edits": [{"query": edit.query, "match": edit.match} for edit in self.edits],
            "metadata": dict(self.document.metadata),
            "warnings": [
                warning._asdict() | {"side": side}
                for side, warnings in (("query", self.query_warnings), ("match", self.document.warnings))
                for warning in warnings
            ],
        } | {key: value for key, value in optional.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Answer:
    """A query's copies, then the related documents."""

    query: str
    """Its id, or else where it was read."""
    matches: tuple[Match, ...]
    copied: float
    """The share of its syllables that any listed verbatim passage covers."""
    document: Document = field(repr=False)
    truncated: bool = False
    cluster: int | None = None
    discounted: float = 0.0
    """The share of its syllables that was not counted: boilerplate, and what `Evidence` leaves out."""
    id_in_index: bool = False
    """Whether a stored document has its id. That one is no match, and `admit` replaces it."""
    admitted: bool | None = None
    """Whether `admit` stored it. None from `query`."""
    discounts: tuple[Discount, ...] = ()
    """The parts that make up `discounted`."""
    reworded: float = 0.0
    """The share of its syllables that only reworded passages cover."""
    same_file: str | None = None
    """The id under which this very file is stored by another path. That document is no match."""
    translated: float = 0.0
    """The share of its syllables that only translated passages cover."""

    @property
    def warnings(self) -> tuple[ReadWarning, ...]:
        return self.document.warnings

    @property
    def is_duplicate(self) -> bool:
        """Whether it has an `exact` or `near` copy, and so is safe to drop."""
        return any(match.verdict in SAFE_TO_DROP for match in self.matches)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        return {
            "query": self.query,
            "cluster": self.cluster,
            "copied": round(self.copied, _DIGITS),
            "reworded": round(self.reworded, _DIGITS),
            "translated": round(self.translated, _DIGITS),
            "discounted": round(self.discounted, _DIGITS),
            "discounts": [discount.to_dict() for discount in self.discounts],
            "warnings": [warning._asdict() for warning in self.warnings],
            "same_file": self.same_file,
            "truncated": self.truncated,
            "id_in_index": self.id_in_index,
            "matches": [match.to_dict() for match in self.matches],
        } | ({} if self.admitted is None else {"admitted": self.admitted})
