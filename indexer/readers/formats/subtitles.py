"""SubRip and WebVTT: what is said, without cue numbers, times and tags."""

import html
import re
from collections.abc import Iterator

from indexer.document import Document
from indexer.readers import limits
from indexer.readers.formats.layout.outline import tidied
from indexer.readers.source import Source

_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-{{1,2}}>\s*{_TIME}")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_TAG = re.compile(
    r"<rt>[^<]*|</?(?:[biusc]|v|font|lang|ruby|rt)(?:[\s.][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.I
)
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>")


def read_subtitles(source: Source) -> Iterator[Document]:
    text = source.text()
    limits.check_length(len(text))
    is_rolling = bool(_WORD_TIME.search(text))  # automatic captions show each line again in the next cue
    said: list[str] = []
    for line in tidied(html.unescape(_TAG.sub("", line)) for line in _cue_lines(text)):
        if line and not (is_rolling and said[-1:] == [line]):
            said.append(line)
    # A cue ends wherever the screen is full, so only the end of a sentence ends a line.
    flowed = "".join(line + ("\n" if line.endswith((".", "!", "?", "…")) else " ") for line in said)
    yield source.document(flowed.rstrip())


def _cue_lines(text: str) -> Iterator[str]:
    lines = ["", *text.split("\n"), ""]
    is_vtt, is_skipped = text.lstrip().startswith("WEBVTT"), False
    for before, line, after in zip(lines, lines[1:], lines[2:], strict=False):
        if _TIMING.match(line):
            is_skipped = False
            continue
        begins_block = not before.strip()
        if begins_block and line.strip():
            is_skipped = is_vtt and bool(_NOT_A_CUE.match(line))
        is_label = _TIMING.match(after) and (line.strip().isdigit() or (is_vtt and begins_block))
        if not (is_skipped or is_label):
            yield line
