"""From essays and their sources to the class's table."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from indexer.analysis.arrays import Mask, running_count, true_runs
from indexer.matching.parts import outside
from indexer.report.findings import WORDINGS, Use
from indexer.results import Answer, Discount, Match, Passage
from indexer.reviewing.chapters import chapters_of
from indexer.reviewing.citations import Citations
from indexer.reviewing.essays import Essay, warning
from indexer.reviewing.library import is_earlier_work
from indexer.reviewing.results import Mark, Origin, Review, Reviewed, Source, marked
from indexer.reviewing.sources import Classmates, verbatim_spans

# The shares that put two essays in one group. With less, stock sentences would chain a whole class together.
_LINK_COPIED, _LINK_REWORDED = 0.05, 0.1
_LINK_SYLLABLES = 30  # at least, however short the essay
_MUCH_QUOTED = 0.25  # of an essay: quotation marks round so much do not hide the classmate who wrote it


def unread_row(essay: Essay) -> Reviewed:
    document = replace(essay.document, warnings=tuple(essay.warnings()))
    return _row(
        essay,
        Answer(essay.submission.id, (), 0.0, document, discounted=1.0, discounts=tuple(essay.set_aside)),
    )


def row_of(essay: Essay, classmates: Classmates, library: Answer) -> Reviewed:
    """`library` has only the matches that count."""
    citations = classmates.citations[essay.submission.id]
    sources = []
    for match in library.matches:
        if is_earlier_work(match.document, essay.submission.number):
            held = _held(essay, match.passages)
            sources.append(_source(essay, match, "own_earlier", {"own_earlier": held}))
        else:
            sources.append(_source(essay, match, "library", _uses(essay, citations, match)))
    published = _held(essay, (p for one in sources if one.origin == "library" for p in one.match.passages))
    in_library = essay.syllables.within(verbatim_spans(library.matches))
    warnings = list(essay.warnings())
    for match in classmates.matches:
        # To quote a book of the library is not to quote the classmate who copied it.
        passages = [one for one in match.passages if not _quotes_from(essay, one, in_library)]
        quoted = essay.share(essay.quoted & ~in_library & _held(essay, match.passages))
        if quoted >= _MUCH_QUOTED and not essay.is_mostly_quoted:
            warnings.append(warning("quotes_classmate"))
        if passages:
            kept = replace(match, passages=tuple(passages))
            sources.append(_classmate(essay, kept, classmates.citations, published))
    if classmates.truncated or library.truncated:
        warnings.append(warning("truncated"))
    # What is cited comes last. Where two hold as much, the library is the likelier origin.
    sources.sort(key=lambda one: (-round(one.share - one.shares.get("cited", 0), 2), -round(one.share, 2)))

    shared = _held(essay, (one for source in sources for one in source.match.passages))
    discounts = [*essay.set_aside, *_quotations(essay, sources), *_boilerplate(essay, library, shared)]
    answer = Answer(
        essay.submission.id,
        tuple(source.match for source in sources),
        0.0,
        replace(essay.document, warnings=tuple(dict.fromkeys(warnings))),
        discounted=float(essay.syllables.within([discount.span for discount in discounts]).mean()),
        discounts=tuple(sorted(discounts, key=lambda discount: discount.span)),
    )
    row = replace(
        _row(essay, answer),
        size=int(np.count_nonzero(essay.work)),
        quoted=essay.share(essay.quoted),
        chapters=chapters_of(essay),
        sources=tuple(sources),
    )
    return _tallied(row)


def _held(essay: Essay, passages: Iterable[Passage]) -> Mask:
    return essay.syllables.within([one.query for one in passages]) & essay.work


def _quotes_from(essay: Essay, passage: Passage, held: Mask) -> bool:
    quoted = essay.quoted & _held(essay, [passage])
    return essay.only_quotes(passage.query, passage.kind) and bool(held[quoted].mean() > 0.5)


def _classmate(essay: Essay, match: Match, citations: Mapping[str, Citations], published: Mask) -> Source:
    """`published` is what others' works in the library hold."""
    ours, theirs = citations[essay.submission.id], citations[match.id]
    they_cite = [one for one in match.passages if theirs.cover(one.match)]
    uses = _uses(essay, ours, match, known=published | _held(essay, they_cite))
    # To take a law or a book without citing it is no tie to the classmate who cites it.
    only_they = [one for one in they_cite if not ours.cover(one.query)]
    laws = [one for one in only_they if theirs.cover(one.match, as_law=True)]
    tying = ~(_held(essay, laws) | _held(essay, only_they) & published)
    size = np.count_nonzero(essay.work)
    copied = np.count_nonzero(uses["copied"] & tying)
    taken = sum(np.count_nonzero(uses[use] & tying) for use in WORDINGS)
    links = bool(
        copied >= max(_LINK_COPIED * size, _LINK_SYLLABLES)
        or taken >= max(_LINK_REWORDED * size, _LINK_SYLLABLES)
    )
    return replace(_source(essay, match, "classmate", uses), links=links)


def _uses(essay: Essay, citations: Citations, match: Match, known: Mask | None = None) -> dict[Use, Mask]:
    """What the student did with each syllable that another's text holds.

    If that is a classmate's, `known` is what there is reason to think that they did not write.
    """
    held, verbatim = _held(essay, match.passages), _held(essay, match.verbatim_passages)
    quoted, cited = np.zeros((2, len(held)), bool)
    for passage in match.passages:
        quoted |= citations.quoted(passage, match.document)
        cited |= held & citations.cited(passage, match.document, quoted)
    if known is None:
        cited = cited & quoted | citations.against_library(cited & ~quoted, verbatim, match.document)
    else:
        cited = citations.against_classmate(cited, known | quoted)
    unmarked = held & ~quoted & ~cited
    translated = _held(essay, (one for one in match.passages if one.kind == "translated"))
    return {
        "copied": unmarked & verbatim,
        "reworded": unmarked & ~verbatim & ~translated,
        "translated": unmarked & ~verbatim & translated,
        "uncited_quoted": quoted & ~cited,
        "cited": cited,
    }


def _source(essay: Essay, match: Match, origin: Origin, uses: Mapping[Use, Mask]) -> Source:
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
    translated = (marked(standing, *WORDINGS) - marked(standing, "copied", "reworded")) / row.size
    return replace(
        row,
        copied=copied,
        from_library=share("copied", origin="library"),
        from_peers=share("copied", origin="classmate"),
        reworded=reworded,
        translated=translated,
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
        answer=replace(row.answer, copied=copied, reworded=reworded, translated=translated),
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
    return Reviewed(
        id=submission.id,
        name=submission.name,
        files=tuple(files),
        number=submission.number,
        members=submission.members,
        answer=answer,
    )


def _quotations(essay: Essay, sources: Sequence[Source]) -> Iterator[Discount]:
    counted = [mark.span for source in sources for mark in source.marks if mark.use in WORDINGS]
    found = [Discount(span, "quotation") for span in essay.quotations]
    return outside(essay.syllables, found, essay.syllables.within(counted))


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
            -(row.reworded or 0) - (row.translated or 0),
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
