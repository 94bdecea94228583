"""The fonts that draw signs in place of letters: in Symbol, `´` is `×`."""

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_PRIVATE = 0xF000  # Word and PDF writers move a symbol font's codes here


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
