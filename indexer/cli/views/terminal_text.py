"""Users' text, made safe for a terminal."""

import re

from indexer.report.plain_text import without_controls

_BREAKS = re.compile(r"[\t\n]+")


def printable(text: str) -> str:
    """One line that moves no cursor and turns no text around, composed so that columns line up."""
    return _BREAKS.sub(" ", without_controls(text))
