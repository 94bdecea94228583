"""What a door needs to show results as the report and the output files do."""

from indexer.report.excerpts import Marking, around, ends_of, longest, markings
from indexer.report.labels import Labels
from indexer.report.plain_text import without_controls
from indexer.writers.lines import BOM, as_text, csv_line, json_line
from indexer.writers.output_files import STDOUT, check_outputs
from indexer.writers.records import GROUP_COLUMNS, group_rows

__all__ = [
    "BOM",
    "GROUP_COLUMNS",
    "STDOUT",
    "Labels",
    "Marking",
    "around",
    "as_text",
    "check_outputs",
    "csv_line",
    "ends_of",
    "group_rows",
    "json_line",
    "longest",
    "markings",
    "without_controls",
]
