"""Bytes to text. An old encoding is chosen by which decoding gives real Vietnamese or Russian words."""

import codecs
import io
import logging
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from indexer.errors import InputError
from indexer.readers import limits
from indexer.readers.encodings.charsets import from_tcvn3, from_viscii, from_vni
from indexer.readers.encodings.syllables import composed, is_syllable, words_of
from indexer.readers.failures import Unreadable

log = logging.getLogger(__name__)

UNDECODABLE = "\udcff"
"""Stands for bytes that the encoding does not allow. No decoder yields it otherwise."""
codecs.register_error("trunglap.mark", lambda error: (UNDECODABLE, getattr(error, "end", 0)))

_SAMPLE = 1 << 16


class Encoding(NamedTuple):
    name: str
    codec: str
    convert: Callable[[str], str] = str
    """What is left to do after the codec."""

    def decode(self, content: bytes) -> str:
        return self.convert(content.decode(self.codec, "trunglap.mark"))

    @contextmanager
    def reading(self, stream: IO[bytes]) -> Iterator[IO[str]]:
        """The stream through the codec, with every line ending as `\\n`. The caller applies `convert`."""
        text = io.TextIOWrapper(stream, self.codec, "trunglap.mark")
        try:
            yield text
        except UnicodeError:  # raised past the error handler, as for UTF-16 with no byte order mark
            raise not_in(self) from None
        finally:
            if not stream.closed:
                text.detach()


UTF8 = Encoding("UTF-8", "utf-8-sig")
_WESTERN = Encoding("windows-1252", "cp1252")
_VIETNAMESE = (
    Encoding("windows-1258", "cp1258", composed),
    Encoding("TCVN3", "latin-1", from_tcvn3),
    Encoding("VNI", "latin-1", from_vni),
    Encoding("VISCII", "latin-1", from_viscii),
)
_RUSSIAN = (Encoding("windows-1251", "cp1251"), Encoding("KOI8-R", "koi8-r"), Encoding("IBM866", "cp866"))
_ALIASES = {"utf-8": "UTF-8", "cp1258": "windows-1258", "tcvn": "TCVN3", "abc": "TCVN3", "vniwindows": "VNI"}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_RUSSIAN_WORD = re.compile("«?[а-яёіїєґ]+»?", re.IGNORECASE)
_COMMONEST_RUSSIAN = frozenset("оеаинтсрвл")  # two thirds of the letters in Russian prose


def named(name: str) -> Encoding:
    key = re.sub(r"[\W_]", "", name).lower()
    with suppress(LookupError, ValueError):
        key = codecs.lookup(name).name
    for encoding in UTF8, *_VIETNAMESE:
        if encoding.name.lower() == _ALIASES.get(key, key).lower():
            return encoding
    try:
        b"text".decode(name, "trunglap.mark")
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding '{name}'. Give --encoding one such as utf-8, utf-16, windows-1258, "
            "tcvn3, vni, viscii, windows-1251 or koi8-r."
        ) from None
    return Encoding(name, name)


def unicode_form(sample: bytes) -> Encoding | None:
    """UTF-8, UTF-16 or UTF-32, if the bytes are mostly that."""
    for mark, name in _BYTE_ORDER_MARKS.items():
        if sample.startswith(mark):
            return Encoding(name, name)
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 40, 4 * min(even, odd), 1):
        name = "UTF-16LE" if odd > even else "UTF-16BE"
        return Encoding(name, name)
    text = codecs.getincrementaldecoder("utf-8")("trunglap.mark").decode(sample, final=len(sample) < _SAMPLE)
    wrong = text.count(UNDECODABLE)
    right = len(text) - len(text.encode("ascii", "ignore")) - wrong
    return UTF8 if right >= 2 * wrong else None


def recognised(sample: bytes) -> Encoding | None:
    """The encoding, where the bytes leave no real doubt."""
    if encoding := unicode_form(sample):
        return encoding
    for encodings, fit in (_VIETNAMESE, _vietnamese_fit), (_RUSSIAN, _russian_fit):
        readings = {encoding.decode(sample): encoding for encoding in reversed(encodings)}
        *others, (best, text) = sorted((fit(text), text) for text in readings)
        if best and all(other < best for other, _ in others):
            return readings[text]
    return None


def first_bytes(stream: IO[bytes]) -> bytes:
    """The start of a stream, which is then rewound."""
    head = _next_sample(stream)
    stream.seek(0)
    return head


def sample_of(stream: IO[bytes]) -> bytes:
    """Telling bytes from near the start: plain ASCII says nothing, so it is passed over. Rewinds."""
    sample = more = _next_sample(stream)
    while (
        len(more) >= _SAMPLE and sample.isascii() and b"\0" not in sample and stream.tell() < 16 * limits.MB
    ):
        more = _next_sample(stream)
        sample = sample[-1000:] + more
    stream.seek(0)
    return sample


def _next_sample(stream: IO[bytes]) -> bytes:
    sample = bytearray()
    # Damaged compressed data is reported when the reader gets there, after the records before it.
    with suppress(EOFError, OSError, lzma.LZMAError, zlib.error):
        while len(sample) < _SAMPLE and (line := stream.readline(_SAMPLE)):
            sample += line
    return bytes(sample)


def check_not_binary(sample: bytes) -> None:
    text = (unicode_form(sample) or _WESTERN).decode(sample)
    if len(_CONTROL.findall(text)) > len(text) / 30:
        raise Unreadable("this is a binary file, not text; convert it to text, or leave it out")


def encoding_of(stream: IO[bytes], origin: str, given: str | None, declared: str | None = None) -> Encoding:
    """`given` is the user's word and is final; `declared` is the file's or a server's, and is often wrong."""
    if given:
        return named(given)
    sample = sample_of(stream)
    check_not_binary(sample)
    if encoding := recognised(sample):
        return encoding
    with suppress(InputError):
        if declared and UNDECODABLE not in (claimed := named(declared)).decode(sample[:-4]):
            return _WESTERN if codecs.lookup(claimed.codec).name == "iso8859-1" else claimed
    encoding = _guessed(sample)
    log.warning("%s: read as %s, which is a guess; if that is wrong, give --encoding", origin, encoding.name)
    return encoding


def text_of(stream: IO[bytes], origin: str, given: str | None, declared: str | None = None) -> str:
    """A whole file, with every line ending as `\\n`."""
    content = limits.read_whole(stream)
    encoding = encoding_of(io.BytesIO(content), origin, given, declared)
    text = encoding.decode(content).removeprefix("\ufeff")
    if wrong := text.count(UNDECODABLE):
        if wrong > max(1, len(text) / 100):
            raise not_in(encoding)
        log.warning("%s: not valid %s in %d place(s), read as \ufffd", origin, encoding.name, wrong)
    return text.replace(UNDECODABLE, "\ufffd").replace("\r\n", "\n").replace("\r", "\n")


def not_in(encoding: Encoding) -> Unreadable:
    return Unreadable(f"the bytes are not valid {encoding.name}; save it as UTF-8, or give --encoding")


def _accented_words(text: str) -> list[str]:
    return [word for word in words_of(text) if len(word) > 1 and not word.isascii()]


def _vietnamese_fit(text: str) -> float:
    """The share of accented words that are syllables, or 0 where that is too few to be Vietnamese."""
    words = _accented_words(text)
    syllables = [word for word in words if is_syllable(word)]
    letters = {letter for word in syllables for letter in word if not letter.isascii()}
    return len(syllables) / len(words) if len(letters) > 1 and len(syllables) >= 0.8 * len(words) else 0


def _russian_fit(text: str) -> float:
    words = _accented_words(text)
    russian = [word for word in words if _RUSSIAN_WORD.fullmatch(word)]
    letters = "".join(russian)
    if len(letters) < 8 or len(russian) < 0.8 * len(words):
        return 0
    common = sum(letter in _COMMONEST_RUSSIAN for letter in letters.lower()) / len(letters)
    # KOI8-R and windows-1251 read each other's small letters as capitals.
    small = sum(map(str.islower, letters)) / len(letters)
    return common + small / 10 if common > 0.5 else 0


def _guessed(sample: bytes) -> Encoding:
    from charset_normalizer import from_bytes

    words = _accented_words(_WESTERN.decode(sample))
    latin = [word for word in words if word.isalpha() and re.search("[A-Za-z]", word)]
    if len(words) - len(latin) <= len(words) / 5 + 1 and UNDECODABLE not in _WESTERN.decode(sample):
        return _WESTERN
    if best := from_bytes(sample).best():
        return named(best.encoding)
    raise Unreadable("the encoding is not one that can be recognised; save it as UTF-8, or give --encoding")
