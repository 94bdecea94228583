"""A reader's account of what it leaves out: text that nobody can see, and parts that it cannot read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from indexer.document import HIDDEN_TEXT, RECOGNISED_TEXT, UNREAD_PARTS, ReadWarning
from indexer.readers.encodings.syllables import composed, is_syllable
from indexer.readers.formats.layout.looks import Visibility
from indexer.readers.source import LeftOut

Piece = tuple[str, Visibility]

OBJECTS = "embedded object(s), such as MathType equations"
PAGE_AREA = 450 * 700
"""Square points: the printed part of a page."""
_PAGE_TEXT = 2000  # characters that a page holds
_LEAST_PICTURES = 0.2  # of a page: less is a logo or a signature
_ICON, _FORMULA = 15 * 15, 200 * 30  # square points
_FORMULA_EVERY = 500  # characters: fewer small pictures than this are logos and signatures
_LEAST_ASIDE = 200  # characters
PROSE = 100
"""Characters: a sentence or two, and more than a label or a caption."""

# White dots only lay out a form, but white quotation marks would pass a copy off as a quotation.
_TELLING = re.compile(r"[^\W_]|[\"“”«»]")
_PASTED_FORM_LABEL = re.compile(r"\s*(?:(?:Top|Bottom) of Form|(?:Đầu|Cuối) biểu mẫu)\s*")
_LAST_WORD, _FIRST_WORD = re.compile(r"[^\W_]*\Z"), re.compile(r"[^\W_]*")
_CONTEXT = 12  # characters: more than a syllable


class Omissions:
    def __init__(self) -> None:
        self.unread: Counter[str] = Counter()
        """How many there are of each kind of part that cannot be read."""
        self.recognised_pages = 0
        self.picture_area = 0.0
        self._small_pictures = 0
        self.aside: list[str] = []
        """What is left out by design, as page headers are. It is of note if it outweighs the text."""
        self.skipped: list[str] = []
        """Prose that stands inside an article, but was not taken for part of it."""
        self._folded: list[str] = []
        self._hidden: Counter[Visibility] = Counter()
        self._sample = ""

    def shown(self, pieces: Sequence[Piece]) -> list[str]:
        """What a person sees of each piece. The rest is noted."""
        for visibility, alike in groupby(pieces, lambda piece: piece[1]):
            if visibility is not Visibility.SEEN:
                self.note_hidden("".join(text for text, _ in alike), visibility)
        return as_seen(pieces)

    def note_hidden(self, text: str, visibility: Visibility) -> None:
        if _TELLING.search(text) and not _PASTED_FORM_LABEL.fullmatch(text):
            self._hidden[visibility] += len(text.strip())
            if visibility is Visibility.HIDDEN:  # which a click may show, unlike white or tiny filler
                self._folded.append(text)
            self._sample = " ".join(f"{self._sample} {text.strip()[:40]}".split())[:40]

    def note_picture(self, area: float) -> None:
        self.picture_area += area
        self._small_pictures += _ICON < area < _FORMULA

    def left_out(self, characters_read: int) -> LeftOut:
        warnings = []
        if self._hidden:
            kinds = " or ".join(visibility.value for visibility in self._hidden)
            what = f"{self._hidden.total():,} character(s) of {kinds} text"
            warnings.append(
                ReadWarning(HIDDEN_TEXT, f"{what} were left out, beginning {self._sample.strip()!r}")
            )
        if self.recognised_pages:
            what = f"{self.recognised_pages:,} page(s) were read by OCR"
            warnings.append(ReadWarning(RECOGNISED_TEXT, f"{what}, so some words and numbers may be wrong"))
        parts = list(self._opaque_parts(characters_read))
        is_opaque = bool(parts or self.recognised_pages)
        words = [*self.skipped, *(self._folded if self._hidden[Visibility.HIDDEN] >= PROSE else ())]
        if self.skipped:
            parts.append(f"prose set apart inside the article, beginning {self.skipped[0][:40]!r}")
        if (aside := sum(map(len, self.aside))) > max(characters_read, _LEAST_ASIDE):
            parts.append(f"{aside:,} characters outside the main text, which has {characters_read:,}")
            words += self.aside
        if parts:
            warnings.append(ReadWarning(UNREAD_PARTS, f"part of it was not read: {'; '.join(parts)}"))
        return LeftOut(tuple(warnings), composed("".join("".join(words).split())), is_opaque)

    def _opaque_parts(self, characters_read: int) -> Iterator[str]:
        yield from (f"{count:,} {kind}" for kind, count in self.unread.items())
        pages = self.picture_area / PAGE_AREA
        if pages >= _LEAST_PICTURES and pages * _PAGE_TEXT > characters_read:
            yield "the pictures that make up most of it (OCR reads only whole pages of a PDF)"
        if self._small_pictures >= max(3, characters_read / _FORMULA_EVERY):
            yield f"{self._small_pictures:,} small pictures, which may be formulas"


def as_seen(pieces: Sequence[Piece]) -> list[str]:
    """Each piece's text if it can be seen. A stretch that cannot leaves a space, or nothing."""
    stretches = [list(run) for _, run in groupby(pieces, lambda piece: piece[1] is Visibility.SEEN)]
    texts: list[str] = []
    before = ""
    for stretch, following in zip(stretches, [*stretches[1:], []], strict=False):
        if stretch[0][1] is Visibility.SEEN:
            seen = [text for text, _ in stretch]
        else:
            after = "".join(text[:_CONTEXT] for text, _ in following[:_CONTEXT])
            seen = [_joint(before, stretch, after), *[""] * (len(stretch) - 1)]
        texts += seen
        before = (before + "".join(seen))[-_CONTEXT:]
    return texts


def _joint(before: str, unseen: list[Piece], after: str) -> str:
    """A hidden letter may stand in place of a space, or inside a word. Vietnamese spelling tells which."""
    left, right = "".join(_LAST_WORD.findall(before)), "".join(_FIRST_WORD.findall(after)[:1])
    are_two, is_one = is_syllable(left) and is_syllable(right), is_syllable(left + right)
    has_space = any(visibility is not Visibility.HIDDEN and " " in text for text, visibility in unseen)
    if left and right and are_two != is_one and not has_space:
        return " " if are_two else ""
    takes_room = any(text and visibility is Visibility.BLANK for text, visibility in unseen)
    return " " if takes_room or has_space else ""
