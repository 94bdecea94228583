"""Whether a copy says where it came from, in the forms that Vietnamese outlets use."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

from indexer.document import Document
from indexer.readers.records.fields import fold
from indexer.reprinting.articles import address_of, plain_address, site_of

How = Literal["linked", "named", "agency", "none"]

# The names of one outlet, without accents and spaces, where its site's name does not give them all.
_ALIASES = """
    tuoitre tto, thanhnien tno, tienphong tpo, nld nldo nguoilaodong, laodong ldo, vnexpress vne,
    vietnamnet vnn, sggp sggpo saigongiaiphong, plo phapluattphcm phapluattphochiminh, nhandan ndo,
    znews zing zingnews trithuc, vov tiengnoivietnam daitiengnoivietnam, vtv daitruyenhinhvietnam,
    chinhphu vgp, quocte tgvn thegioivietnam, tintuc tintucdantoc, hanoimoi hnm hnmo, cand congannhandan,
    cadn congandanang, qdnd quandoinhandan, anninhthudo antd, nguoiduatin ndt, suckhoedoisong skds,
    giaoducthoidai gdtd, kinhtedothi ktdt, thesaigontimes ktsg tbktsg kinhtesaigon, vnanet ttxvn vna"""
_AGENCIES = """ttxvn vna vnanet thongtanxavietnam reuters afp ap dpa efe ansa tass ria rianovosti interfax
    sputnik xinhua tanhoaxa thx yonhap kyodo kcna anadolu bloomberg bernama antara"""
_NAMING_FIELDS = ("publisher", "sitename", "outlet")
_CREDITING_FIELDS = ("source", "nguon", "credit", "author", "tacgia", "byline")

_CUE = re.compile(
    r"\b(?i:theo(?: (?:nguồn(?: tin)?|thông tin|tin)(?: từ| của| trên)?)?"
    r"|(?:dẫn )?nguồn(?: tin| bài(?: viết)?)?(?: từ)?"
    r"|(?:đăng|dẫn|trích|lấy)(?: lại| đăng)? (?:từ|trên)|(?:link|bài)(?: bài)?(?: viết)? gốc"
    r"|sources?|via|according to|источник|по материалам)(?![a-zà-ỹ])[ :]*"
    r"|\b(?=[Bb]áo [^.,\n]{2,40}? (?:đưa tin|phản ánh|cho biết|viết))"
)
_SOURCES = re.compile(r"(?:[^.\n)\]]|\.(?=\w)|(?<=TP)\.){1,80}")
_PICTURE = re.compile(  # but "Bài và ảnh:" begins a byline
    r"(?i)\b(?:(?:nguồn )?(?<!và )(?<!, )(?:ảnh|video|clip|đồ họa|photo)(?: minh h\w+| tư liệu)? ?:"
    r"|nguồn (?:ảnh|video))(?:[^.\n)]|\.(?=\w)){0,60}"
)
_DATELINE = re.compile(r"\W*(?:\(([^()\n]{2,30})\)|([\w.+&]{2,20}(?: \w+)?) ?[-–—] )")
_BYLINE = re.compile(r"(?:^|(?<=[.!?…\"”]) )((?:[^.!?\n]|\.(?=\w)){2,80})\.?\s*$", re.MULTILINE)
_LINK = re.compile(
    r"(?i)(?:https?://|\bwww\.)[^\s<>\"')\]]+|\b[\w.-]{1,80}\.[a-z]{2,12}/[\w-]{8}[^\s<>\"')\]]*"
)
_TAGS = re.compile(r"(?i)\W*(?:tags?|thẻ|từ khóa|từ khoá|chủ đề) ?:")
_BETWEEN_NAMES = re.compile(r"[,;/()\[\]|:]| [-–—] ")
_AND = re.compile(r"(?i) (?:và|and) ")
_AROUND_NAME = re.compile(
    r"(?i)^\W*(?:(?:báo|tờ|trang(?: tin)?|tạp chí|hãng(?: tin| thông tấn)?|điện tử) )*(?:www\.)?"
    r"|(?: ?online| điện tử|(?:\.(?:com|net|org|gov|vn))+)*[^\w+]*$"
)
_CLOSING = 200  # characters at the end of a story


class Credit(NamedTuple):
    how: How
    line: str
    """The words that give it. With `none`, any other line that gives a source."""


def credit_of(copy: Document, original: Document, outlet: str, story_end: int, markup: str = "") -> Credit:
    """`outlet` is the original's. `markup` is the copy's record or page, which may hold a link."""
    text = unicodedata.normalize("NFC", copy.text)
    story_end = len(unicodedata.normalize("NFC", copy.text[:story_end]))
    address, text = address_of(original), _PICTURE.sub(lambda found: " " * len(found[0]), text)
    page, site = plain_address(address), site_of(address)
    for link in chain.from_iterable(_LINK.findall(word) for word in text.split() if "/" in word):
        if site and site_of(link) == site and "/" in plain_address(link):
            return Credit("linked", _line_at(text, start := text.find(link), start + len(link)))
    markup = f"{markup} {copy.metadata}".replace("\\/", "/").lower()
    if "/" in page and any(not re.match(r"[\w-]", after) for after in markup.split(page)[1:]):
        return Credit("linked", address)
    names, mentions = _names_of(original, outlet), [*_mentions(text, story_end, site), *_in_fields(copy)]
    for one in mentions:  # "Theo Chính phủ" may be the original's own words
        if one.names & names and (one.is_at_an_end or one.line not in original.text):
            return Credit("named", one.line)
    at_ends = [one for one in mentions if one.is_at_an_end]  # within the story, "Theo AFP" is for one fact
    for one in at_ends:
        if one.names.intersection(_AGENCIES.split()):
            return Credit("agency", one.line)
    return Credit(
        "none",
        next((one.line for one in at_ends if _CUE.search(one.line) and not text.startswith(one.line)), ""),
    )


def gives_as_source(article: Document, other: Document, outlet: str, story_end: int) -> bool:
    """Whether a field names the other's outlet, or a closing line does in so many words."""
    names = _names_of(other, outlet)
    if names & _names_of(article, ""):  # its own name is no credit, as with baotintuc.vn and tintuc.vn
        return False
    if any(one.names & names for one in _in_fields(article)):
        return True
    closing = article.text[max(story_end - _CLOSING, 0) :]
    if not ("/" in closing or _CUE.search(unicodedata.normalize("NFC", closing))):
        return False
    how, line = credit_of(Document(closing), other, outlet, min(story_end, _CLOSING))
    return line not in other.text and (how == "linked" or (how == "named" and bool(_CUE.search(line))))


class _Mention(NamedTuple):
    names: set[str]
    line: str
    is_at_an_end: bool


def _mentions(text: str, story_end: int, site: str) -> Iterator[_Mention]:
    """Where a name is a credit: in a byline, after "Theo" or the like, or before the first sentence.

    Anywhere else "Thanh Niên" and "Lao Động" are ordinary words.
    """
    for byline in _BYLINE.finditer(text, max(story_end - _CLOSING, 0)):
        is_sentence = any(len(item.split()) > 7 for item in _BETWEEN_NAMES.split(_CUE.sub("/", byline[1])))
        if not (is_sentence or _TAGS.match(byline[1])):
            yield _Mention(
                _listed(byline[1].title() if _CUE.match(byline[1]) else byline[1]), byline[1].strip(), True
            )
    for cue in _CUE.finditer(text):
        is_caption = cue[0].startswith("Nguồn") and _CLOSING < cue.start() < story_end - _CLOSING
        if not is_caption and (sources := _SOURCES.match(text, cue.end())):
            listed = re.sub(r"https?://", "", sources[0])
            names = _listed(listed).union(map(_key, _openings(_BETWEEN_NAMES.split(listed)[0])))
            yield _Mention(names, _line_at(text, cue.start(), sources.end()), not cue.start())
    if dateline := _DATELINE.match(text):
        name = dateline[1] or dateline[2]
        if not site.startswith(f"bao{fold(name)}."):  # "Đà Nẵng -" is the place, and not its paper
            yield _Mention({_key(name)}, dateline[0].strip(), True)


def _in_fields(copy: Document) -> Iterator[_Mention]:
    for field, value in copy.metadata.items():
        if isinstance(value, str) and fold(field) in _CREDITING_FIELDS:
            yield _Mention(_listed(unicodedata.normalize("NFC", value)), value[:200], True)


def _listed(line: str) -> set[str]:
    """The keys of each name in a list. "và" may join two names, or stand within one."""
    items = _BETWEEN_NAMES.split(_CUE.sub("/", line))
    return {_key(name) for item in items for name in (_AND.sub(" ", item), *_AND.split(item))}


def _openings(words: str) -> Iterator[str]:
    """Its first words, up to each place where a name may end: "Lao Động Thủ Đô" is not "Lao Động"."""
    return (
        words[: end.start()]
        for end in re.finditer(r" (?=\w)|$", words)
        if not words[end.end() :][:1].isupper()
    )


def _key(name: str) -> str:
    """A name as a site's would have it: run together, without accents or "báo". Plain words give none."""
    bare = _AROUND_NAME.sub("", name).replace("+", "plus")
    is_plain = bare[:1].islower() and " " in bare and bare == name.strip()
    return "" if is_plain else fold(bare).removeprefix("bao")


def _names_of(original: Document, outlet: str) -> set[str]:
    given = [
        outlet,
        *(str(value) for field, value in original.metadata.items() if fold(field) in _NAMING_FIELDS),
    ]
    given = [unicodedata.normalize("NFC", name).title() for name in given]
    initials = ["".join(word[0] for word in name.split()) for name in given if len(name.split()) >= 3]
    names = set(map(_key, [site_of(address_of(original)).partition(".")[0], *given, *initials])) - {""}
    return names.union(*(same for same in map(str.split, _ALIASES.split(",")) if names.intersection(same)))


def _line_at(text: str, start: int, end: int) -> str:
    """With the few words before it in its sentence."""
    before = re.split(r"\n|[.!?] ", text[max(start - 40, 0) : start])
    return ((before[-1] if len(before) > 1 or start <= 40 else "") + text[start:end]).strip()
