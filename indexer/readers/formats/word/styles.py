"""Word's formatting: the defaults, then the paragraph's style, the run's style and the run's own."""

from functools import cache
from typing import Any, NamedTuple

from indexer.readers.formats.layout.looks import (
    BLACK,
    NARROW,
    WHITE,
    Colour,
    Look,
    are_alike,
    colour_of,
    number_in,
    points_in,
)
from indexer.readers.formats.layout.package import attributes_of, child, tag_of, value_of
from indexer.readers.formats.layout.paragraphs import is_quote_style, level_of_outline, level_of_style

_OFF = ("0", "false", "off")
_THEME_NAMES = {"background": "lt", "light": "lt", "text": "dk", "dark": "dk"}
_LONGEST_CHAIN = 20  # styles may be based on each other in a ring


class ParagraphStyle(NamedTuple):
    look: Look
    level: int


class Styles:
    def __init__(self, sheet: Any, theme: Any, background: Any) -> None:
        self._styles = {attributes_of(style).get("styleId", ""): style for style in sheet.iter("{*}style")}
        self._default = ""
        for id, style in self._styles.items():
            kind = attributes_of(style)
            if kind.get("type", "paragraph") == "paragraph" and kind.get("default", "0") not in _OFF:
                self._default = id
        self._theme = {"lt1": WHITE, "dk1": BLACK} | {
            tag_of(slot): colour
            for scheme in theme.iter("{*}clrScheme")
            for slot in scheme
            for value in slot
            if (colour := colour_of(value.get("lastClr") or value.get("val", "")))
        }
        self._styled, self.has_shading = cache(self._apply), cache(self._has_shading)
        self.page = self._formatted(Look(), child(sheet, "docDefaults", "rPrDefault", "rPr"))
        """The look of text that has no style."""
        # Word does not always show or print a page's colour, so only white is known to be behind the text.
        if background is not None and not are_alike(self._colour(background, "color") or WHITE, WHITE):
            self.page = self.page._replace(fill=None)

    def of_paragraph(self, properties: Any, around: Look) -> ParagraphStyle:
        look, level = self._styled(value_of(properties, "pStyle") or self._default, around)
        if outline := value_of(properties, "outlineLvl"):
            level = level_of_outline(number_in(outline))
        return ParagraphStyle(self.shaded(look, child(properties, "shd")), level)

    def of_run(self, properties: Any, look: Look) -> Look:
        if style := value_of(properties, "rStyle"):
            styled = self._styled(style, look._replace(hidden=False)).look
            look = styled._replace(hidden=styled.hidden != look.hidden)  # two styles that hide cancel out
        return self._formatted(look, properties)

    def _has_shading(self, table_style: str) -> bool:
        """Whether the style colours any of a table's cells."""
        shadings = (shading for style in self._chain(table_style) for shading in style.iter("{*}shd"))
        return not all(are_alike(self.shaded(Look(), shading).fill, WHITE) for shading in shadings)

    def shaded(self, look: Look, shading: Any) -> Look:
        if shading is None:
            return look
        match attributes_of(shading).get("val", "clear"):
            case "nil":
                return look
            case "clear":
                return look._replace(fill=self._colour(shading, "fill") or look.fill)
            case "solid":
                return look._replace(fill=self._colour(shading, "color") or BLACK)
        return look._replace(fill=None)

    def _chain(self, id: str) -> list[Any]:
        """The style and those that it is based on, the most general first."""
        chain: list[Any] = []
        while (style := self._styles.get(id)) is not None and id and len(chain) < _LONGEST_CHAIN:
            chain.insert(0, style)
            id = value_of(style, "basedOn")
        return chain

    def _apply(self, id: str, look: Look) -> ParagraphStyle:
        level, quoted = level_of_style(id) or 0, is_quote_style(id)
        for style in self._chain(id):
            look = self._formatted(self.shaded(look, child(style, "pPr", "shd")), child(style, "rPr"))
            name, outline = value_of(style, "name"), value_of(style, "pPr", "outlineLvl")
            if (named := level_of_style(name)) or outline:
                level = named or level_of_outline(number_in(outline))
            quoted |= is_quote_style(name)
        return ParagraphStyle(look._replace(quoted=look.quoted or quoted), level)

    def _formatted(self, look: Look, properties: Any) -> Look:
        if properties is None:
            return look
        found = {tag_of(element): element for element in properties}
        changes: dict[str, Any] = {}
        for tag, element in found.items():
            match tag:
                case "vanish":
                    changes["hidden"] = value_of(element) not in _OFF
                case "color":
                    changes["colour"] = self._colour(element, "val")
                case "sz":
                    size = value_of(element)
                    changes["size"] = points_in(size) if size.endswith("pt") else number_in(size, 22) / 2
                case "w":
                    changes["squeezed"] = 0 < number_in(value_of(element)) <= NARROW
                case "vertAlign":
                    changes["raised"] = value_of(element) == "superscript"
                case "rFonts" if font := attributes_of(element).get("ascii"):
                    changes["font"] = font
                case "textFill":
                    changes |= self._text_fill(element, found.get("textOutline"))
        look = self.shaded(look._replace(**changes), found.get("shd"))
        if (highlight := value_of(found.get("highlight"))) not in ("", "none"):
            look = look._replace(fill=colour_of(highlight))
        if -number_in(value_of(found.get("spacing"))) / 20 >= look.size / 2:  # letters on top of each other
            look = look._replace(squeezed=True)
        return look

    def _text_fill(self, fill: Any, outline: Any) -> dict[str, Any]:
        """A text effect overrides the colour. Its `alpha` is transparency, of which 100,000 is full."""
        if outline is not None and child(outline, "noFill") is None:
            return {"colour": None, "transparent": False}
        clear = any(number_in(value_of(alpha)) >= 90_000 for alpha in fill.iter("{*}alpha"))
        plain = colour_of(value_of(fill, "solidFill", "srgbClr"))
        transparent = child(fill, "noFill") is not None or (clear and child(fill, "solidFill") is not None)
        return {"transparent": transparent} | ({"colour": plain} if plain else {})

    def _colour(self, element: Any, attribute: str) -> Colour | None:
        """A theme's colour overrides the plain one beside it."""
        given = attributes_of(element)
        prefix = "themeFill" if attribute == "fill" else "theme"
        name = given.get(prefix if attribute == "fill" else "themeColor", "")
        themed = self._theme.get(_THEME_NAMES.get(name[:-1], name[:-1]) + name[-1:])
        if not themed:
            return colour_of(given.get(attribute, ""))
        shade, tint = (_share(given.get(prefix + change, "")) for change in ("Shade", "Tint"))
        return tuple(round((channel * tint + 255 * (1 - tint)) * shade) for channel in themed)


def _share(byte: str) -> float:
    grey = colour_of(3 * byte) if len(byte) == 2 else None
    return grey[0] / 255 if grey else 1
