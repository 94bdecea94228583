"""The class's table as an Excel workbook."""

import io
from collections.abc import Sequence

import xlsxwriter

from indexer.report.labels import Labels
from indexer.report.plain_text import without_controls
from indexer.reviewing.results import SHARES, Reviewed, top_source_name

_WIDTHS = {
    "name": 28,
    **dict.fromkeys(SHARES, 14),
    "top_source": 36,
    "group": 9,
    "warnings": 60,
    "report": 36,
    "id": 50,
}


def workbook_of(rows: Sequence[Reviewed], labels: Labels) -> bytes:
    """Every text is written as a string, so `=1+1` is no formula and `0012` keeps its zeros."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet(labels("submissions"))
        heading, percent, text = map(
            book.add_format, ({"bold": True, "bottom": 1}, {"num_format": "0.0%"}, {"num_format": "@"})
        )
        for column, (key, width) in enumerate(_WIDTHS.items()):
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, labels(f"column_{key}"), heading)
        for number, row in enumerate(rows, 1):
            cells = row.to_dict() | {
                "top_source": top_source_name(row),
                "warnings": " ".join(dict.fromkeys(labels.warning(one) for one in row.warnings)),
                "report": row.report and f"{row.report.parent.name}/{row.report.name}",
            }
            for column, key in enumerate(_WIDTHS):
                if isinstance(value := cells[key], str):
                    # XlsxWriter would take a string inside <r> and </r> for its own markup.
                    shown = without_controls(value) + " " * value.endswith("</r>")
                    sheet.write_string(number, column, shown, text)
                elif value is not None:
                    sheet.write_number(number, column, value, percent if key in SHARES else None)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows), len(_WIDTHS) - 1)
    return content.getvalue()
