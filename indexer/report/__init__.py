"""The HTML report: one self-contained page to read and print."""

from indexer.report.labels import REPORT_LANGUAGES
from indexer.report.page import render

__all__ = ["REPORT_LANGUAGES", "render"]
