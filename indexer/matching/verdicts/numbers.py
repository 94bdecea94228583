"""What a written number says, whatever its format."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from itertools import count

from indexer.analysis.hashing import hash_phrase
from indexer.analysis.tokenising.normalise import key_of
from indexer.results import Span

_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\d|\1)")
_DOTTED_DATE = re.compile(r"\d\d?\.(?:\d\d?\.\d\d|(?:\d\d?\.)?\d{4})")
_DAY_AND_MONTH = re.compile(r"[0-3]?\d\.[01]?\d")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_SPACED = re.compile(r"[1-9]\d{0,2}(?: \d{3})+")
_JOINER = re.compile(r"(?<=\d)[/:-]")
_AMOUNT = re.compile(r"\d{1,20}(?:,\d{1,20})?")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_BEFORE_DATE = re.compile(r"(?:ngày|hôm|sáng|trưa|chiều|tối|đêm|qua|nay|on)\W{1,3}\Z", re.IGNORECASE)

_TENS_AND_UNITS = [
    "X" * tens + units
    for tens in range(4)
    for units in ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
]
ROMAN = {numeral: str(value) for value, numeral in enumerate(_TENS_AND_UNITS) if value}

_SPELLINGS = {
    1: "một mốt nhất one",
    2: "hai two",
    3: "ba three",
    4: "bốn tư four",
    5: "năm lăm five",
    6: "sáu six",
    7: "bảy bẩy seven",
    8: "tám eight",
    9: "chín nine",
    10: "mười mươi chục ten",
    100: "trăm hundred",
    10**3: "nghìn ngàn thousand",
    10**6: "triệu million",
    10**9: "tỷ billion",
}
_TEENS = "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_RUSSIAN = "один два три четыре пять шесть семь восемь девять десять"
NUMBER_WORDS = {key_of(word): value for value, words in _SPELLINGS.items() for word in words.split()}
for _words, _first, _step in ((_TEENS, 11, 1), (_TENS, 20, 10), (_RUSSIAN, 1, 1)):
    NUMBER_WORDS.update(zip(map(key_of, _words.split()), count(_first, _step)))
SPELT_NUMBERS = frozenset(hash_phrase([key_of(word)]) for word in (*NUMBER_WORDS, *ROMAN))
"""The hashes of the syllables that may be a number, though they have no digit."""


@lru_cache(20_000)
def parts_of(written: str, dot_is_date: bool = False) -> tuple[str, ...]:
    """The plain numbers in one: `03/05` has 3 and 5, as `3 - 5` has. `2.000` is 2000, and `7.20` is 7,2."""
    written = unicodedata.normalize("NFKC", written) if len(written) == 1 else written  # `²` and `½`
    written = key_of(written).rstrip("%").replace("−", "-").replace("–", "-").replace("⁄", "/")
    written = written.lstrip("-") if "/" in written else written  # the dash of `3 -8/7` is no minus
    if year_first := _ISO_DATE.fullmatch(written):
        written = "/".join(reversed(year_first.groups()))
    if _DOTTED_DATE.fullmatch(written) or (dot_is_date and _DAY_AND_MONTH.fullmatch(written)):
        written = written.replace(".", "/")
    return tuple(map(_plain, _JOINER.split(written)))


def _plain(number: str) -> str:
    sign, number = ("-", number[1:]) if number.startswith("-") else ("", number)
    if grouped := _THOUSANDS.match(number):
        number = grouped[0].replace(grouped[1], "") + number[grouped.end() :]
    whole, _, fraction = number.replace(".", ",").partition(",")
    # The zeros of a longer one belong to a code or a lottery ticket.
    whole = whole.removeprefix("0") if len(whole) == 2 else whole
    return f"{sign}{whole},{fraction.rstrip('0')}".rstrip(",")


@lru_cache(20_000)
def amount_of(words: tuple[str, ...]) -> Decimal | None:
    """The one amount that these syllables spell, as `hai mươi lăm` and `1,5 triệu` do, or else None."""
    if _SPACED.fullmatch(" ".join(words)):
        return Decimal("".join(words))
    total = group = Decimal()
    for word in words:
        if (value := NUMBER_WORDS.get(key_of(word))) is None:
            if group or not _AMOUNT.fullmatch(digits := ROMAN.get(word) or "/".join(parts_of(word))):
                return None
            group = Decimal(digits.replace(",", "."))
        elif value < 100 and value != 10:
            group += value
        elif value < 1000:
            group += (group % 10 or 1) * value - group % 10
        else:
            total, group = (
                (total + group * value if value < total else (total + group or Decimal(1)) * value),
                Decimal(),
            )
    return total + group if words else None


def is_rounding(rough: str, precise: str) -> bool:
    """Whether one number is the other with fewer digits. A year is not rounded."""
    ours, theirs = amount_of((rough,)), amount_of((precise,))
    if not (ours and theirs) or _YEAR.fullmatch(precise):
        return False
    last_digit = Decimal(1).scaleb(int(ours.normalize().as_tuple().exponent))
    return abs(ours - theirs) < min(last_digit, ours / 20)


def is_date(text: str, span: Span) -> bool:
    """Whether the numbers in this span have a year, or follow a word such as `ngày`."""
    start, end = span
    return bool(_BEFORE_DATE.search(text, max(start - 8, 0), start) or _YEAR.search(text, start, end))
