"""Students' names and numbers, as they are typed in paths, and as class lists order them."""

import re
import unicodedata
from collections.abc import Iterable

from indexer.readers.encodings.syllables import is_syllable
from indexer.readers.records.fields import fold

# A title in capitals looks like a name, but for the family name. Those that begin many titles are left out.
_COMMON_FAMILIES = "nguyễn trần lê phạm hoàng huỳnh phan vũ võ đặng bùi đỗ ngô dương đinh trịnh trương"
_FAMILIES = f"""{_COMMON_FAMILIES} hồ lý đoàn lâm mai hà tô cao lương lưu đào tạ châu chu phùng vương quách
    thái tăng triệu kiều lã lại la mạc nghiêm diệp doãn đàm giang giáp hứa khúc khổng khương ninh nông uông
    ông thân thạch tống từ trang viên vi vy lục lò lường lữ liêu ma mã cù chung danh dư đồng hàn hoa khuất kim
    lư lai mạch nhữ phí phó quàng sầm sơn thiều tiêu tôn trà âu bạch bế biện cấn chử đậu hạ tào"""
_NO_PERSON = re.compile(
    r"hochiminh|hanoi|ly(luan|thuyet)|cao(hoc|dang)|chuky|daotao|chau(a|au)$|tongiao|nong(nghiep|thon)"
    r"|trangbia|manguon|danh(sach|gia|muc)|tangtruong|tieu(luan|chuan|de)|vi(mo|du)$|tong(hop|quan|ket)|tutuong"
)
_WORK = re.compile(
    r"\b(ti[eể]u ?lu[aậ]n|b[aà]i ?(l[aà]m|t[aậ]p|lu[aậ]n|thi|thu ho[aạ]ch|ki[eể]m tra|vi[eế]t|n[oộ]p)?"
    r"|báo cáo|baocao|đồ án|kh(óa|oá|oa) ?lu[aậ]n|lu[aậ]n ?(v[aă]n|[aá]n)|[đd][eề] ?t[aà]i|ph[uụ] ?l[uụ]c"
    r"|(cu[oố]i|gi[uữ]a) ?k[yỳiì]|b[aả]n ?(nh[aá]p|cu[oố]i)|b[iì]a|m[uụ]c l[uụ]c|n[oộ]i dung|slides?"
    r"|ch[uư][oơ]ng(?= ?\d)|chapter|appendix|essay|assignment|homework|report"
    r"|thesis|untitled|draft|final)(?=\b|\d)",
    re.IGNORECASE,
)
# What tells one student's files apart, besides the kind of work.
_VARIANT = re.compile(
    r"(?i)\b(v|ver|version|l[aầ]n|ph[aầ]n|part|c[aâ]u) ?\d+\b|\b(n[oộ]p l[aạ]i|s[uử]a|nh[aá]p|notes?|copy)\b"
)
# Those whom essays are most often about. A student may bear such a name, but it joins no files.
_FAMOUS = """nguyendu nguyentrai nguyenhue nguyenaiquoc nguyentatthanh nguyendinhchieu nguyenbinhkhiem
    nguyentuan nguyenkhuyen nguyenminhchau nguyenhuythiep nguyennhatanh nguyenngoctu nguyenphutrong
    tranhungdao tranquoctuan trannhantong leloi lethanhtong lequydon leduan lythuongkiet lyconguan lythaito
    ngoquyen ngotatto dinhbolinh phanboichau phanchautrinh phanchutrinh phamvandong vonguyengiap
    vutrongphung hoxuanhuong tohuu tohoai kimlan thachlam hanmactu chuvanan trinhcongson tonducthang"""
_AS_SUBJECT = 3  # times that prose names someone whom it is about
_NUMBER = re.compile(r"(?<![^\W_])(?=(?:[a-z]*\d){5})[a-z\d]{6,14}(?![^\W_])", re.IGNORECASE)
_NUMBER_LABEL = re.compile(r"^(mssv|msv|masv|mshv)", re.IGNORECASE)
_DAY, _MONTH = r"(0[1-9]|[12]\d|3[01])", r"(0[1-9]|1[0-2])"
_DATE = re.compile(rf"20\d\d{_MONTH}{_DAY}(\d{{4,6}})?|{_DAY}{_MONTH}20\d\d|20(\d\d)20\d\d")
_BY_MACHINE = re.compile(r"(?i)(img|dsc|scan|doc|file|z)\d|1[5-9]\d{8}(\d{3})?$")
_CAMEL_CASE = re.compile(r"(?<=[a-zà-ỹ])(?=[A-ZĐ])")
_PUNCTUATION = re.compile(r"\s[-–]\s|[()\[\],;+]|\w*\d\w*")
_TONES = "\u0300\u0309\u0303\u0301\u0323"  # in the order of dictionaries: à ả ã á ạ
# ă, â, đ, ê, ô, ơ and ư are letters of their own. "{", "|" and "}" put each after all of its plain letter.
_LETTERS = str.maketrans({"\u0306": "{", "\u0302": "|", "\u031b": "}", "đ": "d{", **dict.fromkeys(_TONES)})
_STUDENT_NUMBER = re.compile(r"\(.*?\)|[^\W_]*\d{5,}[^\W_]*")


def words_in(name: str) -> list[str]:
    """Its words without accents or capitals."""
    return [fold(word) for word in re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", name))]


def is_work(label: str) -> bool:
    """Whether it names a kind of work, or a part of one."""
    return bool(_WORK.search(label.replace("_", " ")))


def name_in(label: str) -> str | None:
    """The one Vietnamese name in a file's or folder's name, however its words are joined."""
    if " " not in label.strip() and "_" not in label:
        label = re.sub(r"[-.]", " ", label)
    for joined in label.replace("_", " "), label.replace("_", ","):
        pieces = _PUNCTUATION.split(_WORK.sub(",", joined).replace("-", ","))
        names = [name for piece in pieces if (name := _as_name(piece))]
        if len(names) == 1:
            return names[0]
    return None


def _as_name(piece: str) -> str | None:
    words = piece.strip(" .").split()
    if len(words) == 1:
        words = re.findall(r".[^A-ZĐ]*", words[0]) if _CAMEL_CASE.search(words[0]) else words
    if not 2 <= len(words) <= 5 or not all(map(str.isalpha, words)) or _NO_PERSON.match(fold("".join(words))):
        return None
    is_plain = "".join(words).isascii()

    def is_among(word: str, families: str) -> bool:
        return word.lower() in (map(fold, families.split()) if is_plain else families.split())

    if all(word[0].isupper() for word in words):
        is_name = is_among(words[0], _FAMILIES) or is_among(words[-1], _COMMON_FAMILIES)
    else:
        is_name = all(map(str.islower, words)) and is_among(words[0], _COMMON_FAMILIES)
    return " ".join(words) if is_name else None


def may_be_foreign_name(label: str) -> bool:
    """Whether it is a few words in capitals that are not Vietnamese. So is many an English title."""
    words = label.replace(",", " ").split()
    return (
        2 <= len(words) <= 4
        and all(word[0].isupper() and not re.search(r"\d", word) for word in words)
        and not all(map(_is_vietnamese, words))
        and not is_work(label)
    )


def is_subject(name: str, texts: Iterable[str]) -> bool:
    """Whether work is likelier about this person than by them. A cover names its author in no sentence."""
    plain = "".join(words_in(name))
    prose = (line for text in texts for line in text.splitlines() if len(line) > 2 * len(name) + 30)
    return plain in _FAMOUS.split() or sum(fold(line).count(plain) for line in set(prose)) >= _AS_SUBJECT


def rest_of(label: str, name: str | None) -> str:
    """What it says besides this name, long numbers and the kind of work: "Chi" of "IT30010_Chi_bài 2"."""
    label = re.sub(r"[\W_]+", " ", _NUMBER.sub(" ", label))
    for spelling in (name, name.replace(" ", "")) if name else ():
        label = label.replace(re.sub(r"\W+", " ", spelling), " ")
    label = re.sub(rf"(?i){_WORK.pattern}( ?\d+)?|\b(\d{{4}}|mssv|msv)\b", " ", label)
    return " ".join(_VARIANT.sub(" ", label).split())


def may_be_given_name(rest: str) -> bool:
    """Whether it may tell two students apart, as "Chi", "Linh Chi" and "02" do, and "số liệu" does not."""
    words = rest.split()
    return 0 < len(words) <= 4 and not any(word[0].islower() for word in words[1:])


def is_given_name(rest: str) -> bool:
    return may_be_given_name(rest) and rest.istitle() and all(map(_is_vietnamese, rest.split()))


def _is_vietnamese(word: str) -> bool:
    return is_syllable(word) or is_syllable(word.lower() + "\u0301")


def numbers_in(label: str) -> list[str]:
    """What is shaped like a student number: 2200101, B20DCCN123. A date is too."""
    found = (_NUMBER_LABEL.sub("", token).upper() for token in _NUMBER.findall(label))
    return [number for number in found if not _BY_MACHINE.match(number)]


def without_dates(numbers: Iterable[str]) -> set[str]:
    """20201012 is a date, unless others have numbers of that year that are none."""
    listed = set(numbers)
    sure = {number for number in listed if not _DATE.fullmatch(number)}
    years = {(number[:4], len(number)) for number in sure}
    return sure | {number for number in listed if (number[:4], len(number)) in years}


def plain_number(number: str) -> str:
    """The form in which numbers are compared. Spreadsheets drop leading zeros, and logins add `sv`."""
    return re.sub(r"^(sv|hv|mssv|msv)?0*(?=.{5})", "", fold(number))


def has_number(path: str, number: str) -> bool:
    """Whether a path names this student's number. A learning system's ids for files and users do not."""
    path = re.sub(r"_\d+_+assignsubmission_|_\d+_\d+_", "_", path)
    wanted = plain_number(number)
    return len(wanted) >= 5 and wanted in map(
        plain_number, re.findall(r"[^\W_]+", path) + re.split(r"[/_.]", path)
    )


def name_order(name: str) -> tuple[str, ...]:
    """The key that sorts by given name, which is the last word, and then by the whole name.

    "Nhóm 2" and "sv10" are no person's names. They sort as they stand, with their numbers by value.
    """
    words = _STUDENT_NUMBER.sub(" ", name).replace("_", " ").replace(" - ", " ").split()
    given = words[-1] if words and not re.search(r"\d", "".join(words)) else name
    return *_collated(given), *_collated(" ".join(words)), *_collated(name)


def _collated(text: str) -> tuple[str, str]:
    """Its letters, and then its tones, which only break a tie."""
    marked = re.sub(r"\d+", lambda digits: digits[0].zfill(20), unicodedata.normalize("NFD", text.lower()))
    tones = (max(map(_TONES.find, word)) + 1 for word in marked.split())
    return marked.translate(_LETTERS), "".join(map(str, tones))
