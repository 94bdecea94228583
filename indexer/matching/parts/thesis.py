"""The parts of a thesis or an essay that everyone must have, found from its own structure."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

from indexer.analysis.results import Syllables
from indexer.matching.parts.forms import ABOUT_WORK, COVER, FORM, is_about_work, is_signature, unheaded_forms
from indexer.matching.parts.headings import opens_other, opens_pledge, opens_thanks
from indexer.matching.parts.lines import Line, Lines, paragraphs_of
from indexer.matching.parts.listings import CONTENTS, TERMS
from indexer.matching.parts.sections import Kind, Sign, sections
from indexer.results import Span, Why

# In syllables.
_BETWEEN_PARTS = 3000
_QUESTION = 250
_REMARK = 50  # the longest paragraph that may be on any subject
_PER_WORD = 15  # of thanks or a pledge, for each word that tells it

_THANKING = re.compile(
    r"\b(?:cam on|cam ta|biet on|tri an|ghi on|chan thanh|tan tinh|tan tam|(?:thieu|sai) sot|chi bao|chi day"
    r"|kinh chuc|xin chuc|qu[yi] thay|thay,? co|truyen dat|thanks?|thankful|grateful|gratitude|indebted"
    r"|appreciation|благодар\w+)\b"
)
_PLEDGING = re.compile(
    r"\b(?:cam doan|xin cam ket|trung thuc|chiu (?:hoan toan |moi )?(?:trach nhiem|hinh thuc)|sao chep"
    r"|trich dan|gian lan|dao van|chua (?:tung |duoc |ai )+cong bo|cua rieng (?:toi|em)|tai lieu tham khao"
    r"|declare|certify|plagiarism|(?:my|our) own|been submitted|published elsewhere"
    r"|due acknowledge?ment)\b"
)
_ASKING = r"de (?:bai|tai|thi)|cau hoi|yeu cau|question|task|assignment"
_QUESTION_HEADING = re.compile(rf"[\W\d]*(?:{_ASKING})\W*")
_QUESTION_LINE = re.compile(
    rf"[\W\d]*(?:{_ASKING}|de(?= so| \d))(?: so)?(?: \d+)? ?[:.(]|\W*cau \d+.*\?\W*$"
    r"|.{0,80}\b(?:anh ?[/(] ?chi\)? hay|hay (?:phan tich|trinh bay|binh luan|viet))\b"
)


def front_matter(lines: Lines, candidates: list[int]) -> Iterator[tuple[Why, range]]:
    """Each part with its lines. They may overlap. `candidates` are the lines that have one of `OPENINGS`."""
    headed = [(label, run) for label, kind in _KINDS for run in sections(lines, kind, candidates)]
    for label, run in [*headed, *_forms_between(lines, [run for _, run in headed])]:
        for is_other, group in groupby(lines.by_paragraph(run), partial(_is_other_prose, lines)):
            if not is_other:
                paragraphs = list(group)
                yield label, range(paragraphs[0].start, paragraphs[-1].stop)


def question_spans(text: str, syllables: Syllables) -> Iterator[Span]:
    """The paragraphs that are labelled or worded as the question that was set."""
    is_announced = False
    for _, line in paragraphs_of(text, syllables):
        is_short = line.size <= _QUESTION
        is_heading = is_short and bool(_QUESTION_HEADING.fullmatch(line.plain))
        if is_short and (is_announced or is_heading or _QUESTION_LINE.match(line.plain)):
            yield line.span
        is_announced = is_heading


def _forms_between(lines: Lines, parts: list[range]) -> Iterator[tuple[Why, range]]:
    reached = 0
    for part in sorted(parts, key=lambda part: part.start):
        between = range(reached, part.start)
        if between and lines.size(between) <= _BETWEEN_PARTS:
            yield from (("form", run) for run in unheaded_forms(lines, between))
        reached = max(reached, part.stop)


def _is_other_prose(lines: Lines, paragraph: range) -> bool:
    """Whether it is long, and on another subject than the work.

    Read one by one, the sentences of any article pass now and then for a name, a field or thanks.
    """
    sentences = [lines[n] for n in paragraph if lines[n].is_sentence]
    size = sum(line.size for line in sentences)
    if size <= _REMARK:
        return False
    words = " ".join(line.plain for line in sentences)
    return size > _PER_WORD * sum(len(one.findall(words)) for one in (ABOUT_WORK, _THANKING, _PLEDGING))


def _worded(telling: re.Pattern[str]) -> Callable[[Line], Sign]:
    def sign(line: Line) -> Sign:
        told = len(telling.findall(line.plain))
        if told and line.size <= _PER_WORD * (told + len(ABOUT_WORK.findall(line.plain))):
            return Sign.SURE
        return Sign.LIKELY if told or is_signature(line) or is_about_work(line) else Sign.NONE

    return sign


def _as_found(lines: Lines, run: range) -> list[range]:
    """A heading with nothing under it is no part."""
    return [run] if len(run) > 1 or lines[run.start].is_sentence else []


_PLEDGE = Kind(opens_pledge, _worded(_PLEDGING), opens_other, _as_found, gap=35, likely=120, longest=500)
_THANKS = Kind(opens_thanks, _worded(_THANKING), opens_other, _as_found, gap=45, likely=120, longest=1000)
_KINDS: tuple[tuple[Why, Kind], ...] = (
    ("contents", CONTENTS),
    ("contents", TERMS),
    ("pledge", _PLEDGE),
    ("thanks", _THANKS),
    ("form", FORM),
    ("cover", COVER),
)
