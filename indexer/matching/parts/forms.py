"""The pages of a thesis that are filled in and signed: covers, assignment sheets and marking forms."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from indexer.matching.parts.headings import opens_form, opens_other, opens_work
from indexer.matching.parts.lines import PHRASE, Line, Lines
from indexer.matching.parts.sections import Kind, Sign
from indexer.matching.parts.statements import CERTAIN, without_statements

# In syllables.
_FIELD = 45
_COVER_LINE = 70  # a PDF's reader may join a few
_BEFORE_COVER = 40
_ANSWER = 60  # of prose in one field of a form
_ANSWERS = 300  # in all the fields between two parts
_PER_MARK = 25  # of a form, for each line that shows it to be one

_WORDS_OF_ANSWER = 6  # that make clauses

_SCHOOL = re.compile(
    r"\b(?:bo giao duc|truong|dai hoc|hoc vien|vien|khoa|bo mon|(?:\w+ ){0,4}university|faculty|department"
    r"|school of|министерство|университет|факультет|кафедра)\b"
)
_WORK = (
    r"khoa luan|luan van|luan an|do an|tieu luan|nien luan|chuyen de|bai (?:tap|thu hoach)"
    r"|bao cao (?:thuc tap|tot nghiep|mon|cuoi|tong ket|do an)|thesis|dissertation"
    r"|degree of|диссертация|курсовая|дипломная"
)
_PEOPLE = (
    r"(?:giang vien|giao vien|nguoi|can bo|gv) (?:huong dan|phan bien|cham|nhan xet|danh gia)|gvhd|gvpb|cbhd"
    r"|svth|mssv|(?:sinh vien|hoc vien|nguoi|nhom) thuc hien|ho (?:va )?ten"
    r"|ma (?:so )?(?:sinh vien|sv|hoc vien)|supervisor|advisor|student id|руководитель"
)
_ON_COVER = re.compile(
    rf"\b(?:{_WORK}|{_PEOPLE})\b|(?:^| )(?:giang vien|sinh vien|hoc vien|lop|nganh|ma so|de tai|mon(?: hoc)?"
    r"|hoc phan|nien khoa|student|lecturer|instructor|course|class|name) ?:"
)
_SUBMITTED = re.compile(r"\bsubmitted\b.*\b(?:fulfil|degree)")
_DATED = re.compile(r"\b(?:19|20)\d\d\W*$|\bnam hoc\b|\bngay\b.*\bthang\b")
_SIGNED = re.compile(rf"\b(?:{_PEOPLE}|k[yi] ten|ghi ro|chuc danh|hoc vi|doc lap\W+tu do)\b|\(k[yi]\b")
_RUBRIC = re.compile(
    r"(?:^| )(?:\d|[ivx]+)[.)/-] ?(?:ve |cac )?(?:noi dung|hinh thuc|(?:uu|khuyet|nhuoc) diem|han che"
    r"|diem moi|gia tri|de nghi|danh gia|ket (?:luan|qua)|nhiem vu|muc (?:dich|tieu)|san pham|tinh than"
    r"|thai do|y thuc|cau hoi)\b[^.:]{0,50}(?::|$)"
)
_BLANK = re.compile(r"(?:[._] ?){5}|…[….]")
# A label, a box to tick, or a row of a table. It is matched against the text as it is.
_LAID_OUT = re.compile(r"^[^:]{1,40}:|:$|[☐☑☒□]|\w\t.+\t|^\D[^\t]*\t|\t[\d.,%]+$")
# A question, a box, a blank at the end, or a criterion between its number and its marks. As it is, too.
_ASKS = re.compile(r"\?[\s._…]*$|[☐☑☒□]|[._…]{4}\s*$|^\d[\d.]*\s.+\t[\d.,%]+$")
ABOUT_WORK = re.compile(
    rf"\b(?:{_WORK}|de tai|bao cao|bai (?:viet|lam)|nghien cuu|hoan (?:thanh|thien)|thuc hien|kien thuc"
    r"|em|toi|tac gia|thay|co giao|giang vien|sinh vien|nha truong|hoi dong|gia dinh|ban be|giup do|ho tro"
    r"|huong dan|dong vien|hoc tap|kinh nghiem|han che|mong|xin|tai lieu|so lieu|trach nhiem|quy dinh"
    r"|cha me|ba me|bo me|anh chi|dieu kien|gop y|quan tam"
    r"|i|my|me|our|support|family|friends|parents|professor|supervisor|work|guidance|encouragement|patience)\b"
)


def is_signature(line: Line) -> bool:
    """Whether it is a name, a role, or a place and date."""
    if line.is_prose or line.size > 2 * PHRASE:
        return False
    is_name = line.size <= PHRASE and 2 * line.capitals >= line.size
    return is_name or bool(_DATED.search(line.plain) or _SIGNED.search(line.plain))


def is_about_work(line: Line) -> bool:
    """Whether it speaks of the author and the work, as thanks and examiners do and little else does."""
    return len(set(ABOUT_WORK.findall(line.plain))) >= max(2, line.size / 15)


def _cover_sign(line: Line) -> Sign:
    if line.size <= _FIELD and _SUBMITTED.search(line.plain):
        return Sign.SURE
    if line.size > _COVER_LINE or (line.is_prose and (line.is_sentence or ":" not in line.text)):
        return Sign.NONE
    if _ON_COVER.search(line.plain):
        return Sign.SURE
    fits = line.text.isupper() or _SCHOOL.match(line.plain) or is_signature(line)
    return Sign.LIKELY if fits else Sign.NONE


def _opens_cover(line: Line) -> bool:
    return _cover_sign(line) is not Sign.NONE and bool(
        _SCHOOL.search(line.plain) or _ON_COVER.search(line.plain)
    )


def _ends_cover(line: Line) -> bool:
    return opens_other(line) or (line.is_prose and line.size > PHRASE and _cover_sign(line) is Sign.NONE)


def _whole_cover(lines: Lines, run: range) -> Iterable[range]:
    """A cover begins the text, or a page that has the school's name in capitals."""
    above = range(run.start)
    is_first = lines.size(above) <= _BEFORE_COVER and not any(lines[n].is_prose for n in above)
    top = lines[run.start]
    if not (is_first or (_SCHOOL.match(top.plain) and top.text[:6].isupper())):
        return []
    plain = [lines[n].plain for n in run if _cover_sign(lines[n]) is not Sign.NONE]
    fields = {found for line in plain for found in _ON_COVER.findall(line)}
    if len(fields) + any(map(_SCHOOL.match, plain)) < 2 or (len(run) < 2 and len(fields) < 3):
        return []
    return [range(0 if is_first else run.start, run.stop)]


def _is_field(line: Line) -> bool:
    """Whether it has a blank to fill in, or says who fills it in."""
    if _BLANK.search(line.plain):
        return line.size <= _COVER_LINE
    return bool(_SIGNED.search(line.plain)) and line.size <= _FIELD


def _names_field(line: Line) -> bool:
    """A form has fields named "Nội dung" or "Tóm tắt" too, which open nothing."""
    return _is_field(line) or line.text.endswith(":")


def _is_laid_out(line: Line) -> bool:
    """Whether it is set out as a form's lines are. That is enough only among the front matter."""
    is_short = line.size <= (2 * PHRASE if line.is_sentence else _FIELD)
    return _is_field(line) or is_signature(line) or (is_short and bool(_LAID_OUT.search(line.text)))


def _form_sign(line: Line) -> Sign:
    if _is_field(line) or (line.size <= _FIELD and _RUBRIC.search(line.plain)):
        return Sign.SURE
    is_label = not line.is_prose and line.size <= PHRASE and line.text.endswith(":")
    return Sign.LIKELY if is_label or is_signature(line) or is_about_work(line) else Sign.NONE


def _ends_form(line: Line) -> bool:
    return opens_other(line) and not (opens_form(line) or _names_field(line))


def _whole_form(lines: Lines, run: range) -> Iterable[range]:
    """It ends with its last field or signature. Without a field, "Nhận xét" is the author's own remarks."""
    if not (fields := [n for n in run if _is_field(lines[n])]):
        return []
    stop = fields[-1] + 1
    while stop < run.stop and is_signature(lines[stop]):
        stop += 1
    return _without_essays(lines, range(run.start, stop))


def _without_essays(lines: Lines, form: range) -> Iterator[range]:
    """A form is filled in with sentences, but they are few, or about the work, or answer a label."""

    def own_words(line: Line) -> float:
        if _ASKS.search(line.text):
            return CERTAIN
        return len(ABOUT_WORK.findall(line.plain)) + _WORDS_OF_ANSWER * line.text.endswith(":")

    return without_statements(lines, form, own_words, most=2 * _WORDS_OF_ANSWER)


def unheaded_forms(lines: Lines, between: range) -> Iterator[range]:
    """The forms among the lines between two parts, whatever their headings.

    Until the author's own writing begins, little else stands there, so their layout is enough.
    """
    writing = _writing_begins(lines, between)
    yield from _marked_pages(lines, range(between.start, writing), _is_laid_out, _ANSWER)
    yield from _marked_pages(lines, range(writing, between.stop), _is_field, 0)


def _writing_begins(lines: Lines, between: range) -> int:
    """At its heading. With much prose, or with little text to come, it has begun without one."""
    openings = (n for n in between if opens_work(lines[n]) and not _names_field(lines[n]))
    front = range(between.start, next(openings, between.stop))
    prose = sum(lines[n].size for n in front if lines[n].is_prose)
    is_front = prose <= _ANSWERS and lines.size(front) < lines.size(range(front.stop, len(lines)))
    return front.stop if is_front else front.start


def _marked_pages(lines: Lines, run: range, is_mark: Callable[[Line], bool], answer: int) -> Iterator[range]:
    """The stretches that have many marks, and at most `answer` syllables of text between two."""
    marks = [n for n in run if is_mark(lines[n])]
    pages = [marks[:1]] if marks else []
    for mark, next_mark in pairwise(marks):
        text = (lines[n] for n in range(mark + 1, next_mark))
        if sum(line.size for line in text if line.is_prose or (answer and line.in_lower_case)) > answer:
            pages.append([])
        pages[-1].append(next_mark)
    for marked in pages:
        page = range(marked[0], marked[-1] + 1)
        if lines.size(page) <= _PER_MARK * len(marked):
            yield from _without_essays(lines, page)


COVER = Kind(_opens_cover, _cover_sign, _ends_cover, _whole_cover, gap=50, likely=80, longest=500)
FORM = Kind(opens_form, _form_sign, _ends_form, _whole_form, gap=70, likely=250, longest=1500)
