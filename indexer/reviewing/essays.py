"""A submission as one text, with the parts that are not the student's work set aside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.analysis.arrays import Mask, distinct
from indexer.analysis.hashing import shingles
from indexer.analysis.results import Analysis, Syllables
from indexer.document import Document, Heading, ReadWarning, empty
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.parts import FRONT_MATTER, outside, spans_of
from indexer.pipeline.batching import batched
from indexer.report.labels import Labels
from indexer.results import Discount, Span
from indexer.reviewing.given_text import given_text
from indexer.reviewing.submissions import Submission

_MOSTLY = 0.5
_LEAST_WORK = 12  # syllables: fewer are what is left of a cover
_RUN, _OVERLAP = 8, 24  # so many runs of so many syllables are about a passage
# Syllables, as in "the report says". The other kinds run to the ends of their sentences.
_LEAD_IN = {"verbatim": 12, "reworded": 30, "translated": 30}
BETWEEN_FILES = "\n\n"
# Across paragraphs too, which a quotation that is counted apart never runs.
_IN_MARKS = re.compile(r'“[^“”]+”|«[^«»]+»|\A\s*"[^"]+"\s*\Z')


@dataclass(eq=False)
class Essay:
    submission: Submission
    text: ComparedText
    """Its files, end to end."""

    @cached_property
    def document(self) -> Document:
        """Under the student's name, which is no title to compare."""
        return replace(self.text.analysis.document, id=self.submission.id, title=self.submission.name)

    @property
    def syllables(self) -> Syllables:
        return self.text.syllables

    @property
    def set_aside(self) -> list[Discount]:
        """The front matter, the question, what is to be ignored, and the reference lists."""
        return self.text.discounts

    @cached_property
    def work(self) -> Mask:
        """The syllables that shares are shares of."""
        return ~self.text.excluded

    @cached_property
    def quotations(self) -> list[Span]:
        marked = self.text.parts.discounts(["quotation"])
        return [one.span for one in outside(self.syllables, marked, self.text.excluded)]

    @cached_property
    def quoted(self) -> Mask:
        return self.syllables.within(self.quotations) & self.work

    @cached_property
    def has_work(self) -> bool:
        return bool(np.count_nonzero(self.work) >= (_LEAST_WORK if self.set_aside else 1))

    @cached_property
    def is_mostly_quoted(self) -> bool:
        in_marks = [found.span() for found in _IN_MARKS.finditer(self.document.text)]
        return self.has_work and self.share(self.quoted | self.syllables.within(in_marks)) > _MOSTLY

    def share(self, syllables: Mask) -> float:
        return int(np.count_nonzero(syllables & self.work)) / int(np.count_nonzero(self.work))

    def only_quotes(self, span: Span, kind: str) -> bool:
        """Whether a passage of this kind is a quotation, but for a few words that lead in to it."""
        inside = self.syllables.within([span]) & self.work
        quoted, unquoted = (int(np.count_nonzero(inside & part)) for part in (self.quoted, ~self.quoted))
        return unquoted < min(_LEAD_IN[kind], quoted)

    def warnings(self) -> Iterator[ReadWarning]:
        code = "unreadable_file" if self.submission.files else "unreadable"
        for rejected in self.submission.rejected:
            yield ReadWarning(code, f"{rejected.origin.rpartition('/')[2]}: {rejected.cause}")
        yield from self.document.warnings
        yield from map(warning, self.submission.notes)
        if self.submission.files and not self.has_work:
            yield warning("only_front_matter")
        if self.is_mostly_quoted:
            yield warning("mostly_quoted")
        if len(self.submission.files) > 1 and not self.submission.is_certain and self._files_overlap():
            yield warning("files_overlap")

    def _files_overlap(self) -> bool:
        """Whose a file is was guessed from its path. A wrong guess must not hide a copy in silence."""
        bounds = self.syllables.starts.searchsorted(_starts(self.submission.files))
        files = (self.syllables.folded[first:end][self.work[first:end]] for first, end in pairwise(bounds))
        runs = np.concatenate([distinct(shingles(file, _RUN)) for file in files])
        return len(runs) - len(distinct(runs)) >= _OVERLAP


def warning(code: str) -> ReadWarning:
    return ReadWarning(code, Labels("en")(f"warning_{code}"))


def essays_of(submissions: Sequence[Submission], matcher: Matcher, with_terms: bool) -> list[Essay]:
    """An essay for each. `with_terms` lets a library be searched for them."""
    batches = batched(map(_joined, submissions))
    analyses = (analysis for batch in batches for analysis in analyse(batch, with_terms=with_terms))
    essays = [
        Essay(submission, matcher.prepare(_without_empty_files(submission, analysis)))
        for submission, analysis in zip(submissions, analyses, strict=True)
    ]
    readable = [essay for essay in essays if len(essay.text)]
    for essay, given in zip(readable, given_text([essay.text for essay in readable]), strict=True):
        text = essay.text
        discounts = [*text.discounts, *outside(text.syllables, given, text.excluded)]
        excluded = text.syllables.within([one.span for one in discounts])
        # None of it is the student's own text, so twins under two covers are whole copies.
        essay.text = replace(
            text, excluded=excluded, ignored=excluded, discounts=sorted(discounts, key=lambda one: one.span)
        )
    return essays


def typical_front_matter(essays: Sequence[Essay]) -> tuple[str, ...]:
    """What was found before the work, as one typical essay has it."""
    samples = []
    for essay in essays:
        found = [one.span for one in essay.set_aside if one.why in (*FRONT_MATTER, "boilerplate")]
        if spans := spans_of(essay.syllables, essay.syllables.within(found)):
            samples.append(tuple(essay.document.text[slice(*span)] for span in spans))
    samples.sort(key=lambda sample: sum(map(len, sample)))
    return samples[len(samples) // 2] if samples else ()


def _without_empty_files(submission: Submission, analysis: Analysis) -> Analysis:
    """A file with no word in it joins those that could not be read."""
    sizes = np.diff(analysis.body.syllables.starts.searchsorted(_starts(submission.files)))
    if sizes.all():
        return analysis
    files = list(zip(submission.files, sizes, strict=True))
    submission.rejected += [empty(file) for file, size in files if not size]
    submission.files = [file for file, size in files if size]
    return analyse([_joined(submission)], with_terms=bool(analysis.body.terms))[0]


def _starts(files: Sequence[Document]) -> list[int]:
    """Where each begins once they are joined, and then the end."""
    return [0, *accumulate(len(file.text) + len(BETWEEN_FILES) for file in files)]


def _joined(submission: Submission) -> Document:
    files = submission.files
    placed = list(zip(files, _starts(files), strict=False))
    return Document(
        BETWEEN_FILES.join(file.text for file in files),
        language=files[0].language if files else None,
        headings=tuple(
            Heading(one.start + start, one.end + start, one.level)
            for file, start in placed
            for one in file.headings
        ),
        pages=files[0].pages if len(files) == 1 else (),
        quotations=tuple(
            (first + start, end + start) for file, start in placed for first, end in file.quotations
        ),
        footnotes=tuple((place + start, note) for file, start in placed for place, note in file.footnotes),
        warnings=tuple(dict.fromkeys(one for file in files for one in file.warnings)),
    )
