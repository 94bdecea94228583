"""Taking out of a page the text that a browser would not show."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import lxml.etree

from indexer.readers.formats.html.stylesheet import Declarations, Stylesheet, declarations_in, names_of
from indexer.readers.formats.html.tags import BLOCKS, CELLS, NOT_TEXT
from indexer.readers.formats.layout.looks import (
    BLACK,
    Colour,
    Look,
    Visibility,
    colour_of,
    number_in,
    points_in,
)
from indexer.readers.formats.layout.omissions import as_seen

_OFF_SCREEN = -700  # points
_RGB = re.compile(r"rgba?\(([\d.]+)[\s,]+([\d.]+)[\s,]+([\d.]+)(?:[\s,/]+([\d.]+))?\s*\)")
_OLD_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background", "background": "background"}
_STYLING = {"style", "hidden", *_OLD_ATTRIBUTES}
_PARTS_LINES = BLOCKS | CELLS


class Unseen(NamedTuple):
    text: str
    visibility: Visibility
    element: Any


class _Slot(NamedTuple):
    """The text at the start of an element, or after it."""

    element: Any
    side: str
    visibility: Visibility


class _State(NamedTuple):
    look: Look
    is_gone: bool = False
    """Nothing inside can show again, whatever its own style."""


def hide_unseen(page: Any) -> list[Unseen]:
    """Changes the tree, and returns what it took out."""
    slots = list(_slots(page))
    pieces = [((getattr(element, side) or "") if side else "\n", seen) for element, side, seen in slots]
    if all(seen is Visibility.SEEN for _, seen in pieces):
        return []
    unseen = []
    for (element, side, visibility), (text, _), left in zip(slots, pieces, as_seen(pieces), strict=True):
        if visibility is not Visibility.SEEN:
            setattr(element, side, left or None)
            unseen.append(Unseen(text, visibility, element if side == "text" else element.getparent()))
    return unseen


def _slots(page: Any) -> Iterator[_Slot]:
    """In reading order, with one of no side wherever a line ends."""
    sheet = Stylesheet(page)
    is_linked = bool(page.xpath("//link[contains(@rel, 'stylesheet')]"))
    states, lineage = [_State(Look(size=12))], list[frozenset[str]]()
    walk = lxml.etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        if element.tag in _PARTS_LINES:
            yield _Slot(element, "", Visibility.SEEN)
        if event == "end":
            states.pop()
            lineage.pop()
            side = "tail"
        else:
            lineage.append(names_of(element) if sheet else frozenset())
            states.append(_state_of(element, states[-1], sheet, lineage, is_linked))
            side = "text"
            if element.tag in NOT_TEXT:
                walk.skip_subtree()
                continue
        if text := getattr(element, side):
            look, is_gone = states[-1]
            visibility = look.visibility if text.strip() else Visibility.SEEN
            yield _Slot(element, side, Visibility.HIDDEN if is_gone else visibility)


def _state_of(
    element: Any, outer: _State, sheet: Stylesheet, lineage: list[frozenset[str]], is_linked: bool
) -> _State:
    rules = sheet.matching(lineage) if sheet and not outer.is_gone else []
    if element.tag == "math":  # sites hide it behind a picture of the same formula
        return _State(Look())
    if outer.is_gone:
        return outer
    if (
        is_linked
        and outer.look.fill
        and (element.get("class") or element.get("id"))
        and element.tag not in ("p", "span")
    ):
        outer = _State(outer.look._replace(fill=None))  # the sheet that is not here may colour it
    if not rules and _STYLING.isdisjoint(element.keys()):
        return outer
    given = {name: element.get(old).lower() for old, name in _OLD_ATTRIBUTES.items() if element.get(old)}
    if element.get("hidden") not in (None, "until-found"):
        given["display"] = "none"
    inline = declarations_in(element.get("style", ""))
    state = _styled(
        outer, _cascaded([given, *(rule.declarations for rule in rules if rule.is_certain), inline])
    )
    if doubtful := [rule.declarations for rule in rules if not rule.is_certain]:
        # What shows on some screen, or at some moment, is text.
        other = _styled(outer, _cascaded([given, *(rule.declarations for rule in rules), inline]))
        if state.is_gone or state.look.visibility is not Visibility.SEEN:
            state = other
        if any(name.startswith("background") for declarations in doubtful for name in declarations):
            state = state._replace(look=state.look._replace(fill=None))
    if element.tag in ("html", "body"):  # hidden only until it has loaded
        return _State(state.look._replace(hidden=False, transparent=False, size=12))
    return state


def _cascaded(layers: list[Declarations]) -> tuple[tuple[str, str], ...]:
    usual = {name: value for layer in layers for name, value in layer.items()}
    important = {name: value for layer in layers for name, value in layer.items() if "!" in value}
    return tuple((name, value.partition("!")[0].strip()) for name, value in (usual | important).items())


@lru_cache(maxsize=1 << 10)
def _styled(outer: _State, declarations: tuple[tuple[str, str], ...]) -> _State:
    style = dict(declarations)
    changes: dict[str, Any] = {}
    for name, value in style.items():
        match name:
            case "visibility" if value != "inherit":
                changes["transparent"] = value in ("hidden", "collapse")
            case "color" if value != "inherit":
                changes["colour"] = _colour(value)
                if _is_clear(value) and style.get("background-clip") != "text":
                    changes["transparent"] = True
            case "background" | "background-color" | "background-image" if not _is_clear(value):
                changes["fill"] = _colour(value) if changes.get("fill", BLACK) else None
            case "font-size":
                changes["size"] = points_in(value, 12 if value.isalpha() or "(" in value else outer.look.size)
            case "font":
                sizes = re.findall(r"(?<![\w/.])(?:[\d.]+(?:p[xt]|r?em|%)|0)(?![\w.])", value)
                changes["size"] = points_in("".join(sizes[:1]), outer.look.size)
    return _State(outer.look._replace(**changes), _is_gone(style))


def _is_gone(style: Declarations) -> bool:
    def length(name: str) -> float:
        return points_in(style.get(name, ""))

    is_placed = style.get("position") in ("absolute", "fixed", "relative")
    is_cut = (
        style.get("overflow") == "hidden"
        and min(map(length, ("width", "max-width", "height", "max-height"))) < 1
    )
    return (
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or number_in(style.get("opacity"), 1) < 0.1
        or style.get("transform") == "scale(0)"
        or bool(re.fullmatch(r"rect\((?:[01](?:px)?[\s,]*){4}\)", style.get("clip", "")))
        or min(map(length, ("text-indent", "left", "top") if is_placed else ("text-indent",))) < _OFF_SCREEN
        or is_cut
    )


def _colour(value: str) -> Colour | None:
    if rgb := _RGB.fullmatch(value):
        return tuple(round(number_in(channel)) for channel in rgb.groups()[:3])
    return colour_of("white" if re.fullmatch(r"hsla?\([^%]*%[\s,]+100%[^%]*\)", value) else value)


def _is_clear(value: str) -> bool:
    rgb = _RGB.fullmatch(value)
    is_faint = bool((rgb and number_in(rgb[4], 1) < 0.1) or re.fullmatch(r"#(?:\w{3}0|\w{6}00)", value))
    return is_faint or value in ("transparent", "none")
