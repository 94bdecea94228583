"""What a page draws: its pictures, its watermarks, and the text that cannot be seen on it."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from indexer.readers.formats.layout.looks import (
    BLACK,
    NARROW,
    SAME_COLOUR,
    WHITE,
    Colour,
    Visibility,
    are_alike,
)

_TINY = 2.1  # points: less than in a word processor, since the labels of a scaled figure are small
_UNPAINTED = (pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium_c.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (pdfium_c.FPDF_TEXTRENDERMODE_STROKE, pdfium_c.FPDF_TEXTRENDERMODE_FILL_STROKE)
_LARGE = 18  # points
_PALE = 150  # of 255, in the mean of the channels
_INTRICATE = 100  # shapes
_PIXELS = 800  # along the longer side, when the background is rendered

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


class Ink(NamedTuple):
    """How a text is drawn."""

    colour: Colour | None
    """None where it is not painted."""
    is_tiny: bool = False
    is_large: bool = False
    is_sheer: bool = False
    turn: int = 0
    """To the nearest 15 degrees."""

    def is_stamp(self, usual_turn: int) -> bool:
        """Whether it has two of the three marks of a watermark: it is turned, large or faint."""
        if self.turn % 90 or self.turn not in (0, usual_turn):
            return self.is_large or self.is_sheer or sum(self.colour or ()) > 3 * _PALE
        return self.is_large and self.is_sheer


class Drawing(NamedTuple):
    texts: list[Any]
    doubtful: dict[int, Ink]
    """The texts that may be unseen, by their addresses."""
    stamps: set[int]
    pictures: list[Box]
    pictured: float
    is_intricate: bool

    @property
    def is_recognised(self) -> bool:
        """A scan's recognised text is unpainted or white, and stands for the letters in the picture."""
        return self.pictured > 0.5 and 2 * len(self.doubtful) > len(self.texts)


def survey(page: Any) -> Drawing:
    texts, inks, pictures, shapes = [], {}, [], 0
    for drawn, kind, outer in _objects(page, pdfium.PdfMatrix(), is_form=False):
        if kind == pdfium_c.FPDF_PAGEOBJ_TEXT:
            texts.append(drawn)
            inks[_address(drawn)] = _ink(drawn, outer)
        elif kind == pdfium_c.FPDF_PAGEOBJ_IMAGE:
            pictures.append(_matrix(drawn).multiply(outer).on_rect(0, 0, 1, 1))
        else:
            shapes += max(pdfium_c.FPDFPath_CountSegments(drawn) // 20, 1)
    pictured = sum(map(_area, pictures)) / max(_area(page.get_bbox()), 1)
    doubtful = {at: ink for at, ink in inks.items() if not ink.colour or are_alike(ink.colour, WHITE)}
    [(usual_turn, _)] = Counter(ink.turn for ink in inks.values()).most_common(1) or [(0, 0)]
    stamps = {at for at, ink in inks.items() if ink.is_stamp(usual_turn)}
    return Drawing(texts, doubtful, stamps, pictures, min(pictured, 1), shapes >= _INTRICATE)


def lift_stamps(characters: Any, letters: list[str], drawing: Drawing) -> str:
    """Takes the watermarks out of the letters, and returns them."""
    lifted = []
    for place, letter in enumerate(letters if drawing.stamps else ()):
        if letter not in "\r\n" and _drawn_at(characters, place) in drawing.stamps:
            lifted.append(letter)
            letters[place] = ""
    return "".join(lifted)


def visibilities(page: Any, characters: Any, letters: list[str], drawing: Drawing) -> list[Visibility]:
    """One for each letter, or none where all can be seen."""
    if not drawing.doubtful or drawing.is_recognised:
        return []

    @cache
    def background() -> _Background:
        return _Background(page, drawing.texts)

    def visibility(place: int) -> Visibility:
        ink = drawing.doubtful.get(_drawn_at(characters, place))
        if not ink or not letters[place].strip():
            return Visibility.SEEN
        if ink.is_tiny:
            return Visibility.TINY
        box = characters.get_charbox(place)
        if ink.colour is None:
            is_seen = any(_overlap(box, picture) for picture in drawing.pictures[:_INTRICATE])
        else:
            is_seen = background().sets_off(ink.colour, box)
        return Visibility.SEEN if is_seen else Visibility.BLANK

    return list(map(visibility, range(len(letters))))


def unpaint(texts: list[Any]) -> None:
    for text in texts:
        pdfium_c.FPDFTextObj_SetTextRenderMode(text, pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE)


class _Background:
    """The page as it looks with no text on it."""

    def __init__(self, page: Any, texts: list[Any]) -> None:
        unpaint(texts)
        bitmap = page.render(scale=_PIXELS / max(*page.get_size(), 1), rev_byteorder=True)
        self._pixels = bitmap.to_numpy()[..., :3].astype(np.int16)
        self._to_pixel = bitmap.get_posconv(page).to_bitmap

    def sets_off(self, colour: Colour, box: Box) -> bool:
        (x0, y0), (x1, y1) = self._to_pixel(*box[:2]), self._to_pixel(*box[2:])
        (left, right), (top, bottom) = sorted((max(x0, 0), max(x1, 0))), sorted((max(y0, 0), max(y1, 0)))
        behind = self._pixels[top : bottom + 1, left : right + 1]
        return bool(behind.size and (np.abs(behind - colour).max(axis=2) > SAME_COLOUR).mean() > 0.4)


def _objects(holder: Any, outer: Any, is_form: bool) -> Iterator[tuple[Any, int, Any]]:
    """Each with its kind, and the matrix of the forms round it. PDFium limits how deep those go."""
    count, get = (
        (pdfium_c.FPDFFormObj_CountObjects, pdfium_c.FPDFFormObj_GetObject)
        if is_form
        else (pdfium_c.FPDFPage_CountObjects, pdfium_c.FPDFPage_GetObject)
    )
    for number in range(count(holder)):
        drawn = get(holder, number)
        if (kind := pdfium_c.FPDFPageObj_GetType(drawn)) == pdfium_c.FPDF_PAGEOBJ_FORM:
            yield from _objects(drawn, _matrix(drawn).multiply(outer), is_form=True)
        else:
            yield drawn, kind, outer


def _ink(text: Any, outer: Any) -> Ink:
    size, matrix = ctypes.c_float(), _matrix(text).multiply(outer)
    pdfium_c.FPDFTextObj_GetFontSize(text, size)
    across, up = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    # A Type 3 font has no name, and a scale of its own.
    if (abs(size.value) * up <= _TINY or across <= up * NARROW / 100) and _has_named_font(text):
        return Ink(None, is_tiny=True)
    mode = pdfium_c.FPDFTextObj_GetTextRenderMode(text)
    paint = pdfium_c.FPDFPageObj_GetStrokeColor if mode in _OUTLINED else pdfium_c.FPDFPageObj_GetFillColor
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    is_known = paint(text, red, green, blue, alpha)
    if mode in _UNPAINTED or (is_known and alpha.value < 10):
        return Ink(None)
    colour = (red.value, green.value, blue.value) if is_known else BLACK
    turn = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
    return Ink(colour, False, abs(size.value) * up >= _LARGE, is_known and alpha.value < 128, turn)


def _has_named_font(text: Any) -> bool:
    return bool(pdfium_c.FPDFFont_GetBaseFontName(pdfium_c.FPDFTextObj_GetFont(text), None, 0) > 1)


def _matrix(drawn: Any) -> Any:
    raw = pdfium_c.FS_MATRIX()
    pdfium_c.FPDFPageObj_GetMatrix(drawn, raw)
    return pdfium.PdfMatrix.from_raw(raw)


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def _drawn_at(characters: Any, place: int) -> int:
    return _address(pdfium_c.FPDFText_GetTextObject(characters, place))


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _overlap(one: Box, other: Box) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]
