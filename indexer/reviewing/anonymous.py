"""A student's answer with nothing of a classmate's in it, so that no page made from it can give one away."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Hashes, among, true_runs
from indexer.analysis.hashing import shingles
from indexer.analysis.results import Syllables
from indexer.document import Document, ReadWarning
from indexer.report.labels import Labels
from indexer.results import Answer, Coverage, Match, Passage, Span
from indexer.reviewing.essays import BETWEEN_FILES
from indexer.reviewing.results import Reviewed
from indexer.reviewing.submissions import moodle_key

_BLOT = "▒"
_OMITTED = "…"
_NUMBER = re.compile(r"[^\W_]*\d{5,}")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Names:
    """The names and numbers in what submissions are called, to be found in a text whatever its accents."""

    def __init__(self, names: Iterable[str]) -> None:
        parts = [part for name in names for part in _parts(name)]
        by_length = defaultdict(list)
        for syllables in filter(len, syllables_of(parts)):
            by_length[len(syllables)].append(shingles(syllables.folded, len(syllables))[0])
        self._by_length: dict[int, Hashes] = {size: np.sort(own) for size, own in by_length.items()}

    def spans_in(self, text: str, syllables: Syllables) -> set[Span]:
        """Only where it is written as a name is: a file may well be named after its subject."""
        spans = {
            (int(syllables.starts[first]), int(syllables.ends[first + size - 1]))
            for size, names in self._by_length.items()
            for first in np.flatnonzero(among(shingles(syllables.folded, size), names))
        }
        return {span for span in spans if not any(word[0].islower() for word in text[slice(*span)].split())}


def _parts(name: str) -> list[str]:
    words = re.split(r"\d+| - ", _CAMEL_CASE.sub(" ", _NUMBER.sub("0", name)).replace("_", " "))
    return [*_NUMBER.findall(name), *(part for part in words if len(re.findall(r"[^\W\d]+", part)) > 1)]


class Anonymiser:
    def __init__(self, rows: Sequence[Reviewed], labels: Labels) -> None:
        self._names, self._labels = Names(row.name for row in rows), labels
        self._rows = {row.id: row for row in rows}

    def answer_for(self, row: Reviewed) -> Answer:
        """Classmates are numbered afresh for each student, so that two reports cannot be matched by label."""
        own, numbers = Names([row.name]), count(1)
        document = self._document(row.answer.document, own)
        [files] = self._blotted([", ".join(file.rpartition("/")[2] for file in row.files)], own)
        matches = [
            _withheld(self._labels(label, number=next(numbers)), row.answer.document.text, match)
            if (label := self._label_for(match, row, own))
            else match
            for match in row.answer.matches
        ]
        return replace(
            row.answer,
            query=files,
            document=replace(document, title=row.name),
            matches=tuple(self._match(match, document.text, own) for match in matches),
        )

    def _label_for(self, match: Match, row: Reviewed, own: Names) -> str | None:
        """The key of a neutral label, if the source is a student's work. The library may hold some too."""
        text, names = match.document.text, [match.id, match.document.title]
        if match.id in self._rows and self._rows[match.id].answer.document.text is text:
            return "classmate"
        is_classmates = any(_is_file_of(text, other) for id, other in self._rows.items() if id != row.id)
        is_named = moodle_key(match.id) or self._blotted(names, own) != names
        return "earlier_submission" if is_classmates or is_named else None

    def _match(self, match: Match, query_text: str, own: Names) -> Match:
        """What is amiss with another's file is not said."""
        document = replace(self._document(match.document, own), warnings=())
        differences = {
            word_type: replace(
                one,
                query=tuple(query_text[slice(*span)] for span in one.query_spans),
                match=tuple(document.text[slice(*span)] for span in one.match_spans),
            )
            for word_type, one in match.differences.items()
        }
        return replace(match, document=document, differences=differences)

    def _document(self, document: Document, own: Names) -> Document:
        """A student who hands in a classmate's file hands in the name on its cover too."""
        messages = [warning.message for warning in document.warnings]
        text, title, *messages = self._blotted([document.text, document.title, *messages], own)
        warnings = map(ReadWarning, (warning.code for warning in document.warnings), messages)
        return replace(document, text=text, title=title, warnings=tuple(warnings))

    def _blotted(self, texts: list[str], own: Names) -> list[str]:
        """With a blot for each character of a classmate's name, so that offsets hold."""
        blotted = []
        for text, syllables in zip(texts, syllables_of(texts), strict=True):
            kept = own.spans_in(text, syllables)
            for start, end in self._names.spans_in(text, syllables):
                if not any(first <= start and end <= last for first, last in kept):
                    text = text[:start] + _BLOT * (end - start) + text[end:]
            blotted.append(text)
        return blotted


def _is_file_of(text: str, row: Reviewed) -> bool:
    """Whether the text is most of that submission, or one of its several files."""
    essay = row.answer.document.text
    if len(text) > len(essay) / 2:
        return text in essay
    return len(row.files) > 1 and text.join([BETWEEN_FILES] * 2) in essay.join([BETWEEN_FILES] * 2)


def _withheld(label: str, query_text: str, match: Match) -> Match:
    """The match against a text made only of the wording that the student's own passages have too."""
    passages, lines, start = [], [], 0
    for passage in match.passages:
        line = _in_common(query_text[slice(*passage.query)], match.document.text[slice(*passage.match)])
        span = start, start + len(line)
        inner = tuple(Passage(part.query, (start, start)) for part in passage.verbatim)
        passages.append(Passage(passage.query, span, passage.query_pages, None, passage.kind, inner))
        lines.append(line)
        start += len(line) + 1
    coverage = Coverage(match.coverage.query, 0.0)
    return Match(
        label, match.verdict, 0.0, 0.0, 0.0, coverage, tuple(passages), {}, Document("\n".join(lines))
    )


def _in_common(ours: str, theirs: str) -> str:
    """Theirs, with an ellipsis wherever it leaves the pairs of syllables that ours has."""
    own, other = syllables_of([ours, theirs])
    firsts, lasts = true_runs(among(shingles(other.folded, 2), np.sort(shingles(own.folded, 2))))
    pieces, end = [], 0
    for first, last in zip(other.starts[firsts].tolist(), other.ends[lasts].tolist(), strict=True):
        pieces += [_OMITTED] * (first > end) + [theirs[first:last]]
        end = last
    return " ".join(pieces + [_OMITTED] * (end < len(theirs.rstrip(".!? ")) or not pieces))
