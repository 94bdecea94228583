"""From essays and their sources to the class's table."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from indexer.analysis.arrays import Mask, running_count, true_runs
from indexer.results import Answer, Discount, Match
from indexer.reviewing.essays import Essay, warning
from indexer.reviewing.results import Mark, Origin, Review, Reviewed, Source, Use, marked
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
        0.0,
        replace(essay.document, warnings=tuple(warnings)),
        discounted=float(essay.syllables.within([discount.span for discount in discounts]).mean()),
        discounts=tuple(sorted(discounts, key=lambda discount: discount.span)),
    )
    peers = {id(match) for match in classmates.matches}
    sources = [
        replace(
            _source(essay, match, "classmate" if id(match) in peers else "library"),
            links=id(match) in peers and is_link(match),
        )
        for match in matches
    ]
    size, quoted = int(np.count_nonzero(essay.work)), essay.share(essay.quoted)
    return _tallied(replace(_row(essay, answer), size=size, quoted=quoted, sources=tuple(sources)))


def _source(essay: Essay, match: Match, origin: Origin) -> Source:
    held = essay.syllables.within([one.query for one in match.passages]) & essay.work
    verbatim = essay.syllables.within(verbatim_spans([match])) & essay.work
    uses: dict[Use, Mask] = {
        "copied": verbatim & ~essay.quoted,
        "reworded": held & ~verbatim & ~essay.quoted,
        "uncited_quoted": held & essay.quoted,
    }
    starts, ends, counted = essay.syllables.starts, essay.syllables.ends, running_count(essay.work)
    marks = [
        Mark(use, (int(starts[first]), int(ends[end - 1])), (int(counted[first]), int(counted[end])))
        for use, mask in uses.items()
        for first, end in zip(*true_runs(mask), strict=True)
    ]
    return Source(
        match=match,
        origin=origin,
        marks=tuple(sorted(marks, key=lambda mark: mark.span)),
        shares={use: essay.share(mask) for use, mask in uses.items() if mask.any()},
    )


def _tallied(row: Reviewed) -> Reviewed:
    """The row with the figures that its sources give, but for those that are dismissed."""
    standing = [source for source in row.sources if not source.dismissed]

    def share(*uses: Use, origin: Origin | None = None) -> float:
        return marked((one for one in standing if origin in (None, one.origin)), *uses) / row.size

    copied = share("copied")
    reworded = (marked(standing, "copied", "reworded") - marked(standing, "copied")) / row.size
    return replace(
        row,
        copied=copied,
        from_library=share("copied", origin="library"),
        from_peers=share("copied", origin="classmate"),
        reworded=reworded,
        cited=share("cited"),
        uncited_quoted=share("uncited_quoted"),
        own_earlier=share("own_earlier"),
        chapters=tuple(
            replace(
                one,
                copied=marked(standing, "copied", within=one.syllables)
                / (one.syllables[1] - one.syllables[0]),
            )
            for one in row.chapters
        ),
        top_source=next((one.id for one in standing if one.origin != "own_earlier"), None),
        peers={one.id: one.share for one in standing if one.links},
        answer=replace(row.answer, copied=copied, reworded=reworded),
    )


def decided(review: Review, dismissed: Mapping[str, Collection[str]]) -> Review:
    """The review without the sources that are dismissed, which are given by id for each submission's id."""

    def without(row: Reviewed, ids: Collection[str]) -> Reviewed:
        sources = tuple(replace(source, dismissed=source.id in ids) for source in row.sources)
        return _tallied(replace(row, sources=sources)) if sources else row

    rows = [without(row, dismissed.get(row.id, ())) for row in review.submissions]
    return replace(review, submissions=tuple(ranked(rows)))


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
