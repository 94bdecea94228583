"""From answers to HTML, one answer at a time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from indexer.document import Document, Rejected
from indexer.report.excerpts import merged
from indexer.report.facing import MAX_FACTS, MAX_PASSAGES, facing_passages
from indexer.report.findings import WORDINGS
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
    shares: dict[str, float]
    """By each of `WORDINGS`."""
    is_counted: bool
    sources: int
    warnings: int


def render(
    answers: Iterable[Answer], language: str, scope: Scope | None = None, rejected: Sequence[Rejected] = ()
) -> Iterator[str]:
    """The page in chunks, labelled in `vi` or `en`. No more than one answer is held at a time.

    `rejected` is read after the last answer, so it may grow meanwhile.
    """
    Labels(language)  # an unknown language fails now, not at the first chunk
    return render_texts(map(WholeText, answers), language, scope or Scope(), rejected)


def render_texts(
    texts: Iterable[WholeText], language: str, scope: Scope, rejected: Sequence[Rejected] = ()
) -> Iterator[str]:
    """The overview stands first but is known last, so the texts' parts are spooled."""
    overview = []
    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8", newline="") as articles:
        for number, whole in enumerate(texts, 1):
            overview.append(summary := _summary(f"t{number}", whole))
            for chunk in _article(summary, whole, language, scope):
                articles.write(chunk)
        articles.seek(0)
        yield from render_page(
            "report.html",
            language,
            styles=["report.css"],
            scripts=["decisions.js", "report.js"],
            frames_files=scope.reader == "lecturer",
            scope=scope,
            overview=sorted(overview, key=lambda summary: [-share for share in summary.shares.values()]),
            other_wordings=[use for use in WORDINGS[1:] if any(one.shares[use] for one in overview)],
            rejected=rejected,
            articles=iter(partial(articles.read, 1 << 16), ""),
        )


def _summary(key: str, whole: WholeText) -> _Summary:
    answer = whole.answer
    verdicts = [match.verdict for match in answer.matches if match.passages]
    return _Summary(
        key,
        title_of(answer.document) or answer.query,
        min(verdicts, key=VERDICTS.index, default="related"),
        {use: getattr(answer, use) for use in WORDINGS},
        bool(whole.assessment.size if whole.assessment else len(whole) and answer.discounted < 1),
        len(verdicts),
        len(answer.warnings),
    )


def _article(summary: _Summary, whole: WholeText, language: str, scope: Scope) -> Iterator[str]:
    return render_part(
        "answer.html",
        language,
        key=summary.key,
        name=summary.name,
        is_counted=summary.is_counted,
        other_wordings=[use for use in WORDINGS[1:] if summary.shares[use]],
        answer=whole.answer,
        whole=whole,
        scope=scope,
        can_dismiss=scope.reader != "student",
        facing_passages=facing_passages,
        strip_of=partial(_strip_of, whole.answer.document),
        MAX_FACTS=MAX_FACTS,
        MAX_PASSAGES=MAX_PASSAGES,
        MAX_SOURCES=MAX_SOURCES,
        STRIP_STEPS=_STRIP_STEPS,
    )


def _strip_of(query: Document, spans: Iterable[Span]) -> list[Span]:
    """Where these spans lie in the query, in steps of a strip that stands for all of it."""
    step = len(query.text) / _STRIP_STEPS
    return merged((math.floor(start / step), math.ceil(end / step)) for start, end in spans)
