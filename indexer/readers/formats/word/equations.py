"""Word's equations on one line: a fraction is `(a+b)/2`, and a power `x^2`."""

from collections.abc import Callable
from typing import Any

from indexer.readers.formats.layout.field_codes import grouped
from indexer.readers.formats.layout.package import child, tag_of, value_of

_BEFORE = {"den": "/", "sup": "^", "sub": "_", "lim": "_"}
_GROUPED = {*_BEFORE, "num", "deg"}


def linear(element: Any, text_of_run: Callable[[Any], str]) -> str:
    tag = tag_of(element)
    if tag == "r":
        return text_of_run(element)
    if tag.endswith("Pr") or tag in ("del", "moveFrom"):
        return ""
    parts = [part for part in (linear(inner, text_of_run) for inner in element) if part]
    match tag:
        case "d":
            opening, between, closing = (
                _sign(element, name, usual)
                for name, usual in (("begChr", "("), ("sepChr", "|"), ("endChr", ")"))
            )
            return opening + between.join(parts) + closing
        case "rad":
            return "".join(parts[:-1]) + "√" + grouped("".join(parts[-1:]))
        case "nary":
            return _sign(element, "chr", "∫") + " ".join(parts)
        case "acc":
            return "".join(parts) + _sign(element, "chr", "\u0302")
        case "f" | "sSup" | "sSub" | "sSubSup":  # set apart, or the 2 and the 1/2 of 2½ would make 21/2
            return f" {''.join(parts)} "
        case "m" | "mr" | "eqArr" | "func" | "oMathPara":
            return " ".join(parts)
    text = "".join(parts).strip() if tag != "ins" else "".join(parts)
    return _BEFORE.get(tag, "") + grouped(text) if text and tag in _GROUPED else text


def _sign(element: Any, name: str, usual: str) -> str:
    given = child(element, f"{tag_of(element)}Pr", name)
    return usual if given is None else value_of(given)
