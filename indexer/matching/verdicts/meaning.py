"""The small words that turn a statement around, that change an amount, or that say nothing."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise, product

from indexer.analysis.hashing import hash_phrase
from indexer.analysis.results import Syllables
from indexer.analysis.tokenising.normalise import fold, key_of

_OPPOSITE_WORDS = """
    tăng/giảm tăng/hạ tăng/sụt nâng/hạ nâng/giảm lên/xuống cao/thấp thắng/thua thắng/hòa thua/hòa lãi/lỗ
    mua/bán xuất/nhập đúng/sai trước/sau trên/dưới hơn/dưới hơn/kém nhiều/ít mở/đóng sớm/muộn nhanh/chậm
    mạnh/yếu lớn/nhỏ tốt/xấu thừa/thiếu sống/chết đỗ/trượt được/cấm đa/thiểu có/vô dương/âm
    dài/ngắn đắt/rẻ dễ/khó hợp/phi hợp_pháp/trái_phép thành_công/thất_bại cho_phép/nghiêm_cấm cho_phép/cấm
    đồng_ý/phản_đối đồng_ý/từ_chối ủng_hộ/phản_đối chấp_nhận/từ_chối chấp_nhận/bác_bỏ chấp_thuận/từ_chối
    thừa/phủ xác/phủ tích/tiêu an_toàn/nguy_hiểm bắt_đầu/kết_thúc bắt_buộc/tự_nguyện
    cho_biết/phủ_nhận open/closed said/denied confirmed/denied agreed/refused success/failure first/last
    guilty/innocent positive/negative good/bad best/worst better/worse high/low most/least buy/sell
    rose/fell rise/fall rises/falls rising/falling up/down higher/lower more/less more/fewer won/lost
    increase/decrease increased/decreased increases/decreases before/after above/below over/under true/false
    allow/deny allowed/forbidden allowed/prohibited accepted/rejected approved/rejected passed/failed
    include/exclude includes/excludes enable/disable enabled/disabled maximum/minimum wins/loses
    вырос/упал выросла/упала выросли/упали рост/падение больше/меньше выше/ниже до/после
"""
# A negation turns one opposite into the other, but not one of these: `không được` is not `phải`.
_RIVAL_WORDS = "phải/có_thể phải/được và/hoặc must/may shall/may and/or always/sometimes all/some"
_NEGATING_WORDS = """
    không khong ko chưa chẳng chả đừng not no never cannot without neither nor none nobody nothing
    hardly scarcely rarely seldom не нет ни без нельзя никогда
"""
# A negation may stand in the place of these: `chưa` for `đã`, `cannot` for `can`.
_AFFIRMING_WORDS = """
    có đã sẽ đang vẫn cũng đều vừa được phải nên cần hãy rất còn bị là đủ luôn từng hề thể hoàn toàn bao giờ
"""
# These cannot be negated, so a negation before one is a slip.
_LINKING_WORDS = "của các những và hoặc này đó thì mà nhưng rằng sự việc khi nếu để đã sẽ đang cũng vẫn"
_FILLING_WORDS = "các những là thì mà của về vào ở việc sự rằng ạ nhé gì a an the of that please же ли"
_CONTRACTION = re.compile("['’](?<=n.)t")  # it begins with the rare character, which is far quicker to seek

# The spellings of each unit. After a number, one unit for another changes the amount.
_UNIT_WORDS = """
    đồng/đ/vnd/vnđ usd/đô/đôla/dollars eur/euro/euros yên/yen/jpy bảng/gbp mg g/gam/gram kg/ký/kí/cân tạ tấn
    mm cm m/mét km miles ha/héc ml l/lít giây/second/seconds phút/minute/minutes giờ/h/tiếng/hour/hours
    ngày/hôm/day/days tuần/week/weeks tháng/month/months năm/year/years
"""
_COUNTING_WORDS = "mỗi nửa vài hàng a an per each every"  # a unit follows these as it does a number
_HEDGING_WORDS = "hơn gần khoảng chừng about around nearly almost около почти"


def _hashes(words: Sequence[str]) -> list[int]:
    return [hash_phrase([key_of(word)]) for word in words]


def _pairs(words: str) -> set[frozenset[tuple[int, ...]]]:
    return {
        frozenset(tuple(_hashes(phrase.split("_"))) for phrase in spellings)
        for pair in words.split()
        for spellings in product(*((word, fold(word)) for word in pair.split("/")))
    }


COUNTERS, HEDGES = (frozenset(_hashes(words.split())) for words in (_COUNTING_WORDS, _HEDGING_WORDS))
_NEGATIONS, LINKS, FILLERS = (
    frozenset(_hashes(words.split())) for words in (_NEGATING_WORDS, _LINKING_WORDS, _FILLING_WORDS)
)
_OPPOSITES, _RIVALS = _pairs(_OPPOSITE_WORDS), _pairs(_RIVAL_WORDS)
UNITS = {spelling: unit for unit in _UNIT_WORDS.split() for spelling in _hashes(unit.split("/"))}
_TURNING = _NEGATIONS.union(*chain(*_OPPOSITES, *_RIVALS))
_TURNING_PHRASES = {
    tuple(_hashes(phrase.split("_")))
    for phrase in re.findall(r"[^\s/]+", _NEGATING_WORDS + _AFFIRMING_WORDS + _OPPOSITE_WORDS + _RIVAL_WORDS)
}
_FEW = 6  # syllables on both sides together: in a longer edit, the clause around the word changed too
_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "не", "без")


def senses_of(text: str, syllables: Syllables) -> memoryview:
    """Its syllables as `is_reversal` reads them: the `t` of `can't` is `not`."""
    senses = syllables.plain.copy()
    for found in _CONTRACTION.finditer(text) if "'" in text or "’" in text else ():
        senses[int(syllables.starts.searchsorted(found.end())) - 1] = hash_phrase(["not"])
    return senses.data  # it gives plain integers


def is_reversal(ours: Sequence[int], theirs: Sequence[int]) -> bool:
    """Whether a few syllables say the opposite of those in their place: `không tăng` or `giảm` for `tăng`."""
    if len(ours) + len(theirs) > _FEW or (_TURNING.isdisjoint(ours) and _TURNING.isdisjoint(theirs)):
        return False
    negated = _NEGATIONS.isdisjoint(ours) != _NEGATIONS.isdisjoint(theirs)
    facing = set(map(frozenset, product(*([*zip(side), *pairwise(side)] for side in (ours, theirs)))))
    return negated != bool(facing & _OPPOSITES) or bool(facing & _RIVALS)


def only_turn(senses: Sequence[int]) -> bool:
    """Whether these Vietnamese syllables do nothing but affirm, negate or oppose."""
    in_phrases = set(chain(*_TURNING_PHRASES.intersection((*zip(senses), *pairwise(senses)))))
    return in_phrases.issuperset(senses)


def is_negated_word(one: str, other: str) -> bool:
    """Whether either is the other with a negation in front: `unsafe`, `невозможно`."""
    shorter, longer = (one, other) if len(one) < len(other) else (other, one)
    return len(shorter) > 3 and longer.lower().removesuffix(shorter.lower()) in _NEGATING_PREFIXES
