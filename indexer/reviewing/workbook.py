"""The class's table as an Excel workbook, with a second sheet for the chapters."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import xlsxwriter

from indexer.report.findings import USES, Dismissal
from indexer.report.labels import LEAST_SHARE, Labels, rounded
from indexer.report.plain_text import without_controls
from indexer.reviewing.results import SHARES, Reviewed, top_source_name

APART: tuple[str, ...] = tuple(use for use in USES if use not in SHARES)
_WIDTHS: dict[str, int] = {
    "name": 28,
    **dict.fromkeys(SHARES, 14),
    "top_source": 36,
    "group": 9,
    "warnings": 60,
    "report": 36,
    "id": 50,
    "number": 14,
    "place": 16,
    "members": 36,
    **dict.fromkeys(APART, 22),
    "before": 18,
    "dismissed": 60,
}
_CHAPTER_WIDTHS = {"name": 28, "number": 14, "chapter": 60, "copied": 14}
_PERCENTAGES = (*SHARES, *APART, "before")


def workbook_of(
    rows: Sequence[Reviewed],
    found: Mapping[str, Reviewed],
    dismissals: Mapping[str, Sequence[Dismissal]],
    places: Mapping[str, int],
    labels: Labels,
) -> bytes:
    """Each mapping is by a row's id. `found` has the row as it was before its dismissals."""
    table = [
        _cells(row, labels) | {"place": places[row.id]} | _decided(found[row.id], dismissals.get(row.id, ()))
        for row in rows
    ]
    chapters = [
        {"name": row.name, "number": row.number, "chapter": chapter.title, "copied": chapter.copied}
        for row in rows
        for chapter in row.chapters
    ]
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        _add_sheet(book, labels("submissions"), _WIDTHS, table, labels)
        if chapters:
            _add_sheet(book, labels("column_chapter"), _CHAPTER_WIDTHS, chapters, labels)
    return content.getvalue()


def _cells(row: Reviewed, labels: Labels) -> dict[str, Any]:
    warnings = (f"{labels.warning(one)} {labels.particulars(one)}".strip() for one in row.warnings)
    return {key: getattr(row, key) for key in ("id", "name", "number", "group", *SHARES, *APART)} | {
        "members": ", ".join(row.members),
        "top_source": top_source_name(row),
        "warnings": " ".join(dict.fromkeys(warnings)),
        "report": row.report and f"{row.report.parent.name}/{row.report.name}",
    }


def _decided(found: Reviewed, dismissals: Sequence[Dismissal]) -> dict[str, Any]:
    def lines() -> Iterator[str]:
        for one in dismissals:
            name = top_source_name(replace(found, top_source=one.source))
            words = f", “{found.answer.document.text[slice(*one.passage)][:80]}…”" if one.passage else ""
            yield f"{name}{words}" + f" — {one.note}" * bool(one.note)

    return {"before": found.copied if dismissals else None, "dismissed": "; ".join(lines())}


def _add_sheet(
    book: xlsxwriter.Workbook,
    title: str,
    widths: Mapping[str, int],
    rows: Sequence[Mapping[str, Any]],
    labels: Labels,
) -> None:
    """Every text is written as a string, so `=1+1` is no formula and `0012` keeps its zeros."""
    sheet, heading = book.add_worksheet(title), book.add_format({"bold": True, "bottom": 1})
    text, whole, tenths, least = (
        book.add_format({"num_format": one}) for one in ("@", "0%", "0.0%", '"<"0.0%')
    )
    for column, (key, width) in enumerate(widths.items()):
        sheet.set_column(column, column, width)
        sheet.write_string(0, column, labels(f"column_{key}"), heading)
        for number, value in enumerate((row[key] for row in rows), 1):
            if value in (None, ""):
                continue
            if isinstance(value, str):
                # XlsxWriter would take a string inside <r> and </r> for its own markup.
                sheet.write_string(
                    number, column, without_controls(value) + " " * value.endswith("</r>"), text
                )
            elif key in _PERCENTAGES:  # the very figure that the pages show
                style = least if 0 < value < LEAST_SHARE else tenths if 0 < rounded(value) < 0.01 else whole
                sheet.write_number(number, column, rounded(value), style)
            else:
                sheet.write_number(number, column, value)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(widths) - 1)
