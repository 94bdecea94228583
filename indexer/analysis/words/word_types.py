"""Typing each word by its form and its neighbours."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints, Mask
from indexer.analysis.hashing import hash_phrase
from indexer.analysis.key_table import KeyTable, entered, row_of
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.normalise import key_of
from indexer.analysis.tokenising.tokens import Stream
from indexer.analysis.tokenising.vocabulary import Forms, view
from indexer.analysis.words.word_stream import WordStream
from indexer.compiling import compiled

WORD_TYPES = ("common", "proper", "entity", "number", "abbreviation")
COMMON, PROPER, ENTITY, NUMBER, ABBREVIATION = range(len(WORD_TYPES))
_UNDECIDED = len(WORD_TYPES)

_FAMILY_NAME, _DOUBTFUL_FAMILY_NAME, _GIVEN_NAME, _TITLE, _ORGANISATION_HEAD, _PLACE_HEAD = (
    1 << n for n in range(6)
)
# The few words that tell one kind of name from another.
_LISTED = {
    _FAMILY_NAME: (
        "nguyễn, trần, lê, phạm, huỳnh, vũ, võ, đặng, bùi, đỗ, ngô, trịnh, đinh, trương, tạ, lã, quách, doãn"
    ),
    # These also begin the names of places (Hà Nội, Cao Bằng), so it takes three syllables to be a person.
    _DOUBTFUL_FAMILY_NAME: (
        "hoàng, phan, hồ, dương, lý, hà, cao, lâm, mai, đào, đoàn, lương, lưu, tô, vương, phùng, chu, châu, "
        "thái, tôn, kiều, triệu, nghiêm"
    ),
    # Given names that seldom open a sentence as ordinary words.
    _GIVEN_NAME: (
        "an, bình, châu, chi, cường, diệp, dũng, duy, dương, giang, hà, hải, hạnh, hằng, hiền, hiếu, hoàng, "
        "hồng, huệ, hùng, huy, huyền, hưng, hương, khang, khánh, khoa, kiên, lan, lâm, liên, linh, loan, "
        "long, minh, mỹ, nam, nga, ngọc, nguyên, nhi, nhung, oanh, phong, phúc, phương, phượng, quang, "
        "quỳnh, sơn, thanh, thảo, thắng, thịnh, thúy, thủy, trâm, trinh, trung, tú, tuấn, tùng, tuyết, "
        "uyên, vân, việt, vinh, vy, yến"
    ),
    _TITLE: (
        "ông, bà, anh, chị, cô, chú, bác, cụ, em, cháu, bé, thầy, cậu, ngài, đồng chí, bác sĩ, tiến sĩ, "
        "giáo sư, kỹ sư, luật sư, ca sĩ, nghệ sĩ, nhạc sĩ, nhà văn, nhà thơ, đạo diễn, diễn viên, cầu thủ, "
        "tiền đạo, thủ môn, hlv, gs, ts, pgs, ths, bs, thủ tướng, tổng thống, chủ tịch, bộ trưởng, "
        "thứ trưởng, giám đốc, bị cáo, bị can, mr, mrs, ms, dr, president, господин, президент"
    ),
    _ORGANISATION_HEAD: (
        "công ty, tổng công ty, tập đoàn, ngân hàng, bộ, sở, cục, tổng cục, vụ, viện, học viện, trường, "
        "đại học, bệnh viện, ủy ban, hội, hiệp hội, hội đồng, liên đoàn, tổ chức, trung tâm, hãng, báo, "
        "tạp chí, câu lạc bộ, clb, tnhh, cổ phần, xí nghiệp, nhà máy, quỹ, đảng, компания, банк"
    ),
    _PLACE_HEAD: "thành phố, tp, tỉnh, huyện, quận, xã, phường, thị xã, thị trấn, đường, phố, cầu, sông",
}


class _Batch(NamedTuple):
    tokens: Stream
    words: WordStream
    plain: Hashes
    """By a token's row."""
    listed: KeyTable
    lists: NDArray[np.uint8]
    """For each row of `listed`, the lists that have it."""


def type_words(tokens: Stream, words: WordStream, vietnamese: Mask, forms: Forms) -> NDArray[np.uint8]:
    """Each word's place in `WORD_TYPES`. `vietnamese` says it of each text."""
    types = np.empty(len(words.firsts), np.uint8)
    names = KeyTable.empty(int(np.count_nonzero(tokens.shapes & shapes.CAPITAL_FIRST)))
    last_texts = np.full(len(names.keys), -1, np.int64)
    _type_words(types, _Batch(tokens, words, view(forms.plain), *_listed()), vietnamese, names, last_texts)
    return types


@cache
def _listed() -> tuple[KeyTable, NDArray[np.uint8]]:
    lists: dict[int, int] = defaultdict(int)
    for bit, words in _LISTED.items():
        for word in words.split(","):
            lists[hash_phrase(map(key_of, word.split()))] |= bit
    return KeyTable.of(np.array(list(lists), np.uint64)), np.array([0, *lists.values()], np.uint8)


@compiled
def _type_words(
    types: NDArray[np.uint8], batch: _Batch, vietnamese: Mask, names: KeyTable, last_texts: Ints
) -> None:
    """`names` is an empty table for the batch's names, and `last_texts` for the last text that had each."""
    words, free = batch.words, 1
    for text in range(len(vietnamese)):
        first, end = words.bounds[text], words.bounds[text + 1]
        # The names that show it by their capitals come first, as they tell of those that open a sentence.
        for word in range(first, end):
            types[word] = NUMBER if batch.tokens.shapes[words.firsts[word]] & shapes.NUMBER else COMMON
            if _capitals(batch, word):
                types[word] = PROPER if _looks_like_name(batch, word, first) else _UNDECIDED
            if types[word] == PROPER:
                row = entered(names, words.features[word], free)
                last_texts[row], free = text, max(free, row + 1)
        last_entity = -2
        for word in range(first, end):
            if types[word] == COMMON or types[word] == NUMBER:
                continue
            is_name = types[word] == PROPER
            if not is_name and _opens_sentence(batch, word, first):
                is_seen = last_texts[row_of(names, words.features[word])] == text
                is_name = is_seen or _is_known_name(batch, word, vietnamese[text])
            types[word] = PROPER if is_name else COMMON
            if is_name and _is_entity(batch, word, first):
                types[word], last_entity = ENTITY, word
            elif is_name and last_entity == word - 1 and _is_adjacent(batch, word, first):
                types[word] = ENTITY
            if _is_in_capitals(batch, word) and not _is_one_letter(batch, word):
                types[word] = ABBREVIATION


def _capitals(batch: _Batch, word: int) -> int:
    count = 0
    for token in range(batch.words.firsts[word], batch.words.lasts[word] + 1):
        count += batch.tokens.shapes[token] & shapes.CAPITAL_FIRST != 0
    return count


def _looks_like_name(batch: _Batch, word: int, first: int) -> bool:
    """Of a word with a capital. `first` is the first word of its text."""
    words, token_shapes, capitals = batch.words, batch.tokens.shapes, _capitals(batch, word)
    if capitals == 1 and _lists(batch, words.features[word]) & _ORGANISATION_HEAD:
        return False
    if (
        _is_in_capitals(batch, word)
        and _is_one_letter(batch, word)
        and token_shapes[words.firsts[word]] & shapes.HAS_VOWEL
    ):
        return False
    if capitals > 1 or _lists_before(batch, word, first) & _ORGANISATION_HEAD:
        return True
    if not token_shapes[words.lasts[word]] & shapes.CAPITAL_FIRST:
        return False
    return _length(batch, word) > 1 or not _opens_sentence(batch, word, first)


def _is_known_name(batch: _Batch, word: int, in_vietnamese: bool) -> bool:
    """A capital at the start of a sentence proves nothing, so these are the other signs."""
    if _leading_lists(batch, word) & _FAMILY_NAME:
        return True
    is_foreign = batch.tokens.shapes[batch.words.firsts[word]] & shapes.VIETNAMESE == 0
    return in_vietnamese and (is_foreign or _lists(batch, batch.words.features[word]) & _GIVEN_NAME != 0)


def _is_entity(batch: _Batch, word: int, first: int) -> bool:
    """Whether a name is that of a person or an organisation."""
    before, leading, length = (
        _lists_before(batch, word, first),
        _leading_lists(batch, word),
        _length(batch, word),
    )
    if before & _PLACE_HEAD:
        return False
    if before & (_TITLE | _ORGANISATION_HEAD):
        return True
    return (leading & _FAMILY_NAME != 0 and length > 1) or (
        leading & _DOUBTFUL_FAMILY_NAME != 0 and length > 2
    )


def _opens_sentence(batch: _Batch, word: int, first: int) -> bool:
    tokens, token = batch.tokens, batch.words.firsts[word]
    return bool(
        word == first
        or tokens.line_breaks[token] > 0
        or tokens.shapes[token - 1] & shapes.OPENS_SENTENCE != 0
    )


def _is_adjacent(batch: _Batch, word: int, first: int) -> bool:
    """Whether nothing stands between it and the word before."""
    return (
        not _opens_sentence(batch, word, first)
        and batch.words.lasts[word - 1] + 1 == batch.words.firsts[word]
    )


def _is_in_capitals(batch: _Batch, word: int) -> bool:
    return (
        _length(batch, word) == 1 and batch.tokens.shapes[batch.words.firsts[word]] & shapes.ALL_CAPITALS != 0
    )


def _is_one_letter(batch: _Batch, word: int) -> bool:
    tokens, token = batch.tokens, batch.words.firsts[word]
    return bool(
        tokens.shapes[token] & shapes.ONE_LETTER != 0 and tokens.ends[token] - tokens.starts[token] <= 2
    )


def _length(batch: _Batch, word: int) -> int:
    return int(batch.words.lasts[word] - batch.words.firsts[word] + 1)


def _lists(batch: _Batch, feature: int) -> int:
    return int(batch.lists[row_of(batch.listed, feature)])


def _leading_lists(batch: _Batch, word: int) -> int:
    return _lists(batch, batch.plain[batch.tokens.rows[batch.words.firsts[word]]])


def _lists_before(batch: _Batch, word: int, first: int) -> int:
    return _lists(batch, batch.words.features[word - 1]) if _is_adjacent(batch, word, first) else 0
