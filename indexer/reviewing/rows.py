"""From essays and their sources to the class's table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from indexer.analysis.arrays import Mask, true_runs
from indexer.results import Answer, Discount, Match
from indexer.reviewing.essays import Essay, warning
from indexer.reviewing.results import Reviewed
from indexer.reviewing.sources import MUCH_QUOTED, Classmates, quoted_share, verbatim_spans

# What puts two essays in one group: any of these. One stock sentence would chain a whole class together.
_LINK_SYLLABLES, _LINK_VERBATIM, _LINK_REWORDED = 80, 0.05, 0.1


def unread_row(essay: Essay) -> Reviewed:
    document = replace(essay.document, warnings=tuple(essay.warnings()))
    return _row(
        essay,
        Answer(essay.submission.id, (), 0.0, document, discounted=1.0, discounts=tuple(essay.set_aside)),
    )


def row_of(essay: Essay, classmates: Classmates, library: Answer) -> Reviewed:
    """`library` has only the matches that count."""

    def verbatim(matches: Sequence[Match]) -> Mask:
        return essay.syllables.within(verbatim_spans(matches)) & ~essay.quoted

    def shared(matches: Sequence[Match]) -> Mask:
        return essay.syllables.within([one.query for match in matches for one in match.passages])

    def share_of(match: Match) -> float:
        return essay.share(shared([match]) if essay.is_mostly_quoted else shared([match]) & ~essay.quoted)

    def is_link(match: Match) -> bool:
        same = essay.syllables.within(verbatim_spans([match]))
        is_long = np.count_nonzero(same & essay.work) >= _LINK_SYLLABLES
        return bool(is_long or essay.share(same) >= _LINK_VERBATIM or share_of(match) >= _LINK_REWORDED)

    # Where both hold as much, the library is the likelier origin.
    matches = sorted([*library.matches, *classmates.matches], key=lambda match: -round(share_of(match), 2))
    copied, reworded = verbatim(matches), shared(matches) & ~verbatim(matches) & ~essay.quoted
    discounts = [*essay.set_aside, *_quotations(essay), *_boilerplate(essay, library, shared(matches))]
    warnings = list(essay.warnings())
    most_quoted = max((quoted_share(essay, match.passages) for match in classmates.matches), default=0)
    if most_quoted >= MUCH_QUOTED and not essay.is_mostly_quoted:
        warnings.append(warning("quotes_classmate"))
    if classmates.truncated or library.truncated:
        warnings.append(warning("truncated"))
    answer = Answer(
        essay.submission.id,
        tuple(matches),
        essay.share(copied),
        replace(essay.document, warnings=tuple(warnings)),
        discounted=float(essay.syllables.within([discount.span for discount in discounts]).mean()),
        discounts=tuple(sorted(discounts, key=lambda discount: discount.span)),
        reworded=essay.share(reworded),
    )
    return replace(
        _row(essay, answer),
        copied=answer.copied,
        from_library=essay.share(verbatim(library.matches)),
        from_peers=essay.share(verbatim(classmates.matches)),
        reworded=answer.reworded,
        quoted=essay.share(essay.quoted),
        top_source=matches[0].id if matches else None,
        peers={match.id: share_of(match) for match in classmates.matches if is_link(match)},
    )


def _row(essay: Essay, answer: Answer) -> Reviewed:
    submission = essay.submission
    files = sorted([file.origin for file in submission.files] + [one.origin for one in submission.rejected])
    return Reviewed(id=submission.id, name=submission.name, files=tuple(files), answer=answer)


def _quotations(essay: Essay) -> Iterator[Discount]:
    for span in essay.quotations:
        if (essay.syllables.within([span]) & essay.work).any():
            yield Discount(span, "quotation")


def _boilerplate(essay: Essay, library: Answer, shared: Mask) -> Iterator[Discount]:
    """The library's boilerplate, but for what a classmate shares too: that is counted."""
    starts, ends = essay.syllables.starts, essay.syllables.ends
    for discount in library.discounts:
        firsts, stops = true_runs(
            essay.syllables.within([discount.span]) & essay.work & ~essay.quoted & ~shared
        )
        for first, stop in zip(firsts, stops, strict=True):
            yield replace(discount, span=(int(starts[first]), int(ends[stop - 1])))


def ranked(rows: Sequence[Reviewed]) -> list[Reviewed]:
    """The most copied first. Those who share text, directly or through others, get a group's number."""
    rows = sorted(
        rows,
        key=lambda row: (
            row.copied is None,
            -(row.copied or 0),
            -(row.reworded or 0),
            not row.warnings,
            row.name,
        ),
    )
    places = {row.id: place for place, row in enumerate(rows)}
    pairs = [(places[row.id], places[peer]) for row in rows for peer in row.peers]
    links = np.array(pairs, int).reshape(-1, 2)
    _, components = connected_components(csr_matrix((np.ones(len(links)), links.T), (len(rows),) * 2), False)
    linked = dict.fromkeys(components[np.unique(links)].tolist())
    numbers = {component: number for number, component in enumerate(linked, 1)}
    return [
        replace(row, group=numbers.get(component))
        for row, component in zip(rows, components.tolist(), strict=True)
    ]
