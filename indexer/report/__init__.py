"""The HTML report: one self-contained page to read and print."""

from indexer.report.labels import REPORT_LANGUAGES
from indexer.report.page import render
from indexer.report.scope import Scope

__all__ = ["REPORT_LANGUAGES", "Scope", "render"]
