"""Typing each word by its form and its neighbours, and listing the words of each type."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints, Mask, among, ranges, running_count, steps, true_places
from indexer.analysis.hashing import hash_phrase
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.normalise import key_of
from indexer.analysis.tokenising.vocabulary import take
from indexer.analysis.words.word_stream import WordStream

WORD_TYPES = ("common", "proper", "entity", "number", "abbreviation")
COMMON, PROPER, ENTITY, NUMBER, ABBREVIATION = range(len(WORD_TYPES))


def _hashes(words: str) -> Hashes:
    return np.array(sorted(hash_phrase(map(key_of, word.split())) for word in words.split(",")), np.uint64)


# The few words that tell one kind of name from another.
_FAMILY_NAMES = _hashes(
    "nguyễn, trần, lê, phạm, huỳnh, vũ, võ, đặng, bùi, đỗ, ngô, trịnh, đinh, trương, tạ, lã, quách, doãn"
)
# These also begin the names of places (Hà Nội, Cao Bằng), so it takes three syllables to be a person.
_DOUBTFUL_FAMILY_NAMES = _hashes(
    "hoàng, phan, hồ, dương, lý, hà, cao, lâm, mai, đào, đoàn, lương, lưu, tô, vương, phùng, chu, châu, "
    "thái, tôn, kiều, triệu, nghiêm"
)
# Given names that seldom open a sentence as ordinary words.
_GIVEN_NAMES = _hashes(
    "an, bình, châu, chi, cường, diệp, dũng, duy, dương, giang, hà, hải, hạnh, hằng, hiền, hiếu, hoàng, "
    "hồng, huệ, hùng, huy, huyền, hưng, hương, khang, khánh, khoa, kiên, lan, lâm, liên, linh, loan, long, "
    "minh, mỹ, nam, nga, ngọc, nguyên, nhi, nhung, oanh, phong, phúc, phương, phượng, quang, quỳnh, sơn, "
    "thanh, thảo, thắng, thịnh, thúy, thủy, trâm, trinh, trung, tú, tuấn, tùng, tuyết, uyên, vân, việt, "
    "vinh, vy, yến"
)
_TITLES = _hashes(
    "ông, bà, anh, chị, cô, chú, bác, cụ, em, cháu, bé, thầy, cậu, ngài, đồng chí, bác sĩ, tiến sĩ, "
    "giáo sư, kỹ sư, luật sư, ca sĩ, nghệ sĩ, nhạc sĩ, nhà văn, nhà thơ, đạo diễn, diễn viên, cầu thủ, "
    "tiền đạo, thủ môn, hlv, gs, ts, pgs, ths, bs, thủ tướng, tổng thống, chủ tịch, bộ trưởng, thứ trưởng, "
    "giám đốc, bị cáo, bị can, mr, mrs, ms, dr, president, господин, президент"
)
_ORGANISATION_HEADS = _hashes(
    "công ty, tổng công ty, tập đoàn, ngân hàng, bộ, sở, cục, tổng cục, vụ, viện, học viện, trường, "
    "đại học, bệnh viện, ủy ban, hội, hiệp hội, hội đồng, liên đoàn, tổ chức, trung tâm, hãng, báo, "
    "tạp chí, câu lạc bộ, clb, tnhh, cổ phần, xí nghiệp, nhà máy, quỹ, đảng, компания, банк"
)
_PLACE_HEADS = _hashes(
    "thành phố, tp, tỉnh, huyện, quận, xã, phường, thị xã, thị trấn, đường, phố, cầu, sông"
)


def type_words(words: WordStream, line_breaks: Ints, vietnamese: Mask) -> NDArray[np.uint8]:
    """Each word's place in `WORD_TYPES`. `vietnamese` says it of each text."""
    tokens = words.tokens
    first_shapes = tokens.shapes.take(words.firsts)
    types = np.where(first_shapes & shapes.NUMBER, NUMBER, COMMON).astype(np.uint8)
    # Only a word with a capital can be anything else, and the rules below see just those.
    capitals_before = running_count(tokens.shapes & shapes.CAPITAL_FIRST != 0)
    capitals = capitals_before.take(words.lasts + 1) - capitals_before.take(words.firsts)
    chosen = true_places(capitals > 0)
    capitals, shape = capitals[chosen], first_shapes[chosen]
    firsts, lengths, owners = words.firsts[chosen], words.lengths[chosen], words.owners[chosen]
    features, leading = words.features[chosen], take(tokens.forms.plain, tokens.rows[firsts])

    first_in_text = chosen == words.bounds[owners]
    opening = (
        first_in_text | (line_breaks[firsts] > 0) | (tokens.shapes[firsts - 1] & shapes.OPENS_SENTENCE != 0)
    )
    adjacent = ~opening & (words.lasts[chosen - 1] == firsts - 1)

    preceding = words.features[chosen - 1]

    def follows(listed: NDArray[np.uint64]) -> Mask:
        following: Mask = adjacent & among(preceding, listed)
        return following

    family = among(leading, _FAMILY_NAMES)
    in_capitals = (lengths == 1) & (shape & shapes.ALL_CAPITALS != 0)
    one_letter = tokens.ends[firsts] - tokens.starts[firsts] <= 2
    one_letter[one_letter] = [
        len(tokens.forms.spellings[row]) == 1 for row in tokens.rows[firsts[one_letter]]
    ]
    abbreviation = in_capitals & ~one_letter

    ends_in_capital = tokens.shapes[firsts + lengths - 1] & shapes.CAPITAL_FIRST != 0
    in_organisation = follows(_ORGANISATION_HEADS)
    is_head = among(features, _ORGANISATION_HEADS)
    name = (capitals > 1) | (ends_in_capital & ((lengths > 1) | ~opening)) | in_organisation
    name &= ~(is_head & (capitals == 1)) & ~(in_capitals & one_letter & (shape & shapes.HAS_VOWEL != 0))
    # A capital at the start of a sentence proves nothing, so look for other signs.
    foreign = vietnamese[owners] & (shape & shapes.VIETNAMESE == 0)
    in_its_text = features + owners.astype(np.uint64)
    known = among(features, _GIVEN_NAMES) & vietnamese[owners]
    name |= opening & (foreign | family | known | among(in_its_text, np.sort(in_its_text[name])))

    person = (family & (lengths > 1)) | (among(leading, _DOUBTFUL_FAMILY_NAMES) & (lengths > 2))
    entity = name & (person | follows(_TITLES) | in_organisation) & ~follows(_PLACE_HEADS)
    entity[1:] |= (name & adjacent)[1:] & entity[:-1] & (steps(chosen) == 1)
    for found, word_type in ((name, PROPER), (entity, ENTITY), (abbreviation, ABBREVIATION)):
        types[chosen[found]] = word_type
    return types


def typed_terms(words: WordStream, types: NDArray[np.uint8]) -> list[dict[str, str]]:
    """For each text, its words as the stores search them: `nghiên_cứu`, in one string for each type.

    The trick: sort the words by type, and join slices of one long list of their tokens.
    """
    order = types.argsort(kind="stable")
    lengths = words.lengths.take(order)
    token_bounds = np.concatenate(([0], lengths.cumsum()))
    codes = 2 * words.tokens.rows.take(ranges(words.firsts.take(order), lengths))
    codes[token_bounds[1:] - 1] += 1
    parts = list(map(words.tokens.forms.terms.__getitem__, codes.data))

    texts = len(words.bounds) - 1
    groups = types.take(order).astype(np.int64) * texts + words.owners.take(order)
    cuts = token_bounds[groups.searchsorted(np.arange(len(WORD_TYPES) * texts + 1))].tolist()
    fields = ["".join(parts[start:end])[:-1] for start, end in pairwise(cuts)]
    return [dict(zip(WORD_TYPES, fields[text::texts], strict=True)) for text in range(texts)]
