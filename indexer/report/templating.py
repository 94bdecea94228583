"""What every page is made with: escaping, labels, and styles and scripts that load nothing."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.document import Document
from indexer.report.labels import Labels
from indexer.report.plain_text import without_controls

if TYPE_CHECKING:
    from jinja2 import Environment

_OWN_MARK = b'<meta name="generator" content="trunglap">'
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]\S*", re.IGNORECASE | re.ASCII)


def render_page(
    template: str,
    language: str,
    *,
    styles: Sequence[str] = (),
    scripts: Sequence[str] = (),
    frames_files: bool = False,
    **values: object,
) -> Iterator[str]:
    """A template that extends `base.html`, in chunks. The named styles follow `base.css`."""
    style, script = assets("base.css", *styles), assets(*scripts)
    policy = policy_for(style, script) + "; frame-src file:" * frames_files
    return render_part(template, language, style=style, script=script, policy=policy, **values)


def assets(*names: str) -> str:
    """These styles, or these scripts, end to end."""
    return "".join(files("indexer.report").joinpath("templates", name).read_text("utf-8") for name in names)


def policy_for(style: str, script: str) -> str:
    """A content security policy under which only this style and this script run, and nothing loads."""
    return (
        f"default-src 'none'; style-src {_hash_source(style)}; script-src {_hash_source(script)}; "
        "base-uri 'none'; form-action 'none'"
    )


def render_part(template: str, language: str, **values: object) -> Iterator[str]:
    return _environment(language).get_template(template).generate(**values)


def is_own_page(path: Path) -> bool:
    """Whether this package wrote it, and so may write over it."""
    try:
        with path.open("rb") as file:
            return _OWN_MARK in file.read(200)
    except OSError:
        return False


def title_of(document: Document) -> str:
    """Its title, or else the heading that it opens with, if it does."""
    opening = (document.text[start:end] for start, end, _ in document.headings[:1] if start == 0)
    return document.title or next(opening, "")


@cache
def _environment(language: str) -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    labels = Labels(language)
    environment = Environment(
        loader=PackageLoader("indexer.report"),
        autoescape=True,
        finalize=_neutralised,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"percent": labels.percent, "number": labels.number, "pages": labels.pages}
    environment.globals |= {"label": labels, "title_of": title_of, "web_address": web_address}
    return environment


def _neutralised(value: object) -> object:
    """Every value that a template prints comes through here, before it is escaped."""
    return value if hasattr(value, "__html__") else without_controls(str(value))


def _hash_source(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"


def web_address(id: str, document: Document) -> str | None:
    """Its `url`, or else its id, if that is an http(s) address with nothing hidden in it."""
    for address in (document.metadata.get("url"), id):
        if isinstance(address, str) and address.isprintable() and _WEB_ADDRESS.fullmatch(address):
            return address
    return None
