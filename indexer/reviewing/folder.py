"""The folder that a review writes: the class page, the workbook, and two reports for each submission."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from indexer.analysis.tokenising.normalise import fold
from indexer.errors import InputError
from indexer.pipeline.observer import Observer
from indexer.report.findings import Assessment, Dismissal
from indexer.report.labels import Labels
from indexer.report.page import render_texts
from indexer.report.scope import Scope
from indexer.report.templating import is_own_page, render_page
from indexer.report.whole_text import WholeText
from indexer.reviewing.anonymous import students_copy
from indexer.reviewing.decisions import DECISIONS_FILE, applied, fitted
from indexer.reviewing.group_picture import pictures_of
from indexer.reviewing.people import name_order
from indexer.reviewing.results import Review, Reviewed, top_source_name
from indexer.reviewing.workbook import APART, workbook_of
from indexer.writers.output_files import write_whole

log = logging.getLogger(__name__)

_PAGE, _WORKBOOK, _STUDENTS, _LECTURER = "index.html", "class.xlsx", "students", "lecturer"
_DRAFTS = ".*.partial"
_LONGEST_NAME = 50


def check_folder(folder: Path) -> None:
    """Refuse before any work is done. Only what an earlier review left is ever written over."""
    for path in (folder, *folder.parents):
        if path.is_file():
            raise InputError(f"{path} is a file. Give -o the name of a folder.")
    if not is_own_page(folder / _PAGE):
        for path in filter(Path.exists, (folder / name for name in (_PAGE, _WORKBOOK, _STUDENTS, _LECTURER))):
            if path.is_file() or not all(one.match(_DRAFTS) or is_own_page(one) for one in path.iterdir()):
                raise InputError(
                    f"{path} is not from an earlier review, so it is kept. Give -o a new folder."
                )


def is_written(path: Path, folder: Path) -> bool:
    """Whether a review in that folder writes this path, or its pages save it. It is then no submission."""
    path, folder = path.resolve(), folder.resolve()
    is_report = path.parent in (folder / _STUDENTS, folder / _LECTURER)
    return is_report or path in (folder / _PAGE, folder / _WORKBOOK, folder / DECISIONS_FILE)


class Outcome:
    """A review with its decisions applied, and the files that show it."""

    def __init__(self, found: Review, decisions: Sequence[Dismissal], folder: Path | None = None) -> None:
        """With a folder, each row has its `report` in it."""
        self._found = {row.id: row for row in found.submissions}
        self._places = _places_of(found.submissions)
        self._dismissals, self._unused = fitted(found, decisions)
        for one in self._unused:
            log.warning("A decision on %r and %r fits nothing here, and was not applied.", *one[:2])
        self.review = applied(found, self._dismissals)
        if folder:
            rows = (
                replace(row, report=folder / _STUDENTS / _report_name(row, self._places[row.id]))
                for row in self.review.submissions
            )
            self.review = replace(self.review, submissions=tuple(rows))

    def files(
        self, scope: Scope, labels: Labels, observer: Observer
    ) -> Iterator[tuple[str, Iterable[bytes]]]:
        """Each path inside the folder, with its content."""
        rows, language = self.review.submissions, labels.language
        scope = replace(scope, classmates=max(sum(row.copied is not None for row in rows) - 1, 0))
        findings = {}
        observer.begin("Writing reports", len(rows))
        for row in rows:
            name, own = _report_name(row, self._places[row.id]), self._dismissals.get(row.id, [])
            # The lecturer's has what was dismissed too, so that a decision can be taken back.
            private, full = (
                _whole_text(*students_copy(row, own, labels)),
                _whole_text(self._found[row.id], own),
            )
            findings[row.id] = full
            yield (
                f"{_STUDENTS}/{name}",
                _encoded(render_texts([private], language, replace(scope, reader="student"))),
            )
            yield (
                f"{_LECTURER}/{name}",
                _encoded(render_texts([full], language, replace(scope, reader="lecturer"))),
            )
            observer.advance(1)
        yield _PAGE, _encoded(self._table(findings, scope, language))
        yield _WORKBOOK, [workbook_of(rows, self._found, self._dismissals, self._places, labels)]

    def _table(self, texts: dict[str, WholeText], scope: Scope, language: str) -> Iterator[str]:
        apart = [use for use in APART if any(getattr(row, use) for row in self._found.values())]
        return render_page(
            "class.html",
            language,
            styles=["class.css"],
            scripts=["decisions.js", "table.js", "class.js"],
            scope=scope,
            rows=self.review.submissions,
            shares=[
                "copied",
                *["from_library"] * bool(scope.index),
                "from_peers",
                "reworded",
                "quoted",
                *apart,
            ],
            texts=texts,
            places=self._places,
            unused=[one.to_dict() for one in self._unused],
            front_matter=self.review.front_matter,
            pictures=pictures_of(self.review.submissions),
            top_source_name=top_source_name,
        )


def write_folder(
    found: Review,
    folder: Path,
    scope: Scope,
    labels: Labels,
    observer: Observer,
    decisions: Sequence[Dismissal] = (),
) -> Review:
    """Returns the review as the decisions leave it, with each row's `report`."""
    outcome = Outcome(found, decisions, folder.absolute())
    for name in (_STUDENTS, _LECTURER):
        try:
            (folder / name).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot make {folder / name}: {error.strerror}. Give -o another folder."
            ) from None
    write_whole((folder / name, chunks) for name, chunks in outcome.files(scope, labels, observer))
    _remove_stale(folder, {row.report.name for row in outcome.review.submissions if row.report})
    return outcome.review


def _places_of(rows: Iterable[Reviewed]) -> dict[str, int]:
    """By id, each row's place in the class list, from 1."""
    ordered = sorted(rows, key=lambda row: (name_order(row.name), row.number or "", row.id))
    return {row.id: place for place, row in enumerate(ordered, 1)}


def _report_name(row: Reviewed, place: int) -> str:
    """The place keeps namesakes apart, and a name such as `con` usable on Windows."""
    number = row.number if row.number and row.number not in row.name else ""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", f"{row.name} {number}".lower()))
    plain = "-".join(fold(word) if word.isalpha() else word for word in words)
    return "-".join(filter(None, (f"{place:03}", plain[:_LONGEST_NAME].rstrip("-")))) + ".html"


def _whole_text(row: Reviewed, dismissals: Sequence[Dismissal]) -> WholeText:
    assessment = Assessment(
        row.size,
        row.quoted or 0.0,
        [source.marks for source in row.sources],
        [source.origin for source in row.sources],
        [(chapter.title, chapter.syllables) for chapter in row.chapters],
        dismissals,
        [*filter(None, [row.number]), *row.members],
    )
    return WholeText(row.answer, assessment)


def _remove_stale(folder: Path, current: set[str]) -> None:
    """A report from an earlier run could be sent by mistake."""
    for name in (_STUDENTS, _LECTURER):
        for path in list((folder / name).iterdir()):
            is_old = path.match("[0-9][0-9][0-9]*.html") and path.name not in current and is_own_page(path)
            if is_old or path.match(_DRAFTS):
                path.unlink()


def _encoded(chunks: Iterable[str]) -> Iterator[bytes]:
    return (chunk.encode(errors="replace") for chunk in chunks)
