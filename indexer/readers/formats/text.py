"""Files that are typed as text: plain, Markdown, and SubRip or WebVTT subtitles."""

import html
import re
from collections.abc import Iterator

from indexer.document import Document
from indexer.readers import limits
from indexer.readers.encodings.garbled import mend_printed
from indexer.readers.encodings.syllables import composed
from indexer.readers.formats.layout.outline import tidied
from indexer.readers.source import Content, Source

_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-{{1,2}}>\s*{_TIME}")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_TAG = re.compile(
    r"<rt>[^<]*|</?(?:[biusc]|v|font|lang|ruby|rt)(?:[\s.][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.I
)
_ROLLED = 4  # lines: no more are on the screen

_FRONT_MATTER = re.compile(r"\s*--- *\n(\w[\w-]*:.*?)\n(?:---|\.\.\.) *(?:\n|$)", re.DOTALL)
_SIMPLE_FIELD = re.compile(r"^([\w-]+): +([^|>\s].*)$", re.MULTILINE)


def read_text(source: Source) -> Iterator[Document]:
    yield source.document(Content(mend_printed(_whole(source))))


def _whole(source: Source) -> str:
    limits.check_length(len(text := source.text()))
    return text


def read_subtitles(source: Source) -> Iterator[Document]:
    """Subtitles give what is said, without cue numbers, times and tags."""
    cues = _cues(_whole(source))
    # Captions that roll up show the last lines of each cue again in the next.
    again = [0, *map(_overlap, cues, cues[1:])]
    is_rolling = 2 * sum(map(bool, again)) >= len(cues) and any(len(cue) > 1 for cue in cues)
    said = tidied(line for cue, shown in zip(cues, again, strict=False) for line in cue[shown * is_rolling :])
    # A cue ends wherever the screen is full, so only the end of a sentence ends a line.
    flowed = "".join(line + ("\n" if line.endswith((".", "!", "?", "…")) else " ") for line in said)
    yield source.document(Content(flowed.rstrip()))


def _overlap(cue: list[str], following: list[str]) -> int:
    return max((n for n in range(1, min(len(cue), _ROLLED) + 1) if cue[-n:] == following[:n]), default=0)


def _cues(text: str) -> list[list[str]]:
    lines, cues = ["", *text.split("\n"), ""], [list[str]()]
    is_vtt, is_skipped = text.lstrip().startswith("WEBVTT"), False
    for before, line, after in zip(lines, lines[1:], lines[2:], strict=False):
        if _TIMING.match(line):
            is_skipped = False
            cues.append([])
            continue
        begins_block = not before.strip()
        if begins_block and line.strip():
            is_skipped = is_vtt and bool(_NOT_A_CUE.match(line))
        is_label = _TIMING.match(after) and (line.strip().isdigit() or (is_vtt and begins_block))
        if not (is_skipped or is_label) and (said := html.unescape(_TAG.sub("", line)).split()):
            cues[-1].append(composed(" ".join(said)))
    return list(filter(None, cues))


def read_markdown(source: Source) -> Iterator[Document]:
    """Markdown is read as it is rendered, with no marks and no link addresses."""
    from markdown_it import MarkdownIt

    from indexer.readers.formats.html.markup import shown_content

    text = _whole(source)
    fields = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name: value.strip().strip("\"'") for name, value in _SIMPLE_FIELD.findall(front[1])}
        text = text[front.end() :]
    # A no-break space, as editors paste it, would keep `#` from opening a heading.
    html = MarkdownIt().enable(["table", "strikethrough"]).render(text.replace("#\xa0", "# "))
    yield source.document(shown_content(html)._replace(title=fields.pop("title", ""), metadata=fields))
