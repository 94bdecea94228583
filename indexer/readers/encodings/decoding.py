"""Bytes to text. chardet tells the encoding, but for the old Vietnamese ones, which it does not know."""

import codecs
import io
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from indexer.errors import InputError, Unreadable
from indexer.readers import limits
from indexer.readers.encodings.charsets import from_tcvn3, from_viscii, from_vni
from indexer.readers.encodings.syllables import composed, is_syllable, words_of

log = logging.getLogger(__name__)

UNDECODABLE = "\udcff"
"""Stands for bytes that the encoding does not allow. No decoder yields it otherwise."""
codecs.register_error("trunglap.mark", lambda error: (UNDECODABLE, getattr(error, "end", 0)))

_SAMPLE = 1 << 16
_SURE = 0.4  # chardet gives a sentence of Russian about 0.5, and its wrong readings of capitals less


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
_VIETNAMESE = (
    Encoding("windows-1258", "cp1258", composed),
    Encoding("TCVN3", "latin-1", from_tcvn3),
    Encoding("VNI", "latin-1", from_vni),
    Encoding("VISCII", "latin-1", from_viscii),
)
_ALIASES = {"utf-8": "UTF-8", "cp1258": "windows-1258", "tcvn": "TCVN3", "abc": "TCVN3", "vniwindows": "VNI"}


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


class Detected(NamedTuple):
    encoding: Encoding
    is_sure: bool


def detected(sample: bytes, among: Sequence[str] | None = None) -> Detected:
    """The likeliest encoding of some bytes. Raises Unreadable if they are no text."""
    if b"\0" not in sample:
        if _is_utf8(sample):
            return Detected(UTF8, True)
        if vietnamese := _vietnamese_encoding(sample):
            return Detected(vietnamese, True)
    import chardet

    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO | chardet.EncodingEra.DOS
    found = chardet.detect(
        sample, encoding_era=eras, prefer_superset=True, include_encodings=among, no_match_encoding=None
    )
    if not found["encoding"]:
        raise Unreadable("this is a binary file, not text; convert it to text, or leave it out")
    return Detected(named(found["encoding"]), found["confidence"] >= _SURE)


def _is_utf8(sample: bytes) -> bool:
    """One damaged line must not turn a whole file into another encoding, as it would for chardet."""
    text = codecs.getincrementaldecoder("utf-8")("trunglap.mark").decode(sample, final=len(sample) < _SAMPLE)
    return len(text) - len(text.encode("ascii", "ignore")) >= 3 * text.count(UNDECODABLE)


def _vietnamese_encoding(sample: bytes) -> Encoding | None:
    """The one that gives more real syllables than any other, if there is one."""
    readings = {encoding.decode(sample): encoding for encoding in reversed(_VIETNAMESE)}
    *others, (best, text) = sorted((_vietnamese_fit(text), text) for text in readings)
    return readings[text] if best and all(other < best for other, _ in others) else None


def _vietnamese_fit(text: str) -> float:
    """The share of accented words that are syllables, or 0 where that is too few to be Vietnamese."""
    words = [word for word in words_of(text) if len(word) > 1 and not word.isascii()]
    syllables = [word for word in words if is_syllable(word)]
    letters = {letter for word in syllables for letter in word if not letter.isascii()}
    return len(syllables) / len(words) if len(letters) > 1 and len(syllables) >= 0.8 * len(words) else 0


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
    with suppress(OSError):
        while len(sample) < _SAMPLE and (line := stream.readline(_SAMPLE)):
            sample += line
    return bytes(sample)


def encoding_of(stream: IO[bytes], origin: str, given: str | None, declared: str | None = None) -> Encoding:
    """`given` is the user's word and is final; `declared` is the file's or a server's, and is often wrong."""
    if given:
        return named(given)
    sample = sample_of(stream)
    encoding, is_sure = detected(sample)
    if is_sure:
        return encoding
    with suppress(InputError):
        if declared and UNDECODABLE not in (claimed := named(declared)).decode(sample[:-4]):
            return named("windows-1252") if codecs.lookup(claimed.codec).name == "iso8859-1" else claimed
    log.warning(
        "%s: read as %s, which is a guess, and often wrong for Russian in capitals; "
        "if the text is garbled, give --encoding, such as windows-1251, koi8-r or cp866",
        *(origin, encoding.name),
    )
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
