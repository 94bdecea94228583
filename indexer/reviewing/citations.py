"""Which words of a shared passage the student took openly: in quotation marks, or with a citation.

A citation can be copied along with its text. So where the source has one there too, the student's counts only
if the passage is no more than what one citation covers, as when two theses quote one article of a law.
Anyone can type "[1]", so a number must lead to an entry. Whether that work holds the text is seldom known, so
a citation is believed for a few paragraphs from one source, and beyond that only if something bears it out.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.document import Document
from indexer.matching.parts.references import citation_spans, names_source, quotation_spans
from indexer.report.templating import title_of, web_address
from indexer.results import Passage, Span
from indexer.reviewing.essays import Essay

_REACH = 1200  # characters on either side of a citation, or about 250 syllables
_BESIDE = 30  # characters: a citation this near a source's passage belongs to it
_UNCOVERED = 12  # syllables

# A citation after the full stop belongs to the sentence before it.
_SENTENCE_END = re.compile(
    r"""[.!?…]["”’»)]*(?:[ ]?\[\d[^\]\n]{0,26}\]\.?|[ ]?\([^()\n]{4,120}\)\.?(?=\s*\n|\s*\Z))*"""
    r"""(?=\s+[^\sa-zà-ỹ\d]|\s*\n|\s*\Z)|\n(?![^\S\n]*[a-zà-ỹ])"""
)
_PARAGRAPH_END = re.compile(r"\n(?![^\S\n]*[a-zà-ỹ])")
_IN_BRACKETS = re.compile(r"[^()\n]{0,80}\)")
_INTRODUCED = re.compile(r""":?\s*.*(?:\n\s*(?:[-–+•*]|\w{1,2}[.)]\s|[a-zà-ỹ]).*)*""")

# A sentence that only names an article of a law, as "Căn cứ Điều 7 Luật Bến đò." does before its text.
_ARTICLE_ALONE = re.compile(r"\s*[^(\n]{0,16}?\b(?:[Đđ]iều |Đ\.?)\d+(?: [^\n]{0,32})?\.?\s*")

_NAMES_SOURCE = re.compile(r"(?i)\d|https?:|\b(?:tlđd|sđd|ibid|op\. cit)")  # as a note that explains does not
_NAMES_LAW = re.compile(
    r"\b(?:[Đđ]iều |Đ\.?)\d|\b(?:Luật|(?i:bộ luật|theo luật|hiến pháp|nghị định|thông tư))\b"
    r"|^luật |\d/(?:\d{4}/)?[A-ZĐ]{2}"
)
_NUMBER = re.compile(r"\[(\d+)")
_KEYED = re.compile(r"^[^\w\n]*?\[(\d{1,3})\][.:]?[^\S\n]*[\w\"“]", re.MULTILINE)
_NUMBERED = re.compile(r"(?:^|[\s/])\[?(\d{1,3})[].)]\s")
_YEAR = re.compile(r"\b\d{4}")

# How much of one source's text is believed to be another's, on a citation alone.
_FROM_LIBRARY, _FROM_CLASSMATE = 500, 250  # syllables
_MOST_BOOK, _MOST_LAW = 1 / 3, 1 / 2  # of an essay: more is nothing that a classmate too happened to need

_NOTE_OPENING = 40  # characters by which a note is known in a source


class _Citation(NamedTuple):
    mark: str
    note: str
    """How its footnote begins, if it is one."""
    sentence: Span
    """With the quotation that it has a part of, and the text or list that it introduces."""
    paragraph: Span
    """The same, and all of its paragraph if it ends that."""


class _References:
    """The works that an essay lists, or names in its notes."""

    def __init__(self, essay: Essay) -> None:
        text = essay.document.text
        self._listed = "\n".join(text[slice(*span)] for span in essay.text.parts.spans("references"))
        self._words = _words("\n".join([self._listed, *(note for _, note in essay.document.footnotes)]))
        counts = map(_count_entries, (self._listed, _last_list(essay)))
        self._entries = max(*counts, *map(int, _KEYED.findall(text)))

    def has_entry(self, citation: _Citation) -> bool:
        if number := _NUMBER.match(citation.mark):
            return int(number[1]) <= self._entries
        years = _YEAR.findall(citation.mark)
        return bool(citation.note or (self._entries and all(year in self._listed for year in years)))

    def name(self, source: Document) -> bool:
        """By its title or its address."""
        names = map(_words, filter(None, (title_of(source), web_address(source.id or "", source))))
        return any(len(name.split()) > 1 and name in self._words for name in names)


class Citations:
    """An essay's citations, each with the text that it covers."""

    def __init__(self, essay: Essay) -> None:
        self._essay, self._citations = essay, list(_citations_in(essay))
        self._references = references = _References(essay)
        self._under_entry = self._under(references.has_entry)
        self._under_any = self._under_entry | self._under(lambda one: not _NUMBER.match(one.mark))
        self._under_law = self._under(lambda one: _NAMES_LAW.search(one.note or one.mark))

    def _under(self, is_chosen: Callable[[_Citation], object]) -> Mask:
        return self._essay.syllables.within([one.paragraph for one in filter(is_chosen, self._citations)])

    def cover(self, span: Span, as_law: bool = False) -> bool:
        """Whether citations cover all of it but a few words. `as_law` counts only those of laws."""
        covered = (self._under_law if as_law else self._under_any)[self._essay.syllables.within([span])]
        return int((~covered).sum()) < min(_UNCOVERED, int(covered.sum()))

    def against_library(self, cited: Mask, verbatim: Mask, source: Document) -> Mask:
        """What stays cited of unquoted text. To reword a work and cite it is no fault, at any length."""
        doubtful = cited & verbatim & ~self._under_law
        beyond = doubtful & (doubtful.cumsum() > _FROM_LIBRARY)
        return cited & ~beyond if beyond.any() and not self._references.name(source) else cited

    def against_classmate(self, cited: Mask, known: Mask) -> Mask:
        """What stays cited: what is `known` to be a third party's, a law, and a little of a listed book."""
        law, book = cited & ~known & self._under_law, cited & ~known & ~self._under_law & self._under_entry
        is_little = np.count_nonzero(book) <= _FROM_CLASSMATE and self._essay.share(book) <= _MOST_BOOK
        return cited & known | law & (self._essay.share(law) <= _MOST_LAW) | book & bool(is_little)

    def quoted(self, passage: Passage, source: Document) -> Mask:
        """The essay's syllables in this passage that it quotes, unless the marks were copied too."""
        essay = self._essay
        inside = essay.syllables.within([passage.query]) & essay.work
        if essay.only_quotes(passage.query, passage.kind):
            return inside
        is_minor = 2 * np.count_nonzero(inside & essay.quoted) < np.count_nonzero(inside)
        is_copied = is_minor and quotation_spans(Document(source.text[slice(*passage.match)]))
        return np.zeros_like(inside) if is_copied else inside & essay.quoted

    def cited(self, passage: Passage, source: Document, quoted: Mask) -> Mask:
        """The essay's syllables in this passage that a citation covers. `quoted` is what they quote."""
        return self._not_copied(passage, source, quoted) & (quoted | self._under_any)

    def _not_copied(self, passage: Passage, source: Document, quoted: Mask) -> Mask:
        """Those under a mark that did not come with the passage."""
        within, (start, end) = self._essay.syllables.within, passage.query
        inside = within([passage.query])
        near = [one for one in self._citations if one.paragraph[0] < end and start < one.paragraph[1]]
        theirs = source.text[max(passage.match[0] - _BESIDE, 0) : passage.match[1] + _BESIDE]
        same_notes = [one for one in near if one.note and one.note in source.text]
        if not (near and (same_notes or citation_spans(Document(theirs)))):
            return inside & within([one.paragraph for one in near])
        for one in near:
            is_theirs = one in same_notes if one.note else one.mark in theirs
            covered = within([one.sentence if is_theirs else one.paragraph])
            if np.count_nonzero(inside & ~covered) < _UNCOVERED:
                return inside & covered
        return inside & quoted & within([one.sentence for one in near])


def _count_entries(listed: str) -> int:
    """At most. Word's own numbering is not in the text, and a PDF's reader may join entries."""
    return max([listed.count("\n"), *map(int, _NUMBERED.findall(listed))])


def _last_list(essay: Essay) -> str:
    """A list's heading or its later entries may not be known, but they follow the last number cited."""
    text, parts = essay.document.text, essay.text.parts
    keys = {found.start(1) - 1 for found in _KEYED.finditer(text)}
    cited = (at for at, _ in parts.spans("citation") if _NUMBER.match(text, at) and at not in keys)
    last = max(cited, default=len(text))
    rest = text[min((start for start, _ in parts.spans("references") if start > last), default=last) :]
    return rest if any(map(names_source, rest.splitlines()[1:])) else ""


def _citations_in(essay: Essay) -> Iterator[_Citation]:
    text = essay.document.text
    sentences = [0, *(one.end() for one in _SENTENCE_END.finditer(text)), len(text)]
    paragraphs = [0, *(one.end() for one in _PARAGRAPH_END.finditer(text)), len(text)]
    for mark, note in _marks_in(essay):
        if not essay.work.take(essay.syllables.starts.searchsorted(mark[0]), mode="clip"):
            continue
        start, end = _statement(text, sentences, mark)
        touched = [one for one in essay.quotations if one[0] < end and start < one[1]]
        start, end = max(start, mark[0] - _REACH), min(end, mark[1] + _REACH)
        sentence = min([start, *(one[0] for one in touched)]), max([end, *(one[1] for one in touched)])
        first, last = _around(paragraphs, (start, mark[1]))
        is_last = not any(map(str.isalpha, text[_bracket_end(text, mark) : last]))
        opening = min(max(first, mark[0] - _REACH), sentence[0]) if is_last else sentence[0]
        yield _Citation(text[slice(*mark)], note, sentence, (opening, sentence[1]))


def _statement(text: str, sentences: list[int], mark: Span) -> Span:
    """The mark's sentence, with what that introduces. A mark that stands alone has the sentence before."""
    start, end = _around(sentences, mark)
    colon = text.find(":", mark[1], end)
    introduces = colon >= 0 or _ARTICLE_ALONE.fullmatch(text, start, end)
    if not any(map(str.isalpha, text[start : mark[0]] + text[mark[1] : end])):
        start = _around(sentences, (len(text[:start].rstrip()) - 1, end))[0]
    if introduces and (introduced := _INTRODUCED.match(text, colon if colon >= 0 else end)):
        end = max(end, introduced.end())
    return start, end


def _marks_in(essay: Essay) -> Iterator[tuple[Span, str]]:
    """Each with how its note begins. A note's number is not in the text, so the word before stands for it."""
    yield from ((mark, "") for mark in essay.text.parts.spans("citation"))
    starts, text = essay.syllables.starts, essay.document.text
    for place, note in essay.document.footnotes:
        if _NAMES_SOURCE.search(note) and (word := int(starts.searchsorted(place))):
            yield (int(starts[word - 1]), place - (text[place - 1] == ":")), note[:_NOTE_OPENING]


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", unicodedata.normalize("NFC", text.casefold())), ""])


def _bracket_end(text: str, mark: Span) -> int:
    """The mark of "(Điều 7 Luật Bến đò)" ends before the law's name does."""
    closing = _IN_BRACKETS.match(text, mark[1])
    return closing.end() if closing else mark[1]


def _around(bounds: list[int], span: Span) -> Span:
    return bounds[max(bisect_right(bounds, span[0]) - 1, 0)], bounds[bisect_left(bounds, span[1])]
