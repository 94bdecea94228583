"""The few words that tell one kind of name from another."""

import numpy as np

from indexer.analysis.arrays import Hashes
from indexer.analysis.hashing import hash_phrase
from indexer.analysis.tokenising.normalise import key_of


def _hashes(words: str) -> Hashes:
    return np.array(sorted(hash_phrase(map(key_of, word.split())) for word in words.split(",")), np.uint64)


FAMILY_NAMES = _hashes(
    "nguyễn, trần, lê, phạm, huỳnh, vũ, võ, đặng, bùi, đỗ, ngô, trịnh, đinh, trương, tạ, lã, quách, doãn"
)
# These also begin the names of places (Hà Nội, Cao Bằng), so it takes three syllables to be a person.
DOUBTFUL_FAMILY_NAMES = _hashes(
    "hoàng, phan, hồ, dương, lý, hà, cao, lâm, mai, đào, đoàn, lương, lưu, tô, vương, phùng, chu, châu, "
    "thái, tôn, kiều, triệu, nghiêm"
)
# Given names that seldom open a sentence as ordinary words.
GIVEN_NAMES = _hashes(
    "an, bình, châu, chi, cường, diệp, dũng, duy, dương, giang, hà, hải, hạnh, hằng, hiền, hiếu, hoàng, "
    "hồng, huệ, hùng, huy, huyền, hưng, hương, khang, khánh, khoa, kiên, lan, lâm, liên, linh, loan, long, "
    "minh, mỹ, nam, nga, ngọc, nguyên, nhi, nhung, oanh, phong, phúc, phương, phượng, quang, quỳnh, sơn, "
    "thanh, thảo, thắng, thịnh, thúy, thủy, trâm, trinh, trung, tú, tuấn, tùng, tuyết, uyên, vân, việt, "
    "vinh, vy, yến"
)
TITLES = _hashes(
    "ông, bà, anh, chị, cô, chú, bác, cụ, em, cháu, bé, thầy, cậu, ngài, đồng chí, bác sĩ, tiến sĩ, "
    "giáo sư, kỹ sư, luật sư, ca sĩ, nghệ sĩ, nhạc sĩ, nhà văn, nhà thơ, đạo diễn, diễn viên, cầu thủ, "
    "tiền đạo, thủ môn, hlv, gs, ts, pgs, ths, bs, thủ tướng, tổng thống, chủ tịch, bộ trưởng, thứ trưởng, "
    "giám đốc, bị cáo, bị can, mr, mrs, ms, dr, president, господин, президент"
)
ORGANISATION_HEADS = _hashes(
    "công ty, tổng công ty, tập đoàn, ngân hàng, bộ, sở, cục, tổng cục, vụ, viện, học viện, trường, "
    "đại học, bệnh viện, ủy ban, hội, hiệp hội, hội đồng, liên đoàn, tổ chức, trung tâm, hãng, báo, "
    "tạp chí, câu lạc bộ, clb, tnhh, cổ phần, xí nghiệp, nhà máy, quỹ, đảng, компания, банк"
)
PLACE_HEADS = _hashes("thành phố, tp, tỉnh, huyện, quận, xã, phường, thị xã, thị trấn, đường, phố, cầu, sông")
