"""A picture of who shares text with whom: each group on a ring, with a line for each pair."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from indexer.reviewing.results import Reviewed

# In the picture's pixels.
_ROW = 30
_LABEL = 170
_LETTERS = 23  # that fit in a label


class Node(NamedTuple):
    row: Reviewed
    x: int
    y: int

    @property
    def label(self) -> str:
        """The end of a long name, where the given name and a namesake's number are."""
        name = self.row.name
        return name if len(name) <= _LETTERS else f"…{name[1 - _LETTERS :]}"


class Line(NamedTuple):
    a: Node
    b: Node
    share: float
    """The larger of the two shares."""


class Picture(NamedTuple):
    group: int
    half_width: int
    half_height: int
    nodes: list[Node]
    lines: list[Line]


def pictures_of(rows: Sequence[Reviewed]) -> list[Picture]:
    groups = defaultdict(list)
    for row in rows:
        if row.group:
            groups[row.group].append(row)
    return [_picture(group, members) for group, members in groups.items()]


def _picture(group: int, members: Sequence[Reviewed]) -> Picture:
    """Down the ring's left side, then its right, in even rows so that no two names collide."""
    left = (len(members) + 1) // 2
    half_height, radius = left * _ROW // 2 + _ROW // 3, min(30 + 10 * left, 110)
    nodes = {}
    for place, row in enumerate(members):
        side, rank, count = (-1, place, left) if place < left else (1, place - left, len(members) - left)
        y = (rank - (count - 1) / 2) * _ROW
        nodes[row.id] = Node(row, round(side * radius * math.sqrt(1 - (y / half_height) ** 2)), round(y))
    shares: dict[tuple[str, ...], float] = defaultdict(float)
    for row in members:
        for peer, share in row.peers.items():
            pair = tuple(sorted((row.id, peer)))
            shares[pair] = max(shares[pair], share)
    lines = [Line(nodes[a], nodes[b], share) for (a, b), share in shares.items()]
    return Picture(group, radius + _LABEL, half_height, list(nodes.values()), lines)
