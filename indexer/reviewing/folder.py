"""The folder that a review writes: the class page, the workbook, and two reports for each submission."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from indexer.errors import InputError
from indexer.pipeline.observer import Observer
from indexer.report.labels import Labels
from indexer.report.page import render
from indexer.report.scope import Scope
from indexer.report.templating import render_page
from indexer.reviewing.anonymous import Anonymiser
from indexer.reviewing.group_picture import pictures_of
from indexer.reviewing.paragraphs import plain
from indexer.reviewing.results import Review, top_source_name
from indexer.reviewing.workbook import workbook_of
from indexer.writers.output_files import write_whole

_PAGE, _WORKBOOK, _STUDENTS, _LECTURER = "index.html", "class.xlsx", "students", "lecturer"
_OWN_MARK = b'<meta name="generator" content="trunglap">'


def check_folder(folder: Path) -> None:
    """Refuse before any work is done. Only an earlier review is ever written over."""
    for path in (folder, *folder.parents):
        if path.is_file():
            raise InputError(f"{path} is a file. Give -o the name of a folder.")
    if not _is_own(folder / _PAGE):
        for path in filter(Path.exists, (folder / name for name in (_PAGE, _WORKBOOK, _STUDENTS, _LECTURER))):
            if path.is_file() or any(path.iterdir()):
                raise InputError(
                    f"{path} is not from an earlier review, so it is kept. Give -o a new folder."
                )


def is_written(path: Path, folder: Path) -> bool:
    """Whether a review in that folder writes this path, which is then no submission."""
    path, folder = path.resolve(), folder.resolve()
    return path in (folder / _PAGE, folder / _WORKBOOK) or path.parent in (
        folder / _STUDENTS,
        folder / _LECTURER,
    )


def write_folder(review: Review, folder: Path, scope: Scope, labels: Labels, observer: Observer) -> Review:
    """Returns the review with each row's `report`."""
    names = _file_names(review)
    rows = [replace(row, report=folder.absolute() / _STUDENTS / names[row.id]) for row in review.submissions]
    anonymiser = Anonymiser(rows, labels)
    others = replace(scope, classmates=max(sum(row.copied is not None for row in rows) - 1, 0))

    def files() -> Iterator[tuple[Path, Iterable[bytes]]]:
        for row in rows:
            safe = render([anonymiser.answer_for(row)], labels.language, replace(others, reader="student"))
            yield folder / _STUDENTS / names[row.id], _encoded(safe)
            full = render([row.answer], labels.language, replace(others, reader="lecturer"))
            yield folder / _LECTURER / names[row.id], _encoded(full)
            observer.advance(1)
        yield folder / _WORKBOOK, [workbook_of(rows, labels)]
        page = render_page(
            "class.html",
            labels.language,
            styles=["class.css"],
            scripts=["class.js"],
            scope=others,
            rows=rows,
            front_matter=review.front_matter,
            pictures=pictures_of(rows),
            top_source_name=top_source_name,
        )
        yield folder / _PAGE, _encoded(page)

    for name in (_STUDENTS, _LECTURER):
        try:
            (folder / name).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot make {folder / name}: {error.strerror}. Give -o another folder."
            ) from None
    observer.begin("Writing reports", len(rows))
    write_whole(files())
    _remove_stale(folder, set(names.values()))
    return replace(review, submissions=tuple(rows))


def _file_names(review: Review) -> dict[str, str]:
    """By id. The number keeps namesakes apart, and a name such as `con` usable on Windows."""
    ordered = sorted(review.submissions, key=lambda row: (plain(row.name), row.id))
    return {
        row.id: "-".join([f"{number:03}", *re.findall(r"[^\W_]+", plain(row.name)[:50])]) + ".html"
        for number, row in enumerate(ordered, 1)
    }


def _remove_stale(folder: Path, current: set[str]) -> None:
    """A report from an earlier run could be sent by mistake."""
    for name in (_STUDENTS, _LECTURER):
        for path in (folder / name).glob("[0-9][0-9][0-9]*.html"):
            if path.name not in current and _is_own(path):
                path.unlink()


def _is_own(page: Path) -> bool:
    try:
        with page.open("rb") as file:
            return _OWN_MARK in file.read(200)
    except OSError:
        return False


def _encoded(chunks: Iterable[str]) -> Iterator[bytes]:
    return (chunk.encode(errors="replace") for chunk in chunks)
