"""The page that says what `dedupe` removed from a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.document import Document
from indexer.report.excerpts import Marking, Piece, around, ends_of, markings
from indexer.report.templating import render_page
from indexer.results import Match, Span

SAMPLES = 20
REASONS = ("exact", "near", "story", "contained", "indexed", "leak", "cut")

_SHARDS, _ITEMS, _FIELDS = 200, 1000, 50  # listed one by one
_END, _CONTEXT, _LEAST_GAP = 350, 80, 200  # characters
_EDGES = 12  # of passages and changed facts, which are shown with their context


class Amount(NamedTuple):
    documents: int = 0
    syllables: int = 0

    @classmethod
    def sum(cls, amounts: Iterable["Amount"]) -> "Amount":
        return cls(*map(sum, zip(*amounts, strict=True)))


@dataclass
class ShardFigures:
    name: str
    read: Amount = field(default_factory=Amount)
    removed: dict[str, Amount] = field(default_factory=dict)
    """By reason. Cut lines count as syllables, and as no document."""

    @property
    def gone(self) -> Amount:
        return Amount.sum(self.removed.values())


class Sample(NamedTuple):
    """A dropped document, set against the one that it went for."""

    name: str
    document: Document
    match: Match
    reason: str


@dataclass(frozen=True)
class Leaks:
    """What leaked of one test set."""

    test_set: str
    items: int
    records: int
    """How many were dropped that leak any of its items."""
    leaked: Mapping[str, int]
    """The id of each item that leaked, and into how many records; the most first."""


class Disagreement(NamedTuple):
    """A field in which the records of some groups differ, with the values in one such group."""

    field: str
    groups: int
    keep: str
    kept: str
    dropped: str


def render_cleaning(
    shards: Sequence[ShardFigures],
    group_sizes: Mapping[int, int],
    samples: Sequence[Sample],
    repeated_lines: Sequence[tuple[str, int]],
    rejected: int,
    language: str,
    *,
    leaks: Sequence[Leaks],
    disagreements: Sequence[Disagreement],
) -> Iterator[str]:
    """`group_sizes` has the number of groups for each number of duplicates."""
    listed = list(shards)
    if len(listed) > _SHARDS:
        listed = sorted(listed, key=lambda shard: -shard.gone.syllables)[:_SHARDS]
    return render_page(
        "cleaning.html",
        language,
        styles=["report.css", "cleaning.css"],
        total=_total(shards),
        rejected=rejected,
        shards=listed,
        shard_count=len(shards),
        bars=_bars(group_sizes),
        samples=[
            (sample, list(map(_pieces, markings(sample.document.text, sample.match), _spans(sample.match))))
            for sample in samples
        ],
        repeated_lines=repeated_lines,
        leaks=leaks,
        most_items=_ITEMS,
        disagreements=disagreements[:_FIELDS],
    )


def _total(shards: Sequence[ShardFigures]) -> ShardFigures:
    amounts = defaultdict(list)
    for shard in shards:
        for reason, amount in shard.removed.items():
            amounts[reason].append(amount)
    removed = {reason: Amount.sum(amounts[reason]) for reason in REASONS if reason in amounts}
    return ShardFigures("", Amount.sum(shard.read for shard in shards), removed)


def _bars(group_sizes: Mapping[int, int]) -> list[tuple[int, int, int]]:
    """The least and the most documents in a group, and how many groups: 2, 3 to 4, 5 to 8, and so on."""
    counts: Counter[int] = Counter()
    for duplicates, groups in group_sizes.items():
        counts[duplicates.bit_length()] += groups
    return [(2 ** (bits - 1) + 1, 2**bits, counts[bits]) for bits in range(1, max(counts, default=0) + 1)]


def _spans(match: Match) -> tuple[list[Span], list[Span]]:
    return [one.query for one in match.passages], [one.match for one in match.passages]


def _pieces(marking: Marking, passages: list[Span]) -> list[Piece]:
    """The text's ends, and the places where the two texts part."""
    whole = (0, len(marking.text))
    edges = [(edge, edge) for passage in passages[:_EDGES] for edge in passage]
    wanted = [*ends_of(whole, _END), *around([*edges, *marking.changed[:_EDGES]], _CONTEXT)]
    return list(marking.pieces(whole, wanted, _LEAST_GAP))
