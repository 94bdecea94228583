"""The headings that open the parts of a thesis."""

import re

from indexer.matching.parts.lines import Line
from indexer.matching.parts.sections import heading, opens_work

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

_LISTED = (
    r"cac|va|nhung|bang|bieu|hinh|anh|ve|so|do|thi|tu|cum|chu|viet|tat|k[yi]|hieu|thuat|ngu|lieu|minh|hoa"
    r"|cong|thuc|su dung|tieng|chuyen nganh"
)

opens_contents = heading(
    rf"muc luc(?: (?:{_LISTED}))*|danh (?:muc|sach)(?:\W+(?:{_LISTED}))+|(?:table of )?contents"
    r"|list of (?:figures|tables)|содержание|оглавление"
)
opens_terms = heading(
    rf"(?:danh (?:muc|sach)|bang|cac)?(?:\W*(?:{_LISTED}))*\W*(?:viet tat|k[yi] hieu|thuat ngu)"
    rf"(?:\W+(?:{_LISTED}))*|(?:list of )?(?:abbreviations|acronyms)|список сокращений"
)
opens_thanks = heading(r"(?:loi )?(?:cam on|cam ta|tri an)|acknowledge?ments?|благодарности")
_pledge_heading = heading(r"(?:loi |ban )?cam doan|loi cam ket|declaration(?: of \w+)?")
opens_form = heading(
    r"(?:(?:ban|phieu|trang|phan|loi|y kien) )?(?:nhan xet|danh gia|cham diem|xac nhan|y kien)"
    r"(?:,? (?:va |danh gia|cho diem)*)?(?: ?(?:cua|do an|khoa luan|luan van)\b.{0,100})?"
    r"|phieu (?:cham|giao)\b.{0,80}|(?:nhiem vu|de cuong chi tiet) (?:do an|khoa luan|luan van|de tai).{0,40}"
    r"|(?:danh sach |thong tin )?hoi dong (?:cham|bao ve|danh gia).{0,60}"
    r"|cong trinh (?:nay )?duoc hoan thanh.*"
)


def opens_pledge(line: Line) -> bool:
    sworn = re.match(
        r"\W*(?:(?:chung |nhom )?(?:toi|em) xin cam doan|i hereby (?:declare|certify))", line.plain
    )
    return bool(sworn) or _pledge_heading(line)


def opens_other(line: Line) -> bool:
    tests = (opens_work, opens_contents, opens_terms, opens_thanks, _pledge_heading, opens_form)
    return any(opens(line) for opens in tests)
