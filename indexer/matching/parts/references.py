"""What a text takes openly from others: its reference list, its quotations and its citations."""

import re
from collections.abc import Iterable
from itertools import pairwise

import regex

from indexer.document import Document
from indexer.matching.parts.headings import heading, opens_work
from indexer.matching.parts.lines import PHRASE, Line, Lines, plain
from indexer.matching.parts.sections import Kind, Sign
from indexer.matching.parts.statements import CERTAIN, without_statements
from indexer.results import Span

_ENTRY = 50  # syllables for each sign of a source: a PDF's reader may join entries
_TITLE = 25  # the longest entry with no sign at all, if it is no sentence
_SHORT_TITLE = 18  # and if it is one, after a number or a bullet

_YEAR = r"(?:19|20)\d\d"
_SOURCE = re.compile(
    rf"\({_YEAR}[a-z]?[),]|, {_YEAR}(?:[.,;:]|$)|https?:|www\.|\[online\]"
    r"|\b(?:nxb|nha xuat ban|doi:|(?:tr|pp?|vol)\. ?\d|truy cap (?:ngay|lan cuoi)|accessed)"
    rf"|\b{_YEAR}; ?\d+[(:]|, [^,]{{0,40}}\d/{_YEAR}\.?$"  # 2018;12(3), or a newspaper and its date
)
_KEY = re.compile(r"\W*\d+\]")
_NUMBERED = re.compile(r"\[?\d{1,3}[].)]")
_LISTED = re.compile(rf"^(?:\d+[.)/]|[-–+*•])|\b{_YEAR}\.?$")
_PUBLISHED = re.compile(rf"\b(?:tap chi|giao trinh|journal|press|proceedings)\b|\d/{_YEAR}/")
_NAMED = re.compile(
    r"^[\W\d]*(?:(?:bo )?luat|hien phap|nghi (?:dinh|quyet)|thong tu|quyet dinh|chi thi|van kien|bao cao"
    r"|phap lenh|cong (?:uoc|van)|an le|ban an|(?:tieu|quy) chuan|[tq]cvn|huong dan|slide|bai giang"
    r"|giao trinh|tai lieu|sach)\b"
    rf"|\b(?:tap chi|luan (?:van|an)|khoa luan|journal)\b|\b{_YEAR}\.?$"
)

# These are matched against the text as it is.
# Bounded and within a paragraph, so that one stray mark cannot hide the rest of a text.
_QUOTED = r"(?:(?!\n\s*\n)[^{}]){{1,2000}}+"
# Each form begins with its mark, and only then looks behind: that is far quicker to seek.
_QUOTATION = re.compile(
    "|".join(
        f"{opening}{_QUOTED.format(marks)}{closing}"
        for opening, marks, closing in (
            ("“", '“”"', '[”"]'),
            ("«", "«»", "»"),
            ("„", "„“”", "[“”]"),
            (r'"(?<!\w")', '"”', '["”]'),
        )
    )
    # Single marks are apostrophes too, so they must stand clear of the words outside.
    + r"|‘(?<!\w‘)(?:[^‘’\n]|’(?=\w)){1,2000}+’|'(?<=[,:] ')(?:[^'\n]|(?<=\w)'(?=\w)){1,2000}+'(?!\w)"
)
_AUTHOR = r"\p{Lu}[\p{L}\p{M}.'’-]*+"
_AUTHORED = regex.compile(rf"[\W\d]*+{_AUTHOR}(?: {_AUTHOR}){{1,5}} ?[,:(–-]")
_ANY_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_ARTICLE = r"(?:[Kk]hoản \d+,? )?(?:[Đđ]iều |Đ\.?)\d+[a-z]?"
_LAW = r"(?i:bộ luật|luật|hiến pháp|nghị định|thông tư)"
_CITATION = regex.compile(
    r"(?<![\w\]])\[\d{1,3}(?:[,;:–-][^\[\]\n]{1,24})?\]|(?<=\p{L}{3}|\])\[\d{1,3}\]"  # [3], [3, tr. 45]
    rf"|\((?:[Tt]heo |[Xx]em |[Ss]ee )?{_AUTHOR}[^()\n]{{0,80}}?[, ]{_ANY_YEAR}(?:[,;:][^()\n]{{1,80}})?\)"
    rf"|{_AUTHOR}(?: et al\.| và (?:các )?cộng sự)? \({_ANY_YEAR}(?:[,:][^()\n]{{1,16}})?\)"
    r"|\((?:[Nn]guồn|[Ss]ource|[Tt]heo|[Tt]rích):? [^()\n]{2,120}\)"
    r"|\((?:pp?|tr|trang)\.? ?\d[\d ,–-]{0,12}\)|\[\p{Lu}[\p{L}+]{1,5}\d\d\]"  # (p. 27), [Smi76]
    rf"|(?<=[\"”’'»] ?)\({_AUTHOR}[^()\n]{{0,40}} \d[\d–-]{{0,8}}\)"  # “…” (Smith 27)
    r"|(?<=[\"”’'»]\.?|\p{L}{2}\.)[¹²³⁴-⁹][⁰¹²³⁴-⁹]*"  # a note's mark
    rf"|\b{_ARTICLE},? (?:của )?(?:{_LAW}|Quy \w+|\p{{Lu}}{{2,8}}\b)"  # Điều 584 BLDS
    rf"|(?<=\b(?i:theo|tại|căn cứ|căn cứ vào) |\(){_ARTICLE}\b|(?<![^\n])Điều \d+[a-z]?(?=[.:] )"
    rf"|(?<=\b(?i:theo|căn cứ) ){_LAW} [\p{{L}} ,]{{0,60}}{_ANY_YEAR}\b"
    r"|\b(?:số )?\d{1,4}/(?:\d{4}/)?\p{Lu}{2,5}\d{0,2}(?:-\p{L}{2,10})*+\b"  # a legal document's number
)


def quotation_spans(document: Document) -> list[Span]:
    """In quotation marks, or in a style for quotations."""
    return sorted([*(found.span() for found in _QUOTATION.finditer(document.text)), *document.quotations])


def citation_spans(document: Document) -> list[Span]:
    """The marks that name a source: a number in brackets, an author and a year, an article of a law."""
    return [found.span() for found in _CITATION.finditer(document.text)]


def names_source(text: str) -> bool:
    """Whether it has a year, a publisher or an address, as the entries of a reference list do."""
    return bool(_SOURCE.search(plain(text)))


def _is_sourced(line: Line) -> bool:
    return line.size <= _ENTRY * (len(_SOURCE.findall(line.plain)) + bool(_KEY.match(line.plain)))


def _is_listed(line: Line) -> bool:
    is_published = line.size <= _TITLE and _PUBLISHED.search(line.plain)
    # Anyone can number the sentences of an article.
    is_named = (
        not line.is_prose
        or line.size <= _SHORT_TITLE
        or _NAMED.search(line.plain)
        or _AUTHORED.match(line.text)
    )
    return bool(is_published or (line.size <= _ENTRY and is_named and _LISTED.search(line.plain)))


def _entry_sign(line: Line) -> Sign:
    if _is_sourced(line):
        return Sign.SURE
    is_title = line.size <= _TITLE and not line.is_prose
    return Sign.LIKELY if is_title or _is_listed(line) else Sign.NONE


def _signs_of_source(line: Line) -> float:
    """A title may be a sentence, but a long one with no author, year or place speaks against itself."""
    if _SOURCE.search(line.plain):
        return CERTAIN
    if _NAMED.search(line.plain) or _PUBLISHED.search(line.plain) or _AUTHORED.match(line.text):
        return 1
    return -1 if line.is_prose and line.size > PHRASE else 0


def _whole_list(lines: Lines, run: range) -> Iterable[range]:
    """A bare title is an entry unless prose follows: a wrapped paragraph has such lines too."""
    if any(lines[n].is_prose for n in range(run.stop, len(lines))[:3]):
        last = max((n for n in run if _is_sourced(lines[n]) or _is_listed(lines[n])), default=run.start)
        run = range(run.start, last + 1)
    # A PDF's reader may break a numbered entry before its source.
    broken = {
        line.span
        for line, rest in pairwise(lines[n] for n in run)
        if _NUMBERED.match(line.text) and not _NUMBERED.match(rest.text) and _SOURCE.search(rest.plain)
    }
    return without_statements(
        lines, run, lambda line: CERTAIN if line.span in broken else _signs_of_source(line), most=1.5
    )


REFERENCES = Kind(
    heading(
        r"(?:danh muc )?(?:cac )?tai lieu (?:tham khao|trich dan)|references|bibliography|works cited"
        r"|(?:список )?(?:использованн\w+ )?(?:литератур[аы]|источников)"
    ),
    _entry_sign,
    opens_work,
    _whole_list,
    gap=35,
    likely=400,
    longest=30_000,
)
