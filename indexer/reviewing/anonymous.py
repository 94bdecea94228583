"""A student's copy of a report. It is built anew from their own text, so nothing needs hiding in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import among, true_runs
from indexer.analysis.hashing import shingles
from indexer.document import Document
from indexer.report.findings import Dismissal
from indexer.report.labels import Labels
from indexer.report.templating import title_of, web_address
from indexer.results import Answer, Coverage, Match, Passage
from indexer.reviewing.results import Reviewed, Source

_OMITTED = "…"


def students_copy(
    row: Reviewed, dismissals: Sequence[Dismissal], labels: Labels
) -> tuple[Reviewed, list[Dismissal]]:
    """A decided row and its dismissals, with no word of another document but a public one's name."""
    own, covers = row.answer.document, list(_covers(row.sources, labels))
    sources = tuple(
        replace(source, match=_withheld(source.match, own.text, cover))
        for source, cover in zip(row.sources, covers, strict=True)
        if not source.dismissed
    )
    answer = Answer(
        ", ".join(file.rpartition("/")[2] for file in row.files) or row.name,
        tuple(source.match for source in sources),
        row.answer.copied,
        Document(own.text, title=row.name, headings=own.headings, pages=own.pages, warnings=own.warnings),
        discounted=row.answer.discounted,
        discounts=row.answer.discounts,
        reworded=row.answer.reworded,
        translated=row.answer.translated,
    )
    names = {source.id: cover.title for source, cover in zip(row.sources, covers, strict=True)}
    told = [Dismissal("", names[one.source], one.passage, one.note) for one in dismissals]
    return replace(row, answer=answer, sources=sources, top_source=None, peers={}), told


def _covers(sources: Sequence[Source], labels: Labels) -> Iterator[Document]:
    """What each source is called. Numbers begin afresh in each copy, so they identify nobody."""
    numbers: Counter[str] = Counter()
    for source in sources:
        document = source.match.document
        if source.origin != "classmate" and document.metadata.get("public") is True:
            address = web_address(source.id, document)
            credit = {key: document.metadata.get(key) for key in ("authors", "year", "date")}
            title = title_of(document) or address or source.id
            yield Document("", title=title, metadata=credit | {"url": address})
        else:
            numbers[source.origin] += 1
            yield Document("", title=labels(f"unnamed_{source.origin}", number=numbers[source.origin]))


def _withheld(match: Match, own_text: str, cover: Document) -> Match:
    """The match against a text that is cut from the student's own."""
    passages, lines, start = [], [], 0
    for passage in match.passages:
        line = _in_common(own_text[slice(*passage.query)], match.document.text[slice(*passage.match)])
        inner = tuple(Passage(part.query, (start, start)) for part in passage.verbatim)
        span = start, start + len(line)
        passages.append(Passage(passage.query, span, passage.query_pages, None, passage.kind, inner))
        lines.append(line)
        start += len(line) + 1
    document = replace(cover, text="\n".join(lines))
    return Match(cover.title, match.verdict, 0.0, 0.0, 0.0, Coverage(0.0, 0.0), tuple(passages), {}, document)


def _in_common(ours: str, theirs: str) -> str:
    """Ours, with an ellipsis wherever it leaves the pairs of syllables that theirs has."""
    own, other = syllables_of([ours, theirs])
    firsts, lasts = true_runs(among(shingles(own.folded, 2), np.sort(shingles(other.folded, 2))))
    pieces, end = [], 0
    for first, last in zip(own.starts[firsts].tolist(), own.ends[lasts].tolist(), strict=True):
        pieces += [_OMITTED] * (first > end) + [ours[first:last]]
        end = last
    return " ".join(pieces + [_OMITTED] * (not pieces or end < int(own.ends[-1])))
