"""The pages of a thesis that are filled in and signed: covers, assignment sheets and marking forms."""

import re
from collections.abc import Iterator
from itertools import pairwise

from indexer.matching.parts.headings import opens_form, opens_other
from indexer.matching.parts.lines import Line, Lines
from indexer.matching.parts.sections import Kind, Sign

# In syllables.
_NAME = 12  # a line of a signature
_FIELD = 45
_COVER_LINE = 70  # a PDF's reader may join a few
_BEFORE_COVER = 40

_SCHOOL = re.compile(
    r"\b(?:bo giao duc|truong|dai hoc|hoc vien|vien|khoa|bo mon|university|faculty|department|school of"
    r"|министерство|университет|факультет|кафедра)\b"
)
_WORK = (
    r"khoa luan|luan van|luan an|do an|tieu luan|nien luan|chuyen de|bai (?:tap|thu hoach)"
    r"|bao cao (?:thuc tap|tot nghiep|mon|cuoi|tong ket|do an)|thesis|dissertation"
    r"|диссертация|курсовая|дипломная"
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
_DATED = re.compile(r"\b(?:19|20)\d\d\W*$|\bnam hoc\b|\bngay\b.*\bthang\b")
_SIGNED = re.compile(rf"\b(?:{_PEOPLE}|k[yi] ten|ghi ro|chuc danh|hoc vi|doc lap\W+tu do)\b|\(k[yi]\b")
_BLANK = re.compile(r"(?:[._] ?){5}|…[….]")
ABOUT_WORK = re.compile(
    rf"\b(?:{_WORK}|de tai|bao cao|bai (?:viet|lam)|nghien cuu|hoan (?:thanh|thien)|thuc hien|kien thuc"
    r"|em|toi|tac gia|thay|co giao|giang vien|sinh vien|nha truong|hoi dong|gia dinh|ban be|giup do|ho tro"
    r"|huong dan|dong vien|hoc tap|kinh nghiem|han che|mong|xin|tai lieu|so lieu|trach nhiem|quy dinh"
    r"|i|my|me|our|support|family|friends|professor|work)\b"
)


def is_signature(line: Line) -> bool:
    """Whether it is a name, a role, or a place and date."""
    if line.is_prose or line.size > 2 * _NAME:
        return False
    is_name = line.size <= _NAME and 2 * line.capitals >= line.size
    return is_name or bool(_DATED.search(line.plain) or _SIGNED.search(line.plain))


def is_about_work(line: Line) -> bool:
    """Whether it speaks of the author and the work, as thanks and examiners do and little else does."""
    return len(set(ABOUT_WORK.findall(line.plain))) >= max(2, line.size / 15)


def _cover_sign(line: Line) -> Sign:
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
    return opens_other(line) or (line.is_prose and line.size > _NAME and _cover_sign(line) is Sign.NONE)


def _whole_cover(lines: Lines, run: range) -> range | None:
    """A cover begins the text, or a page that has the school's name in capitals."""
    above = range(run.start)
    is_first = lines.size(above) <= _BEFORE_COVER and not any(lines[n].is_prose for n in above)
    top = lines[run.start]
    if not (is_first or (_SCHOOL.match(top.plain) and top.text[:6].isupper())):
        return None
    plain = [lines[n].plain for n in run if _cover_sign(lines[n]) is not Sign.NONE]
    fields = {found for line in plain for found in _ON_COVER.findall(line)}
    if len(fields) + any(map(_SCHOOL.match, plain)) < 2 or (len(run) < 2 and len(fields) < 3):
        return None
    return range(0 if is_first else run.start, run.stop)


def _is_field(line: Line) -> bool:
    """Whether it has a blank to fill in, or says who fills it in."""
    if _BLANK.search(line.plain):
        return line.size <= _COVER_LINE
    return bool(_SIGNED.search(line.plain)) and line.size <= _FIELD


def _form_sign(line: Line) -> Sign:
    if _is_field(line):
        return Sign.SURE
    is_label = not line.is_prose and line.size <= _NAME and line.text.endswith(":")
    return Sign.LIKELY if is_label or is_signature(line) or is_about_work(line) else Sign.NONE


def _ends_form(line: Line) -> bool:
    """A form has fields named "Nội dung" or "Tóm tắt" too."""
    return opens_other(line) and not (opens_form(line) or _is_field(line) or line.text.endswith(":"))


def _whole_form(lines: Lines, run: range) -> range | None:
    """It ends with its last field or signature. Without a field, "Nhận xét" is the author's own remarks."""
    if not (fields := [n for n in run if _is_field(lines[n])]):
        return None
    stop = fields[-1] + 1
    while stop < run.stop and is_signature(lines[stop]):
        stop += 1
    return range(run.start, stop)


def unheaded_forms(lines: Lines, between: range) -> Iterator[range]:
    """Pages between two parts that have fields, and no prose."""
    walls = [n for n in between if lines[n].is_prose and not _is_field(lines[n])]
    for wall, next_wall in pairwise([between.start - 1, *walls, between.stop]):
        run = range(wall + 1, next_wall)
        if _NAME * 4 * sum(_is_field(lines[n]) for n in run) >= lines.size(run) > 0:
            yield run


COVER = Kind(_opens_cover, _cover_sign, _ends_cover, _whole_cover, gap=50, likely=80, longest=500)
FORM = Kind(opens_form, _form_sign, _ends_form, _whole_form, gap=70, likely=250, longest=1500)
