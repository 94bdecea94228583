"""From answers to HTML, one answer at a time."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from indexer.document import Document
from indexer.report.excerpts import merged
from indexer.report.facing import MAX_FACTS, MAX_PASSAGES, facing_passages
from indexer.report.labels import Labels
from indexer.report.scope import Scope
from indexer.report.templating import render_page, render_part, title_of
from indexer.report.whole_text import WholeText
from indexer.results import VERDICTS, Answer, Span, Verdict

MAX_SOURCES = 20
"""How many of an answer's sources have their text shown. The rest are listed."""

_STRIP_STEPS = 200
_IN_MEMORY = 1 << 22  # bytes of a page; a longer one waits on disk


class _Summary(NamedTuple):
    """All that outlives an answer: its row in the table at the top."""

    key: str
    name: str
    verdict: Verdict
    copied: float
    reworded: float
    sources: int
    warnings: int


def render(answers: Iterable[Answer], language: str, scope: Scope | None = None) -> Iterator[str]:
    """The page in chunks, labelled in `vi` or `en`. No more than one answer is held at a time."""
    Labels(language)  # an unknown language fails now, not at the first chunk
    return _page(answers, language, scope or Scope())


def _page(answers: Iterable[Answer], language: str, scope: Scope) -> Iterator[str]:
    """The overview stands first but is known last, so the answers' parts are spooled."""
    overview = []
    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8", newline="") as articles:
        for number, answer in enumerate(answers, 1):
            overview.append(summary := _summary(f"t{number}", answer))
            for chunk in _article(summary, answer, language, scope):
                articles.write(chunk)
        articles.seek(0)
        yield from render_page(
            "report.html",
            language,
            styles=["report.css"],
            scripts=["report.js"],
            scope=scope,
            overview=sorted(overview, key=lambda summary: (-summary.copied, -summary.reworded)),
            articles=iter(partial(articles.read, 1 << 16), ""),
        )


def _summary(key: str, answer: Answer) -> _Summary:
    verdicts = [match.verdict for match in answer.matches if match.passages]
    return _Summary(
        key,
        title_of(answer.document) or answer.query,
        min(verdicts, key=VERDICTS.index, default="related"),
        answer.copied,
        answer.reworded,
        len(verdicts),
        len(answer.warnings),
    )


def _article(summary: _Summary, answer: Answer, language: str, scope: Scope) -> Iterator[str]:
    return render_part(
        "answer.html",
        language,
        key=summary.key,
        name=summary.name,
        answer=answer,
        whole=WholeText(answer),
        scope=scope,
        discount_counts=Counter(discount.why for discount in answer.discounts),
        facing_passages=facing_passages,
        strip_of=partial(_strip_of, answer.document),
        MAX_FACTS=MAX_FACTS,
        MAX_PASSAGES=MAX_PASSAGES,
        MAX_SOURCES=MAX_SOURCES,
        STRIP_STEPS=_STRIP_STEPS,
    )


def _strip_of(query: Document, spans: Iterable[Span]) -> list[Span]:
    """Where these spans lie in the query, in steps of a strip that stands for all of it."""
    step = len(query.text) / _STRIP_STEPS
    return merged((math.floor(start / step), math.ceil(end / step)) for start, end in spans)
