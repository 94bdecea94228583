"""A lecturer's dismissals: read from their file, fitted to a review, and taken out of its figures."""

import json
import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from indexer.analysis.analyser import syllables_of
from indexer.errors import InputError
from indexer.report.excerpts import merged
from indexer.report.findings import Dismissal, Use, marks_within
from indexer.results import Span
from indexer.reviewing.results import Mark, Review, Reviewed, Source
from indexer.reviewing.rows import decided

DECISIONS_FILE = "decisions.json"
_SHAPE = 'Decisions are a list of rows such as {"submission": ID, "source": ID, "note": "..."}'
_FIX = "Save the file again from the class's table."

Decisions = str | os.PathLike[str] | Iterable[Mapping[str, Any]]
"""The file that the pages save, or its rows."""


class Fitted(NamedTuple):
    by_submission: dict[str, list[Dismissal]]
    unused: list[Dismissal]
    """Those that name a submission, source or passage that the review does not have."""


def read_decisions(given: Decisions | None) -> list[Dismissal]:
    if not isinstance(given, str | os.PathLike):
        return _dismissals([] if given is None else given)
    try:
        return parse_decisions(Path(given).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read the decisions in {given}: {error.strerror}. Check the path.") from None


def parse_decisions(content: bytes) -> list[Dismissal]:
    try:
        rows = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError(f"The decisions are not JSON. {_FIX}") from None
    return _dismissals(rows)


def is_file_of(given: Decisions | None, path: Path) -> bool:
    return isinstance(given, str | os.PathLike) and Path(given).resolve() == path.resolve()


def _dismissals(rows: object) -> list[Dismissal]:
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"{_SHAPE}. {_FIX}")
    return [_dismissal(row, number) for number, row in enumerate(rows, 1)]


def _dismissal(row: object, number: int) -> Dismissal:
    """An unknown key is refused: a mistyped `passage` would dismiss the whole source."""
    if isinstance(row, Mapping) and row.keys() <= set(Dismissal._fields):
        match row.get("submission"), row.get("source"), row.get("passage"), row.get("note") or "":
            case str(submission), str(source), None, str(note):
                return Dismissal(submission, source, None, note)
            case str(submission), str(source), [int(start), int(end)], str(note):
                return Dismissal(submission, source, (start, end), note)
    raise InputError(f"{_SHAPE}, and row {number} is not one. {_FIX}")


def fitted(review: Review, dismissals: Sequence[Dismissal]) -> Fitted:
    """Of two rows on one source or passage, the later holds."""
    subjects = {
        (row.id, source.id, passage)
        for row in review.submissions
        for source in row.sources
        for passage in (None, *(one.query for one in source.match.passages))
    }
    latest = {one[:3]: one for one in _moved(review, dismissals)}
    found = Fitted(defaultdict(list), [])
    for subject, one in latest.items():
        (found.by_submission[one.submission] if subject in subjects else found.unused).append(one)
    return found


def _moved(review: Review, dismissals: Sequence[Dismissal]) -> Iterable[Dismissal]:
    """Ids are paths, and the class may have been renamed, moved or unpacked since they were written."""
    rows = {row.id: row for row in review.submissions if row.files}
    folder = posixpath.commonprefix(list(rows)).rpartition("/")[0]
    inside = {id.removeprefix(folder).removeprefix("/"): id for id in rows}
    for one in dismissals:
        parts = one.submission.split("/")
        ends = ("/".join(parts[count:]) for count in range(len(parts)))
        if one.submission not in rows and (end := next((end for end in ends if end in inside), None)):
            row, old_folder = rows[inside[end]], one.submission.removesuffix(end)
            is_stored = any(source.id == one.source for source in row.sources)
            source = one.source if is_stored else inside.get(one.source.removeprefix(old_folder), one.source)
            one = one._replace(submission=row.id, source=source)
        yield one


def applied(review: Review, dismissals: Mapping[str, Sequence[Dismissal]]) -> Review:
    """The review as these dismissals leave it. They are given by the submission's id."""
    rows, dismissed = [], {}
    for row in review.submissions:
        own = dismissals.get(row.id, ())
        passages = {(one.source, one.passage) for one in own if one.passage}
        if passages:
            row = replace(row, sources=tuple(_without_passages(row, passages)))
        emptied = {one.id for one in row.sources if not one.marks} & {source for source, _ in passages}
        dismissed[row.id] = {one.source for one in own if not one.passage} | emptied
        rows.append(row)
    return decided(replace(review, submissions=tuple(rows)), dismissed)


def _without_passages(row: Reviewed, dismissed: set[tuple[str, Span]]) -> Iterable[Source]:
    starts = syllables_of([row.answer.document.text])[0].starts
    for source in row.sources:
        passages = [one for one in source.match.passages if (source.id, one.query) not in dismissed]
        marks = [
            Mark(mark.use, span, syllables)
            for kept in merged(one.query for one in passages)
            for mark in source.marks
            for _, span, syllables in marks_within([mark], kept, starts)
        ]
        used: Counter[Use] = Counter()
        for mark in marks:
            used[mark.use] += mark.syllables[1] - mark.syllables[0]
        yield replace(
            source,
            match=replace(source.match, passages=tuple(passages)),
            marks=tuple(marks),
            shares={use: count / row.size for use, count in used.items()},
        )
