"""Text that shows as it reads, on a page or in a terminal."""

import re
import unicodedata

_LINE_BREAKS = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
# Soft hyphens and zero-width spaces, then the marks, embeddings, overrides and isolates of direction.
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# C0 but for tab and newline, DEL, C1, and the lone surrogates that UTF-8 cannot hold.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def without_controls(text: str) -> str:
    """In NFC, with tab and newline as its only control characters. Any other shows as U+FFFD."""
    visible = _INVISIBLE.sub("", _LINE_BREAKS.sub("\n", text))
    return unicodedata.normalize("NFC", _CONTROLS.sub("\ufffd", visible))
