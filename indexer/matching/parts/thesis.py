"""The parts of a thesis or an essay that everyone must have, found from its own structure."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import regex

from indexer.analysis.results import Syllables
from indexer.matching.parts.lines import Line, Lines, paragraphs_of
from indexer.matching.parts.sections import PAGE_NUMBER, Kind, Sign, heading, opens_work, sections
from indexer.results import Span, Why

OPENINGS = (
    "bo giao, truong dai, truong dh, truong cao, dai hoc, hoc vien, khoa luan, luan van, luan an, do an, "
    "tieu luan, bai tap, bao cao, sinh vien, giang vien, ho va, ho ten, loi cam, cam doan, cam ket, cam on, "
    "tri an, muc luc, danh muc, danh sach, bang viet, bang ky, bang cac, bang chu, cac tu, cac chu, cac ky, "
    "tu viet, ky hieu, thuat ngu, nhan xet, danh gia, phieu cham, phieu giao, nhiem vu, xac nhan, y kien, "
    "ban nhan, ban cam, phieu nhan, phieu danh, loi nhan, loi tri, trang nhan, phan nhan, thong tin, "
    "de cuong, hoi dong, cong trinh, em xin, toi xin, table of, list of, i hereby, mssv, "
    "university, faculty, contents, acknowledgements, acknowledgments, acknowledgement, acknowledgment, "
    "declaration, abbreviations, министерство, содержание, оглавление, благодарности, список сокращений"
)
"""A line that opens one of these parts has one of these, with a capital. No other is read for that."""

_NAME = 12  # syllables in a line of a signature
_ENTRY = 45
_COVER_LINE = 70  # a PDF's reader may join a few
_BEFORE_COVER = 40
_BETWEEN_PARTS = 1500
_FEW_ENTRIES = 5
_QUESTION = 250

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
_ABOUT_WORK = re.compile(
    rf"\b(?:{_WORK}|de tai|bao cao|bai (?:viet|lam)|nghien cuu|hoan (?:thanh|thien)|thuc hien|kien thuc"
    r"|em|toi|tac gia|thay|co giao|giang vien|sinh vien|nha truong|hoi dong|gia dinh|ban be|giup do|ho tro"
    r"|huong dan|dong vien|hoc tap|kinh nghiem|han che|mong|xin|tai lieu|so lieu|trach nhiem|quy dinh"
    r"|i|my|me|our|support|family|friends|professor|work)\b"
)
_THANKING = re.compile(
    r"\b(?:cam on|cam ta|biet on|tri an|ghi on|chan thanh|tan tinh|tan tam|(?:thieu|sai) sot|chi bao|chi day"
    r"|kinh chuc|xin chuc|qu[yi] thay|thay,? co|truyen dat|thanks?|thankful|grateful|gratitude|indebted"
    r"|appreciation|благодар\w+)\b"
)
_PLEDGING = re.compile(
    r"\b(?:cam doan|xin cam ket|trung thuc|chiu (?:hoan toan |moi )?(?:trach nhiem|hinh thuc)|sao chep"
    r"|trich dan|gian lan|dao van|chua (?:tung |duoc |ai )+cong bo|cua rieng (?:toi|em)|tai lieu tham khao"
    r"|declare|certify|plagiarism|(?:my|our) own|been submitted)\b"
)
_LISTED = (
    r"cac|va|nhung|bang|bieu|hinh|anh|ve|so|do|thi|tu|cum|chu|viet|tat|k[yi]|hieu|thuat|ngu|lieu|minh|hoa"
    r"|cong|thuc|su dung|tieng|chuyen nganh"
)
_ENTRY_START = re.compile(
    r"\W*(?:\d+\.|[ivx]+\.|(?:chuong|phan|hinh|bang|bieu do|so do|anh|chapter|figure|table|глава) [\divx])"
)
_ASKING = r"de (?:bai|tai|thi)|cau hoi|yeu cau|question|task|assignment"
_QUESTION_HEADING = re.compile(rf"[\W\d]*(?:{_ASKING})\W*")
_QUESTION_LINE = re.compile(
    rf"[\W\d]*(?:{_ASKING}|de(?= so| \d))(?: so)?(?: \d+)? ?[:.(]|\W*cau \d+.*\?\W*$"
    r"|.{0,80}\b(?:anh ?[/(] ?chi\)? hay|hay (?:phan tich|trinh bay|binh luan|viet))\b"
)
_SHORT_FORM = regex.compile(r"[\W\d]*\S*\p{Lu}\S*\p{Lu}")  # matched against the text as it is
_COLUMNS = re.compile(r"\b(?:viet tat|y nghia|giai thich|dien giai|nguyen nghia|meaning)\b")
_ENDS_IN_PAGE = re.compile(r"[ .](?:\d{1,3}|[ivx]{1,4})$")

_opens_contents = heading(
    rf"muc luc(?: (?:{_LISTED}))*|danh (?:muc|sach)(?:\W+(?:{_LISTED}))+|(?:table of )?contents"
    r"|list of (?:figures|tables)|содержание|оглавление"
)
_opens_terms = heading(
    rf"(?:danh (?:muc|sach)|bang|cac)?(?:\W*(?:{_LISTED}))*\W*(?:viet tat|k[yi] hieu|thuat ngu)"
    rf"(?:\W+(?:{_LISTED}))*|(?:list of )?(?:abbreviations|acronyms)|список сокращений"
)
_opens_thanks = heading(r"(?:loi )?(?:cam on|cam ta|tri an)|acknowledge?ments?|благодарности")
_pledge_heading = heading(r"(?:loi |ban )?cam doan|loi cam ket|declaration(?: of \w+)?")
_form_heading = heading(
    r"(?:(?:ban|phieu|trang|phan|loi|y kien) )?(?:nhan xet|danh gia|cham diem|xac nhan|y kien)"
    r"(?:,? (?:va |danh gia|cho diem)*)?(?: ?(?:cua|do an|khoa luan|luan van)\b.{0,100})?"
    r"|phieu (?:cham|giao)\b.{0,80}|(?:nhiem vu|de cuong chi tiet) (?:do an|khoa luan|luan van|de tai).{0,40}"
    r"|(?:danh sach |thong tin )?hoi dong (?:cham|bao ve|danh gia).{0,60}"
    r"|cong trinh (?:nay )?duoc hoan thanh.*"
)


def front_matter(lines: Lines, candidates: list[int]) -> Iterator[tuple[Why, range]]:
    """Each part with its lines. They may overlap. `candidates` are the lines that have one of `OPENINGS`."""
    found = [
        (label, part)
        for label, kind, checked in _KINDS
        for run in sections(lines, kind, candidates)
        if (part := checked(lines, run))
    ]
    yield from found
    runs = sorted((run for _, run in found), key=lambda run: run.start)
    for earlier, later in pairwise(runs):
        between = range(earlier.stop, later.start)
        if between and lines.size(between) <= _BETWEEN_PARTS:
            yield from (("form", run) for run in _unheaded_forms(lines, between))


def question_spans(text: str, syllables: Syllables) -> Iterator[Span]:
    """The paragraphs that are labelled or worded as the question that was set."""
    is_announced = False
    for _, line in paragraphs_of(text, syllables):
        is_short = line.size <= _QUESTION
        is_heading = is_short and bool(_QUESTION_HEADING.fullmatch(line.plain))
        if is_short and (is_announced or is_heading or _QUESTION_LINE.match(line.plain)):
            yield line.span
        is_announced = is_heading


def _opens_pledge(line: Line) -> bool:
    sworn = re.match(
        r"\W*(?:(?:chung |nhom )?(?:toi|em) xin cam doan|i hereby (?:declare|certify))", line.plain
    )
    return bool(sworn) or _pledge_heading(line)


def _opens_other(line: Line) -> bool:
    tests = (opens_work, _opens_contents, _opens_terms, _opens_thanks, _pledge_heading, _form_heading)
    return any(opens(line) for opens in tests)


def _is_signature(line: Line) -> bool:
    """Whether it is a name, a role, or a place and date."""
    if line.is_prose or line.size > 2 * _NAME:
        return False
    is_name = line.size <= _NAME and 2 * line.capitals >= line.size
    return is_name or bool(_DATED.search(line.plain) or _SIGNED.search(line.plain))


def _is_about_work(line: Line) -> bool:
    """Whether it speaks of the author and the work, as thanks and examiners do and little else does."""
    return len(set(_ABOUT_WORK.findall(line.plain))) >= max(2, line.size / 15)


def _worded(telling: re.Pattern[str]) -> Callable[[Line], Sign]:
    def sign(line: Line) -> Sign:
        told = len(telling.findall(line.plain))
        if told and line.size <= 15 * (told + len(_ABOUT_WORK.findall(line.plain))):
            return Sign.SURE
        return Sign.LIKELY if told or _is_signature(line) or _is_about_work(line) else Sign.NONE

    return sign


def _cover_sign(line: Line) -> Sign:
    if line.size > _COVER_LINE or (line.is_prose and (line.is_sentence or ":" not in line.text)):
        return Sign.NONE
    if _ON_COVER.search(line.plain):
        return Sign.SURE
    fits = line.text.isupper() or _SCHOOL.match(line.plain) or _is_signature(line)
    return Sign.LIKELY if fits else Sign.NONE


def _opens_cover(line: Line) -> bool:
    return _cover_sign(line) is not Sign.NONE and bool(
        _SCHOOL.search(line.plain) or _ON_COVER.search(line.plain)
    )


def _ends_cover(line: Line) -> bool:
    return _opens_other(line) or (line.is_prose and line.size > _NAME and _cover_sign(line) is Sign.NONE)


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
    return bool(_SIGNED.search(line.plain)) and line.size <= _ENTRY


def _form_sign(line: Line) -> Sign:
    if _is_field(line):
        return Sign.SURE
    is_label = not line.is_prose and line.size <= _NAME and line.text.endswith(":")
    return Sign.LIKELY if is_label or _is_signature(line) or _is_about_work(line) else Sign.NONE


def _ends_form(line: Line) -> bool:
    """A form has fields named "Nội dung" or "Tóm tắt" too."""
    return _opens_other(line) and not (_form_heading(line) or _is_field(line) or line.text.endswith(":"))


def _whole_form(lines: Lines, run: range) -> range | None:
    """It ends with its last field or signature. Without a field, "Nhận xét" is the author's own remarks."""
    if not (fields := [n for n in run if _is_field(lines[n])]):
        return None
    stop = fields[-1] + 1
    while stop < run.stop and _is_signature(lines[stop]):
        stop += 1
    return range(run.start, stop)


def _unheaded_forms(lines: Lines, between: range) -> Iterator[range]:
    """Pages between two parts that have fields, and no prose."""
    walls = [n for n in between if lines[n].is_prose and not _is_field(lines[n])]
    for wall, next_wall in pairwise([between.start - 1, *walls, between.stop]):
        run = range(wall + 1, next_wall)
        if _NAME * 4 * sum(_is_field(lines[n]) for n in run) >= lines.size(run) > 0:
            yield run


def _has_page(line: Line) -> bool:
    return bool(PAGE_NUMBER.search(line.plain) or ("\t" in line.text and _ENDS_IN_PAGE.search(line.plain)))


def _entry_sign(line: Line) -> Sign:
    if _has_page(line) and line.size <= _ENTRY * max(len(PAGE_NUMBER.findall(line.plain)), 1):
        return Sign.SURE
    if line.size > _ENTRY or (line.is_prose and line.is_sentence):
        return Sign.NONE
    fits = _ENTRY_START.match(line.plain) or _ENDS_IN_PAGE.search(line.plain) or line.text.isupper()
    return Sign.LIKELY if fits else Sign.NONE


def _ends_contents(line: Line) -> bool:
    return line.is_prose and line.size > _NAME and not (_has_page(line) or _ENTRY_START.match(line.plain))


def _whole_contents(lines: Lines, run: range) -> range | None:
    """The headings after its last entry belong to the text that follows."""
    paged = [n for n in run if _has_page(lines[n]) or _ENDS_IN_PAGE.search(lines[n].plain)]
    entries = sum(max(len(PAGE_NUMBER.findall(lines[n].plain)), 1) for n in paged)
    if entries >= 2 and 4 * entries >= len(run):
        return range(run.start, paged[-1] + 1)
    stop = max((n for n in run[-3:] if opens_work(lines[n])), default=run.stop)
    return range(run.start, stop) if stop - run.start >= _FEW_ENTRIES else None


def _term_sign(line: Line) -> Sign:
    if line.is_sentence:
        return Sign.LIKELY if line.size <= _ENTRY and _SHORT_FORM.match(line.text) else Sign.NONE
    if _SHORT_FORM.match(line.text) or line.capitals >= line.size / (6 if line.is_prose else 3):
        return Sign.SURE
    return Sign.NONE if line.is_prose else Sign.LIKELY


def _ends_terms(line: Line) -> bool:
    is_text = line.size > _NAME and _term_sign(line) is Sign.NONE
    return is_text or (_opens_other(line) and not _opens_terms(line))


def _whole_terms(lines: Lines, run: range) -> range | None:
    """Prose has a short form here and there, and a list one in every row."""
    rows = [lines[n].text for n in run[1:] or run]
    short_forms = sum(bool(_SHORT_FORM.match(word)) for row in rows for word in row.split())
    is_listed = 3 * sum(bool(_SHORT_FORM.match(row)) for row in rows) >= max(len(rows), 4)
    has_columns = any(_COLUMNS.search(lines[n].plain) for n in run[1:4])
    return run if (20 if is_listed or has_columns else 7) * short_forms >= lines.size(run) else None


def _as_found(lines: Lines, run: range) -> range | None:
    """A heading with nothing under it is no part."""
    return run if len(run) > 1 or lines[run.start].is_sentence else None


_KINDS: tuple[tuple[Why, Kind, Callable[[Lines, range], range | None]], ...] = (
    ("contents", Kind(_opens_contents, _entry_sign, _ENTRY, 3000, 10_000, _ends_contents), _whole_contents),
    ("contents", Kind(_opens_terms, _term_sign, 20, 200, 3000, _ends_terms), _whole_terms),
    ("pledge", Kind(_opens_pledge, _worded(_PLEDGING), 35, 120, 500, _opens_other), _as_found),
    ("thanks", Kind(_opens_thanks, _worded(_THANKING), 35, 150, 1000, _opens_other), _as_found),
    ("form", Kind(_form_heading, _form_sign, 70, 250, 1500, _ends_form), _whole_form),
    ("cover", Kind(_opens_cover, _cover_sign, 50, 80, 500, _ends_cover), _whole_cover),
)
