"""As much of CSS as decides whether text can be seen. Linked style sheets are not fetched."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

_DECLARATION = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|color|background(?:-color|-image|-clip)?|font-size|font|position"
    r"|left|top|text-indent|(?:max-)?(?:height|width)|overflow|clip|transform|mso-hide)\s*:([^;]*)"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_UP_TO_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
_CONDITION = re.compile(r"\[[^\[\]]*\]|:[\w-]+(?:\([^()]*\))?")
_COMPOUND = re.compile(r"(?:\*|[.#]?[\w-]++)(?:[.#][\w-]++)*+")
_CLASS = re.compile(r"\.([\w-]+)")
_ALWAYS = re.compile(r"@media\s+(?:only\s+)?(?:all|screen)\s*$|@layer\b")
_MOST_RULES = 50  # for one name: more are tried on no element, to keep the time linear

Declarations = dict[str, str]


class Rule(NamedTuple):
    weight: tuple[int, ...]
    compounds: list[tuple[frozenset[str], bool]]
    """The names, such as `p` and `.note`, of the element and some ancestors; and whether each is a child."""
    declarations: Declarations
    is_certain: bool
    """False where it depends on the screen, a pseudo-class, a sibling or an attribute."""


class Stylesheet:
    def __init__(self, page: Any) -> None:
        self._rules: dict[str, list[Rule]] = defaultdict(list)
        sheets = (style for style in page.iter("style") if style.get("media", "all") in ("all", "screen", ""))
        css = "\n".join(style.text or "" for style in sheets if style.getparent().tag != "noscript")
        classes = set(" ".join(page.xpath("//@class")).lower().split()) if css else set()
        for order, (selectors, body, is_certain) in enumerate(_rule_sets(css.lower())):
            if (useful := _of_use(selectors, classes)) and (declarations := declarations_in(body)):
                for selector in useful:
                    self._add(selector, order, declarations, is_certain)

    def _add(self, selector: str, order: int, declarations: Declarations, is_certain: bool) -> None:
        plain = _CONDITION.sub("", selector)
        compounds = re.findall(r"(>?)\s*([^\s>]+)", re.split("[+~]", plain)[-1])[::-1]
        is_known = compounds and all(_COMPOUND.fullmatch(compound) for _, compound in compounds)
        if not is_known or re.search("::|:before|:after", selector):
            return
        names = [(frozenset(re.findall(r"[.#]?[\w-]+", each)), bool(sign)) for sign, each in compounds]
        is_certain = is_certain and plain == selector and not re.search("[+~]", plain)
        rule = Rule((plain.count("#"), plain.count("."), len(names), order), names, declarations, is_certain)
        self._rules[min(names[0][0], default="*")].append(rule)

    def matching(self, lineage: list[frozenset[str]]) -> list[Rule]:
        """The rules for the last of these elements, the weakest first."""
        listed = (self._rules[name][-_MOST_RULES:] for name in (*lineage[-1], "*") if name in self._rules)
        found = (rule for rules in listed for rule in rules if _matches(rule, lineage))
        return sorted(found, key=lambda rule: rule.weight)

    def __bool__(self) -> bool:
        return bool(self._rules)


def names_of(element: Any) -> frozenset[str]:
    classes = (f".{name}" for name in element.get("class", "").lower().split())
    return frozenset((element.tag, f"#{element.get('id', '').lower()}", *classes))


def declarations_in(body: str) -> Declarations:
    found = _DECLARATION.findall(_COMMENT.sub("", body.lower()))
    return {name: value.strip() for name, value in found}


def _of_use(selectors: str, classes: set[str]) -> list[str]:
    """Most of a site's rules are for classes that this page lacks."""
    return [each for each in selectors.split(",") if "(" in each or classes.issuperset(_CLASS.findall(each))]


def _matches(rule: Rule, lineage: list[frozenset[str]]) -> bool:
    places: Iterable[int] = [len(lineage) - 1]
    for names, is_child in rule.compounds:
        if not (found := [place for place in places if names <= lineage[place]]):
            return False
        places = [place - 1 for place in found if place] if is_child else range(max(found))
    return True


def _rule_sets(css: str) -> Iterator[tuple[str, str, bool]]:
    """Each one's selectors and declarations, and whether it holds on every screen."""
    opened: list[tuple[str, bool]] = []
    for text, brace in _UP_TO_BRACE.findall(_COMMENT.sub("", css)):
        if brace == "{":
            holds = not opened or (opened[-1][1] and bool(_ALWAYS.match(opened[-1][0])))
            opened.append((text.rpartition(";")[2].strip(), holds))
        elif opened:
            selectors, holds = opened.pop()
            yield selectors, text, holds
