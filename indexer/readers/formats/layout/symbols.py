"""Signs that Word draws and does not store: in the Symbol font `´` is `×`, and some fields have no result."""

import re

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_PRIVATE = 0xF000  # Word and PDF writers move a symbol font's codes here

_SYMBOL_FIELD = re.compile(r"\s*SYMBOL\s+(0x[0-9a-f]{1,4}|[0-9]{1,5})", re.IGNORECASE)
_FONT = re.compile(r'\\f\s*"([^"]*)"', re.IGNORECASE)
_EQUATION = re.compile(r"\s*EQ(?![a-z])", re.IGNORECASE)
_FRACTION = re.compile(r"\\f\s*\(([^(),;]*)[,;]([^()]*)\)", re.IGNORECASE)
_ROOT = re.compile(r"\\r\s*\([,;]?", re.IGNORECASE)
_SWITCH = re.compile(r'\\\*\s*(?:"[^"]*"|\w+)|\\(?:up|do)\s*[0-9]*|\\[a-z]*', re.IGNORECASE)


def _table(signs_from: dict[int, str]) -> dict[int, str]:
    signs = {code: sign for first, row in signs_from.items() for code, sign in enumerate(row, first)}
    return signs | {_PRIVATE + code: sign for code, sign in signs.items()}


_SYMBOL = _table(
    {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
        0xF1: "〉∫",
    }
)
_WINGDINGS = _table({0x6C: "●❍■□", 0x9F: "•", 0xA7: "▪☐", 0xD8: "➢", 0xDF: "←→↑↓", 0xFB: "✗✓☒☑"})
_FONTS = {"symbol": _SYMBOL, "symbolmt": _SYMBOL, "wingdings": _WINGDINGS}


def as_drawn(text: str, font: str) -> str:
    """The text in Unicode, if its font is one of these."""
    signs = _FONTS.get(font.lower())
    return text.translate(signs) if signs else text


def symbol(code: int, font: str) -> str:
    """One inserted symbol. That of an unknown font stays a private character, which still parts words."""
    return as_drawn(chr(code), font) if 0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE else " "


def drawn_by(instruction: str) -> str:
    r"""`SYMBOL 180 \f "Symbol"` is `×`, and `EQ \f(1,2)` is `1/2`. Other fields give nothing."""
    if code := _SYMBOL_FIELD.match(instruction):
        font = _FONT.search(instruction)
        return symbol(int(code[1], 16 if "x" in code[1].lower() else 10), font[1] if font else "")
    if not (name := _EQUATION.match(instruction)):
        return ""
    equation = _FRACTION.sub(
        lambda parts: "/".join(grouped(part.strip()) for part in parts.groups()), instruction[name.end() :]
    )
    return f" {_SWITCH.sub('', _ROOT.sub('√(', equation))} "


def grouped(term: str) -> str:
    return term if term.isalnum() else f"({term})"
