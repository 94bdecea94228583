"""Chaining a query's sentences to the source's: the Viterbi path through a table of evidence."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Floats, Ints, run_bounds
from indexer.matching.reworded.evidence import SharedTerms

OPEN = 6.0
JUMP = 4.0
"""The cost of going on from anywhere in the source. Keeping its order is free, and so is evidence too."""
OWN_WORD = 0.3
"""The cost, inside a chain, of each word of a sentence that has no source."""
# How a sentence follows the one before: how far the source advances, whether it is made from two sentences,
# and the cost. The last two come from anywhere.
MOVES = ((1, 0, 0.0), (0, 0, 1.5), (2, 0, 1.5), (2, 1, 1.0), (1, 1, 2.5), (0, 0, 0.0), (0, 1, 1.0))
_IN_ORDER = len(MOVES) - 2
_OWN = len(MOVES)
_ADVANCES, _DOUBLES, _COSTS = (np.array(column) for column in zip(*MOVES, strict=True))

_QUERY_REACH, _SOURCE_REACH = 60, 120  # words around a seed
_BLOCK = 256  # sentences of the query in one table, so that time is linear in its length


class Link(NamedTuple):
    """A sentence of the query, and the one or two of the source that it was made from."""

    sentence: int
    first: int
    last: int
    evidence: float


def evidence_of(links: list[Link]) -> float:
    return sum(link.evidence for link in links)


def chains(shared: SharedTerms, least: float) -> Iterator[list[Link]]:
    """Those with this much evidence or more, in order. Only the surroundings of seeds are searched."""
    seed_rows, seed_columns = shared.best_seeds()
    if not len(seed_rows):
        return
    near = shared.query.near(seed_rows, _QUERY_REACH)
    for start, stop in pairwise(run_bounds(near - np.arange(len(near))).tolist()):
        run = near[start:stop]
        for rows in np.array_split(run, -(-len(run) // _BLOCK)) if len(run) > _BLOCK else [run]:
            first, end = seed_rows.searchsorted((rows[0], rows[-1] + 1))
            columns = shared.match.near(seed_columns[first:end], _SOURCE_REACH)
            table = shared.table(rows, columns)
            best = table.max(axis=(1, 2), initial=0)
            if best.sum() - JUMP < least:
                continue
            # No chain gains by beginning or ending with a sentence that speaks against every source.
            gaining = best.nonzero()[0]
            kept = slice(gaining[0], gaining[-1] + 1)
            rows, table = rows[kept], table[kept]
            for chain in best_chains(table, shared.counted_lengths(rows)):
                if evidence_of(chain) >= least:
                    yield [
                        Link(int(rows[row]), int(columns[max(first, 0)]), int(columns[last]), evidence)
                        for row, first, last, evidence in chain
                    ]


def best_chains(table: Floats, lengths: Ints) -> list[list[Link]]:
    """The chains with the most evidence in all, less their costs. Links are in rows and columns of the table.

    The trick: a row's state is the last column used, so every move is the row before, shifted.
    """
    width = table.shape[2]
    entering = table[:, _DOUBLES] - _COSTS[:, None]
    origins = np.arange(2, width + 2) - _ADVANCES[:_IN_ORDER, None]
    scores, outside = np.full(width + 2, -np.inf), 0.0  # two columns of padding, which moves may come from
    options = np.empty((_OWN + 1, width))
    steps, every = [], np.arange(width)
    for row, length in enumerate(lengths.tolist()):
        leader = int(scores.argmax())
        jumped, opened = scores[leader] - JUMP, outside - OPEN
        options[:_IN_ORDER] = scores[origins]
        options[_IN_ORDER:_OWN] = max(jumped, opened)
        options[:_OWN] += entering[row]
        options[_OWN] = scores[2:] - OWN_WORD * length
        closed = leader - 2 if scores[leader] > outside else None
        moves = options.argmax(axis=0)
        steps.append((moves, leader - 2 if jumped >= opened else None, closed))
        outside = max(outside, scores[leader])
        scores[2:] = options[moves, every]

    found, chain = [], []
    column = int(scores.argmax()) - 2 if scores.max() > outside else None
    for row, (moves, jumped_from, closed) in reversed(list(enumerate(steps))):
        if column is None:
            column = closed
        elif (move := int(moves[column])) != _OWN:
            evidence = float(entering[row, move, column]) - JUMP * (move >= _IN_ORDER)
            chain.append(Link(row, column - MOVES[move][1], column, evidence))
            column = column - MOVES[move][0] if move < _IN_ORDER else jumped_from
            if column is None:
                found.append(chain[::-1])
                chain = []
    return found[::-1]
