"""The small words that turn a statement around, or change an amount."""

import re
from collections.abc import Sequence
from itertools import product

from indexer.analysis.hashing import hash_phrase
from indexer.analysis.results import Syllables
from indexer.analysis.tokenising.normalise import fold, key_of

_OPPOSITE_WORDS = """
    tăng/giảm tăng/hạ tăng/sụt nâng/hạ nâng/giảm lên/xuống cao/thấp thắng/thua thắng/hòa thua/hòa lãi/lỗ
    mua/bán xuất/nhập đúng/sai trước/sau trên/dưới hơn/kém nhiều/ít mở/đóng sớm/muộn nhanh/chậm mạnh/yếu
    lớn/nhỏ tốt/xấu thừa/thiếu sống/chết đỗ/trượt được/cấm phép/cấm đa/thiểu có/vô dương/âm
    guilty/innocent positive/negative
    rose/fell rise/fall rises/falls rising/falling up/down higher/lower more/less won/lost wins/loses
    increase/decrease increased/decreased increases/decreases before/after above/below true/false
    вырос/упал выросла/упала выросли/упали рост/падение больше/меньше выше/ниже до/после
"""
_NEGATING_WORDS = "không khong chưa chẳng đừng not no never cannot without не нет ни"
_CONTRACTION = re.compile("['’](?<=n.)t")  # it begins with the rare character, which is far quicker to seek

# The spellings of each unit. After a number, one unit for another changes the amount.
_UNIT_WORDS = """
    đồng/đ/vnd/vnđ usd/đô/đôla eur/euro yên/yen/jpy bảng/gbp mg g/gam/gram kg/ký/kí/cân tạ tấn
    mm cm m/mét km ha/héc ml l/lít giây phút giờ/h/tiếng ngày/hôm tuần tháng năm
"""


def _hashes(words: Sequence[str]) -> list[int]:
    return [hash_phrase([key_of(word)]) for word in words]


_NEGATIONS = frozenset(_hashes(_NEGATING_WORDS.split()))
_OPPOSITES = frozenset(
    frozenset(_hashes(spellings))
    for pair in _OPPOSITE_WORDS.split()
    for spellings in product(*((word, fold(word)) for word in pair.split("/")))
)
_UNITS = {spelling: unit for unit in _UNIT_WORDS.split() for spelling in _hashes(unit.split("/"))}
_TURNING = _NEGATIONS.union(*_OPPOSITES)
_FEW = 6  # syllables on both sides together: in a longer edit, the sentence around the word changed too


def senses_of(text: str, syllables: Syllables) -> Sequence[int]:
    """Its syllables as `is_reversal` reads them: the `t` of `can't` is `not`."""
    senses = syllables.plain.copy()
    for found in _CONTRACTION.finditer(text) if "'" in text or "’" in text else ():
        senses[int(syllables.starts.searchsorted(found.end())) - 1] = hash_phrase(["not"])
    return senses.data  # it gives plain integers


def is_reversal(ours: Sequence[int], theirs: Sequence[int]) -> bool:
    """Whether a few syllables say the opposite of those in their place: `không tăng` or `giảm` for `tăng`."""
    if len(ours) + len(theirs) > _FEW or _TURNING.isdisjoint((*ours, *theirs)):
        return False
    negated = _NEGATIONS.isdisjoint(ours) != _NEGATIONS.isdisjoint(theirs)
    opposed = any(frozenset((one, other)) in _OPPOSITES for one in ours for other in theirs)
    return negated != opposed


def units_in(senses: Sequence[int]) -> set[str]:
    return {_UNITS[sense] for sense in senses if sense in _UNITS}
