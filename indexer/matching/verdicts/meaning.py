"""The small words and signs that turn a statement around."""

import re
from collections.abc import Sequence

import numpy as np
import regex

from indexer.analysis.hashing import hash_phrase
from indexer.analysis.results import Syllables
from indexer.analysis.tokenising.normalise import key_of

_OPPOSITE_WORDS = """
    tăng/giảm tăng/hạ tăng/sụt nâng/hạ nâng/giảm lên/xuống cao/thấp thắng/thua thắng/hòa thua/hòa lãi/lỗ
    mua/bán xuất/nhập đúng/sai trước/sau trên/dưới hơn/kém nhiều/ít mở/đóng sớm/muộn nhanh/chậm mạnh/yếu
    lớn/nhỏ tốt/xấu thừa/thiếu sống/chết đỗ/trượt được/cấm phép/cấm đa/thiểu
    rose/fell rise/fall rises/falls rising/falling up/down higher/lower more/less won/lost wins/loses
    increase/decrease increased/decreased increases/decreases before/after above/below true/false
    вырос/упал выросла/упала выросли/упали рост/падение больше/меньше выше/ниже до/после
"""
_NEGATING_WORDS = "không khong chưa chẳng đừng not no never cannot without не нет ни"
_CONTRACTION = re.compile("['’](?<=n.)t")  # it begins with the rare character, which is far quicker to seek

_SIGN = regex.compile(r"[\p{Sc}<>≤≥≠±×÷‰]|(?<=[\p{L}\d)] ?)(?:\+\+?|[−#])")
_MAYBE_SIGN = re.compile(r"[^\w\s.,:;!?()\"“”'’/%–-]")


def _hashes(words: Sequence[str]) -> list[int]:
    return [hash_phrase([key_of(word)]) for word in words]


_NEGATIONS = frozenset(_hashes(_NEGATING_WORDS.split()))
_OPPOSITES = frozenset(frozenset(_hashes(pair.split("/"))) for pair in _OPPOSITE_WORDS.split())
_TURNING = _NEGATIONS.union(*_OPPOSITES)
_FEW = 3  # syllables: in a longer edit, the sentence around the word changed too


def senses_of(text: str, syllables: Syllables) -> list[int]:
    """Its syllables as `is_reversal` reads them: the `t` of `can't` is `not`."""
    senses: list[int] = syllables.plain.tolist()
    for found in _CONTRACTION.finditer(text):
        senses[int(syllables.starts.searchsorted(found.end())) - 1] = hash_phrase(["not"])
    return senses


def is_reversal(ours: Sequence[int], theirs: Sequence[int]) -> bool:
    """Whether a few syllables say the opposite of those in their place: `không tăng` or `giảm` for `tăng`."""
    if max(len(ours), len(theirs)) > _FEW or _TURNING.isdisjoint((*ours, *theirs)):
        return False
    negated = _NEGATIONS.isdisjoint(ours) != _NEGATIONS.isdisjoint(theirs)
    opposed = any(frozenset((one, other)) in _OPPOSITES for one in ours for other in theirs)
    return negated != opposed


def signs_in(text: str, syllables: Syllables) -> dict[int, regex.Match[str]]:
    """Currency and mathematical signs, by the place of the syllable that follows each."""
    found = list(filter(None, (_SIGN.match(text, one.start()) for one in _MAYBE_SIGN.finditer(text))))
    places = np.searchsorted(syllables.starts, [one.start() for one in found]).tolist()
    return dict(reversed(list(zip(places, found, strict=True))))
