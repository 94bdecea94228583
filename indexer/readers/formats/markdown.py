"""Markdown, as a reader sees it: no marks and no link addresses."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from indexer.document import Document
from indexer.readers import limits
from indexer.readers.formats.html.markup import visible_blocks
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.layout.outline import joined
from indexer.readers.source import Source

_FRONT_MATTER = re.compile(r"\s*--- *\n(\w[\w-]*:.*?)\n(?:---|\.\.\.) *(?:\n|$)", re.DOTALL)
_SIMPLE_FIELD = re.compile(r"^([\w-]+): +([^|>\s].*)$", re.MULTILINE)


def read_markdown(source: Source) -> Iterator[Document]:
    text = source.text()
    limits.check_length(len(text))
    fields = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name: value.strip().strip("\"'") for name, value in _SIMPLE_FIELD.findall(front[1])}
        text = text[front.end() :]
    # A no-break space, as editors paste it, would keep `#` from opening a heading.
    html = MarkdownIt().enable(["table", "strikethrough"]).render(text.replace("#\xa0", "# "))
    omissions = Omissions()
    outline = joined(visible_blocks(html, omissions))
    warnings = omissions.warnings(len(outline.text))
    yield source.document(*outline, title=fields.pop("title", ""), metadata=fields, warnings=warnings)
