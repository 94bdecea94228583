"""From answers to HTML, one answer at a time."""

import base64
import hashlib
import math
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files

from indexer.document import Document
from indexer.report.excerpts import merged
from indexer.report.labels import Labels
from indexer.report.panes import MAX_FACTS, MAX_PASSAGES, side_by_side
from indexer.report.plain_text import without_controls
from indexer.results import Answer, Match, Span

MAX_SOURCES = 20
"""How many of an answer's sources have their text shown. The rest are listed."""

_STRIP_STEPS = 200
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]\S*", re.IGNORECASE | re.ASCII)


def render(answers: Iterable[Answer], language: str) -> Iterator[str]:
    """The page in chunks, labelled in `vi` or `en`. Each answer is read when its turn comes."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    labels = Labels(language)
    environment = Environment(
        loader=PackageLoader("indexer.report"),
        autoescape=True,
        finalize=_neutralised,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": labels.percent, "number": labels.number, "pages": labels.pages}
    environment.globals |= {
        "label": labels,
        "side_by_side": side_by_side,
        "strip_of": _strip_of,
        "web_address": _web_address,
        "MAX_FACTS": MAX_FACTS,
        "MAX_PASSAGES": MAX_PASSAGES,
        "MAX_SOURCES": MAX_SOURCES,
        "STRIP_STEPS": _STRIP_STEPS,
    }
    style, script = _asset("report.css"), _asset("report.js")
    policy = (
        f"default-src 'none'; style-src {_hash_source(style)}; script-src {_hash_source(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    template = environment.get_template("report.html")
    return template.generate(answers=answers, style=style, script=script, policy=policy)


def _neutralised(value: object) -> object:
    """Every value that a template prints comes through here, before it is escaped."""
    return value if hasattr(value, "__html__") else without_controls(str(value))


def _asset(name: str) -> str:
    return files("indexer.report").joinpath("templates", name).read_text("utf-8")


def _hash_source(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"


def _web_address(id: str, document: Document) -> str | None:
    """Its `url`, or else its id, if that is an http(s) address with nothing hidden in it."""
    for address in (document.metadata.get("url"), id):
        if isinstance(address, str) and address.isprintable() and _WEB_ADDRESS.fullmatch(address):
            return address
    return None


def _strip_of(query: Document, matches: Iterable[Match]) -> list[Span]:
    """Where the passages lie in the query, in steps of a strip that stands for all of it."""
    step = len(query.text) / _STRIP_STEPS
    spans = {passage.query for match in matches for passage in match.passages}
    return merged((math.floor(start / step), math.ceil(end / step)) for start, end in spans)
