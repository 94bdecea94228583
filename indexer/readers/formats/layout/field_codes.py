"""The fields that store no result, because Word draws them from their instruction."""

import re

from indexer.readers.formats.layout.symbols import symbol

_SYMBOL = re.compile(r"\s*SYMBOL\s+(0x[0-9a-f]{1,4}|[0-9]{1,5})", re.IGNORECASE)
_FONT = re.compile(r'\\f\s*"([^"]*)"', re.IGNORECASE)
_EQUATION = re.compile(r"\s*EQ(?![a-z])", re.IGNORECASE)
_FRACTION = re.compile(r"\\f\s*\(([^(),;]*)[,;]([^()]*)\)", re.IGNORECASE)
_ROOT = re.compile(r"\\r\s*\([,;]?", re.IGNORECASE)
_SWITCH = re.compile(r'\\\*\s*(?:"[^"]*"|\w+)|\\(?:up|do)\s*[0-9]*|\\[a-z]*', re.IGNORECASE)


def drawn_by(instruction: str) -> str:
    r"""`SYMBOL 180 \f "Symbol"` is `×`, and `EQ \f(1,2)` is `1/2`. Other fields give nothing."""
    if code := _SYMBOL.match(instruction):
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
