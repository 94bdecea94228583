"""A submission as one text, with the parts that are not the student's work set aside."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from indexer.analysis.analyser import analyse, syllables_of
from indexer.analysis.arrays import Mask
from indexer.analysis.hashing import shingles
from indexer.analysis.results import Analysis, Syllables
from indexer.document import Document, Heading, ReadWarning, Rejected, empty
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.pipeline.batching import batched
from indexer.report.excerpts import merged
from indexer.report.labels import Labels
from indexer.results import Discount, Span
from indexer.reviewing.front_matter import front_matter_of
from indexer.reviewing.reference_list import entries_in
from indexer.reviewing.submissions import Submission, moodle_key

_MOSTLY = 0.5
_LEAST_WORK = 12  # syllables: fewer are what is left of a cover
_RUN, _OVERLAP = 8, 24  # so many runs of so many syllables are about a passage
BETWEEN_FILES = "\n\n"
# Across paragraphs too, which a quotation that is counted apart never runs.
_IN_MARKS = re.compile(r'“[^“”]+”|«[^«»]+»|\A\s*"[^"]+"\s*\Z')


@dataclass(eq=False)
class Essay:
    submission: Submission
    document: Document
    """Its files, end to end."""
    set_aside: list[Discount]
    """The front matter, what is to be ignored, and the reference lists."""
    quotations: list[Span]
    file_starts: Sequence[int]

    @cached_property
    def syllables(self) -> Syllables:
        return syllables_of([self.document.text])[0]

    @cached_property
    def work(self) -> Mask:
        """The syllables that shares are shares of."""
        return ~self.syllables.within([discount.span for discount in self.set_aside])

    @cached_property
    def quoted(self) -> Mask:
        return self.syllables.within(self.quotations) & self.work

    @cached_property
    def has_work(self) -> bool:
        return bool(np.count_nonzero(self.work) >= (_LEAST_WORK if self.set_aside else 1))

    @cached_property
    def is_mostly_quoted(self) -> bool:
        in_marks = [found.span() for found in _IN_MARKS.finditer(self.compared.text)]
        return self.has_work and self.share(self.quoted | self.syllables.within(in_marks)) > _MOSTLY

    @cached_property
    def compared(self) -> Document:
        """With spaces for what is set aside, so that offsets hold and no search or verdict rests on it."""
        text, pieces, end = self.document.text, [], 0
        for start, stop in merged(discount.span for discount in self.set_aside):
            pieces += [text[end:start], re.sub(".", " ", text[start:stop])]
            end = stop
        return Document(
            "".join(pieces) + text[end:], language=self.document.language, pages=self.document.pages
        )

    def share(self, syllables: Mask) -> float:
        return int(np.count_nonzero(syllables & self.work)) / int(np.count_nonzero(self.work))

    def warnings(self) -> Iterator[ReadWarning]:
        code = "unreadable_file" if self.submission.files else "unreadable"
        for rejected in self.submission.rejected:
            yield ReadWarning(code, f"{rejected.origin.rpartition('/')[2]}: {rejected.cause}")
        yield from self.document.warnings
        if self.submission.files and not self.has_work:
            yield warning("only_front_matter")
        if self.is_mostly_quoted:
            yield warning("mostly_quoted")
        if len(self.submission.files) > 1 and not moodle_key(self.submission.id) and self._files_overlap():
            yield warning("files_overlap")

    def _files_overlap(self) -> bool:
        """Whose a file is was guessed from its path. A wrong guess must not hide a copy in silence."""
        bounds = self.syllables.starts.searchsorted(self.file_starts)
        files = (self.syllables.folded[first:end][self.work[first:end]] for first, end in pairwise(bounds))
        runs = np.concatenate([np.unique(shingles(file, _RUN)) for file in files])
        return len(runs) - len(np.unique(runs)) >= _OVERLAP


def warning(code: str) -> ReadWarning:
    return ReadWarning(code, Labels("en")(f"warning_{code}"))


def essays_of(submissions: Sequence[Submission], ignore: Sequence[str]) -> tuple[list[Essay], list[str]]:
    """An essay for each, and the front matter that was found, which is sought only with nothing to ignore."""
    files = [file for submission in submissions for file in submission.files]
    analyses = (analysis for batch in batched(files) for analysis in analyse(batch))
    analysed = [
        _with_text(submission, [next(analyses) for _ in submission.files]) for submission in submissions
    ]
    readable = [own for own in analysed if own]
    found = iter(front_matter_of(readable) if readable and not ignore else ())
    matcher = Matcher(evidence=Evidence(ignore=ignore, skip_quotes=True, skip_references=True))
    essays, samples = [], []
    for submission, own in zip(submissions, analysed, strict=True):
        front_matter: list[list[Span]] = next(found) if own and not ignore else [[] for _ in own]
        essays.append(_essay(submission, own, front_matter, matcher))
        samples += [
            [file.document.text[slice(*span)] for span in spans]
            for file, spans in zip(own, front_matter, strict=True)
            if spans
        ]
    samples.sort(key=lambda sample: sum(map(len, sample)))
    return essays, samples[len(samples) // 2] if samples else []


def _with_text(submission: Submission, files: list[Analysis]) -> list[Analysis]:
    """A file with no word in it joins those that could not be read."""
    rejected: list[Rejected] = [empty(file.document) for file in files if file.is_empty]
    submission.rejected += rejected
    submission.files = [file.document for file in files if not file.is_empty]
    return [file for file in files if not file.is_empty]


def _essay(
    submission: Submission, files: Sequence[Analysis], front_matter: Sequence[list[Span]], matcher: Matcher
) -> Essay:
    starts = [0, *accumulate(len(file.document.text) + len(BETWEEN_FILES) for file in files)]
    discounts = [
        replace(discount, span=(discount.span[0] + start, discount.span[1] + start))
        for file, spans, start in zip(files, front_matter, starts, strict=False)
        for discount in (*(Discount(span, "ignored") for span in spans), *matcher.prepare(file).discounts)
    ]
    document = _joined(submission, starts)
    set_aside = [discount for discount in discounts if discount.why != "quotation"]
    # One heading at the top must not hide a whole essay.
    if _length(set_aside, "references") > _MOSTLY * (len(document.text) - _length(set_aside, "ignored")):
        set_aside = [discount for discount in set_aside if discount.why != "references"]
        document = replace(document, warnings=(*document.warnings, warning("mostly_references")))
    set_aside = [one for one in set_aside if one.why != "references"] + [
        replace(one, span=span)
        for one in set_aside
        if one.why == "references"
        for span in entries_in(document.text, one.span, starts[bisect_right(starts, one.span[0])])
    ]
    return Essay(
        submission, document, set_aside, [one.span for one in discounts if one.why == "quotation"], starts
    )


def _length(discounts: Iterable[Discount], why: str) -> int:
    return sum(one.span[1] - one.span[0] for one in discounts if one.why == why)


def _joined(submission: Submission, starts: Sequence[int]) -> Document:
    files = submission.files
    return Document(
        BETWEEN_FILES.join(file.text for file in files),
        submission.id,
        submission.name,
        language=files[0].language if files else None,
        headings=tuple(
            Heading(heading.start + start, heading.end + start, heading.level)
            for file, start in zip(files, starts, strict=False)
            for heading in file.headings
        ),
        pages=files[0].pages if len(files) == 1 else (),
        warnings=tuple(dict.fromkeys(one for file in files for one in file.warnings)),
    )
