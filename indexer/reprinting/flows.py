"""A picture of who takes from whom: bands from the outlets on the left to their copiers on the right."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from indexer.reprinting.results import Reprint

_MOST_BANDS = 24
_WIDEST, _ROW, _GAP = 26, 18, 6  # in the picture's pixels
_HUES = 6


class Bar(NamedTuple):
    outlet: str
    copies: int
    top: float
    height: float


class Band(NamedTuple):
    giver: str
    taker: str
    copies: int
    left: float
    right: float
    """The heights at which its middle begins and ends."""
    width: float
    hue: int


class Picture(NamedTuple):
    givers: list[Bar]
    takers: list[Bar]
    bands: list[Band]
    height: float
    pairs: int
    """How many pairs of outlets there are, drawn or not."""


def picture_of(rows: Iterable[Reprint]) -> Picture:
    every = Counter((row.original_outlet, row.copy_outlet) for row in rows)
    counts = dict(sorted(every.items(), key=lambda item: (-item[1], item[0]))[:_MOST_BANDS])
    scale = _WIDEST / max([4, *counts.values()])
    givers, takers = _bars(counts, scale, 0), _bars(counts, scale, 1)
    lefts, rights = ({bar.outlet: bar.top for bar in bars} for bars in (givers, takers))
    giving, taking, bands = list(lefts), list(rights), []
    # In this order no two bands cross at the bar that they share.
    for giver, taker in sorted(counts, key=lambda pair: (giving.index(pair[0]), taking.index(pair[1]))):
        width = counts[giver, taker] * scale
        middles = lefts[giver] + width / 2, rights[taker] + width / 2
        bands.append(
            Band(giver, taker, counts[giver, taker], *middles, max(width, 1), giving.index(giver) % _HUES)
        )
        lefts[giver] += width
        rights[taker] += width
    height = max((bar.top + bar.height for bar in givers + takers), default=0) + _ROW / 2
    return Picture(givers, takers, bands, height, len(every))


def _bars(counts: Mapping[tuple[str, str], int], scale: float, side: int) -> list[Bar]:
    """The largest on top. Each has room for its name, however thin it is."""
    totals = Counter[str]()
    for pair, count in counts.items():
        totals[pair[side]] += count
    bars, top = [], 0.0
    for outlet, copies in totals.most_common():
        room = max(height := copies * scale, _ROW)
        bars.append(Bar(outlet, copies, top + (room - height) / 2, height))
        top += room + _GAP
    return bars
