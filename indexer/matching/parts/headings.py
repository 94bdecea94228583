"""The headings that open the parts of a thesis, and the author's own work."""

import re
from collections.abc import Callable
from functools import cache

from indexer.analysis.tokenising.normalise import fold
from indexer.matching.parts.lines import Line

OPENINGS = (
    # Covers.
    "bo giao, truong dai, truong dh, truong cao, dai hoc, hoc vien, khoa luan, luan van, luan an, do an, "
    "tieu luan, bai tap, bao cao, sinh vien, giang vien, ho va, ho ten, mssv, university, faculty, "
    "министерство, "
    # Forms.
    "nhan xet, danh gia, phieu cham, phieu giao, nhiem vu, xac nhan, y kien, ban nhan, phieu nhan, "
    "phieu danh, loi nhan, trang nhan, phan nhan, giay xac, chap thuan, thong tin, de cuong, hoi dong, "
    "cong trinh, bang phan, phan cong, ly lich, approval, "
    # The pledge and the thanks.
    "loi cam, cam doan, cam ket, ban cam, em xin, toi xin, nhom xin, i hereby, declaration, statement of, "
    "certificate of, cam on, loi tri, tri an, acknowledgements, acknowledgments, acknowledgement, "
    "acknowledgment, dedication, благодарности, "
    # Lists.
    "muc luc, danh muc, danh sach, bang viet, bang ky, bang cac, bang chu, bang tu, cac tu, cac chu, cac ky, "
    "tu viet, chu viet, ky hieu, thuat ngu, table of, list of, contents, abbreviations, nomenclature, "
    "содержание, оглавление, список сокращений"
)
"""A line that opens one of these parts has one of these, with a capital. No other is read for that."""
REFERENCE_OPENINGS = "tai lieu, danh muc, references, bibliography, works cited, литература, список"
"""A reference list's heading has one of these, with a capital."""

CHAPTER, PART = "chương|chapter|глава", "phần|part"
INTRODUCTION = "mở đầu|nói đầu|introduction|введение"
CONCLUSION = "kết luận|conclusion|conclusions|заключение"
APPENDIX = "phụ lục|appendix|приложение"

# Every pattern of this package is matched against `Line.plain`, unless it says otherwise.
_NUMBERING = r"\W*(?:(?:phan |chuong )?(?:[\divx]{1,4}|[a-e])\W+)?"
_WORK = re.compile(
    rf"{_NUMBERING}(?:phan |loi )?(?:{fold(INTRODUCTION)}|bai lam|noi dung(?: chinh)?|tra loi|answers?|mo bai"
    r"|dat van de|dan nhap|gioi thieu(?: chung| de tai)?|tong quan|l[yi] do chon de tai"
    r"|tom (?:tat|luoc)\b.{0,40}|abstract|preface|summary|аннотация)\W*"
    rf"|\W*(?:(?:{fold(CHAPTER)}|{fold(PART)}) [\divx]+|{fold(APPENDIX)})\b.{{0,200}}"
)
PAGE_NUMBER = re.compile(r"(?:[.…_]{2}|…|\. \.) ?[\divx]{1,4}\b")


def opens_work(line: Line) -> bool:
    """Whether it is the heading of something that the author wrote: a preface, a chapter, an appendix."""
    return not line.is_prose and bool(_WORK.fullmatch(line.plain)) and not PAGE_NUMBER.search(line.plain)


def heading(pattern: str) -> Callable[[Line], bool]:
    """A test for lines that are this heading, or that begin with it in capitals or before a colon."""
    opening = cache(lambda: re.compile(rf"{_NUMBERING}(?:{pattern})\b"))

    def is_heading(line: Line) -> bool:
        if not (found := opening().match(line.plain)):
            return False
        rest = line.plain[found.end() :]
        if re.match(r"[.…_ ]+[\divx]{1,4}(?: |$)", rest):
            return False  # its entry in the table of contents
        words = " ".join(line.text.split()[: len(found[0].split())])
        return words.isupper() or bool(re.match(r" ?[:(]|\W*$", rest))

    return is_heading


_LISTED = (
    r"cac|va|nhung|bang|bieu|hinh|anh|ve|so|do|thi|tu|cum|chu|viet|tat|k[yi]|hieu|thuat|ngu|lieu|minh|hoa"
    r"|cong|thuc|su dung|tieng|chuyen nganh|giai thich|chu giai"
)
_LISTED_IN_ENGLISH = r"and|figures|tables|charts|graphs|algorithms|listings|appendices|symbols"

opens_contents = heading(
    rf"muc luc(?: (?:{_LISTED}))*|danh (?:muc|sach)(?:\W+(?:{_LISTED}))+|(?:table of )?contents"
    rf"|list of(?:\W+(?:{_LISTED_IN_ENGLISH}))+|содержание|оглавление"
)
opens_terms = heading(
    rf"(?:danh (?:muc|sach)|bang|cac)?(?:\W*(?:{_LISTED}))*\W*(?:viet tat|k[yi] hieu|thuat ngu)"
    rf"(?:\W+(?:{_LISTED}))*|список сокращений"
    r"|(?:list of )?(?:\w+ and )?(?:abbreviations|acronyms|symbols|nomenclature)(?: and \w+)?"
)
opens_thanks = heading(r"(?:loi )?(?:cam on|cam ta|tri an)|acknowledge?ments?|dedication|благодарности")
_pledge_heading = heading(
    r"(?:loi |ban )?cam doan(?: cua (?:sinh vien|tac gia))?|loi cam ket|declaration(?: of \w+)?"
    r"|(?:statement|certificate) of (?:original )?(?:authorship|originality)"
)
opens_form = heading(
    r"(?:(?:ban|phieu|giay|trang|phan|loi|y kien) )?(?:nhan xet|danh gia|cham diem|xac nhan|y kien"
    r"|chap thuan)(?:,? (?:va |danh gia|cho diem)*)?"
    r"(?: ?(?:cua|do an|khoa luan|luan van|thuc tap)\b.{0,100})?"
    r"|phieu (?:cham|giao)\b.{0,80}|(?:nhiem vu|de cuong chi tiet) (?:do an|khoa luan|luan van|de tai).{0,40}"
    r"|(?:danh sach |thong tin )?hoi dong (?:cham|bao ve|danh gia).{0,60}"
    r"|(?:cong trinh|do an|luan van|luan an) (?:nay )?duoc hoan thanh.*"
    r"|(?:bang )?phan cong (?:cong viec|nhiem vu)|ly lich (?:khoa hoc|trich ngang)|approval(?: page| sheet)?"
)
_SWORN = re.compile(r"\W*(?:(?:chung |nhom )?(?:toi|em|nhom) xin cam doan|i hereby (?:declare|certify))")


def opens_pledge(line: Line) -> bool:
    return bool(_SWORN.match(line.plain)) or _pledge_heading(line)


def opens_other(line: Line) -> bool:
    tests = (opens_work, opens_contents, opens_terms, opens_thanks, _pledge_heading, opens_form)
    return any(opens(line) for opens in tests)
