"""What trafilatura missed. It picks one container, and an article may be spread over several."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import dropwhile, groupby, pairwise
from typing import Any, NamedTuple

from indexer.readers.formats.html.markup import Placed, letters_of
from indexer.readers.formats.layout.omissions import PROSE
from indexer.readers.formats.layout.outline import Block

_VERSE_LINE = 20  # characters, on average
_STORY_LINK = 15  # characters of link: the text after it is a teaser
_CHROME = re.compile(
    r"relat|lien-?quan|menu|nav|share|social|promo|banner|advert|\bads?\b|sponsor|author|\bbio|caption|photo|"
    r"popup|modal|cookie|consent|subscri|newsletter|recommend|teaser|copyright|disclaim|breadcrumb|\btags?\b|"
    r"login|signup|figure|quang-?cao|most|popular|latest"
)
_BOX = re.compile(r"aside|sidebar|widget|footer|other|more|note|\bform")
"""Beside an article such a box is the site's; inside one it may be the writer's."""


class Completed(NamedTuple):
    blocks: list[Block]
    skipped: list[str]
    """Prose inside the article that was not taken."""
    outside: list[str]
    """Prose elsewhere that may be the article."""


def completed(main: list[Block], everything: list[Placed], headline: str) -> Completed:
    """`main`, with the other prose of the smallest element that holds both it and the headline."""
    is_read, runs_on = _are_read(main, everything), _are_prose(everything)
    flowing = [place for place, each in enumerate(everything) if not each.is_apart]
    anchors = [place for place in flowing if is_read[place] and runs_on[place]]
    headings = (place for place in flowing if everything[place].block.level)
    titles = [place for place in headings if everything[place].block.text == headline]
    unread = [
        place
        for place in range(len(everything))
        if runs_on[place] and not is_read[place] and not _is_teaser(everything, place)
    ]
    if not anchors:
        return Completed(main, [], [everything[place].block.text for place in unread])
    first = min(anchors[0], titles[0]) if titles else anchors[0]
    round_article = {ancestor for place in anchors for ancestor in _lineage(everything[place].element)}
    last_lineage = set(_lineage(everything[anchors[-1]].element))
    scope = next(each for each in _lineage(everything[first].element) if each in last_lineage)
    if not titles:  # with no headline to go by, the article is what the page calls one
        scope = next((each for each in _lineage(scope) if each.tag in ("article", "main")), scope)
    footers = {each.element for each in everything if "©" in each.block.text} - round_article

    @cache
    def standing(element: Any) -> str:
        parent = element.getparent()
        outer = "inside" if element is scope else "outside" if parent is None else standing(parent)
        names = f"{element.tag} {element.get('class', '')} {element.get('id', '')}".lower().replace("_", "-")
        if element in round_article:
            return outer
        if outer == "chrome" or element in footers or _CHROME.search(names):
            return "chrome"
        return "box" if _BOX.search(names) else outer

    # Where nothing marks what was read as the article, a box's name does not show that the box is not.
    is_marked = scope.tag in ("article", "main") or (bool(titles) and scope.tag != "body")
    body = _container(everything[anchors[-1]].element)
    enclosure = scope if scope.tag == "article" else body if is_marked else None
    missed, skipped, outside = [], [], []
    for place in unread:
        text, element = everything[place].block.text, everything[place].element
        stands = standing(element)
        is_enclosed = enclosure in element.iterancestors()
        if stands == "inside" and (place > first or not titles):
            missed.append(place)
        elif stands == "box" and (first < place < anchors[-1] or is_enclosed):
            skipped.append(text)
        elif stands in ("inside", "outside") or not is_marked:
            outside.append(text)
    missed += (
        place - 1
        for place in anchors[1:]
        if _is_heading_of(*everything[place - 1 : place + 1]) and not is_read[place - 1]
    )
    prose = sorted({*anchors, *missed})
    ending = [
        place
        for place in (_ending(everything, prose[-1]) if is_marked else ())
        if standing(everything[place].element) == "inside" and not everything[place].is_apart
    ]
    if not missed:
        if not all(is_read[place] for place in ending):
            main = _ended_by(main, [everything[place].block for place in ending])
        return Completed(main, skipped, outside)
    read = (place for place in range(min(first, prose[0]), len(everything)) if is_read[place])
    kept = {*prose, *ending, *read}
    kept |= {place for place in _short_lines(everything, prose, set(missed)) if not runs_on[place]}
    inside = (everything[place] for place in sorted(kept) if standing(everything[place].element) == "inside")
    return Completed([each.block for each in inside], skipped, outside)


def _short_lines(everything: list[Placed], prose: list[int], missed: set[int]) -> Iterator[int]:
    """The headings, items and last lines next to prose that was missed."""
    for before, after in pairwise(prose):
        if before in missed or after in missed:
            yield from (place for place in range(before + 1, after) if not everything[place].linked)
    container = everything[prose[-1]].element.getparent()
    for place, each in enumerate(everything[prose[-1] + 1 :], prose[-1] + 1):
        if each.element.tag == "p" and each.element.getparent() is container and not each.linked:
            yield place


def _is_heading_of(heading: Placed, paragraph: Placed) -> bool:
    is_beside = heading.element.getparent() is paragraph.element.getparent()
    return is_beside and heading.block.level > 1 and not heading.linked


def _ending(everything: list[Placed], last: int) -> list[int]:
    """The lines after the last paragraph and in its container, up to any links and their heading."""
    container = _container(everything[last].element)
    places: list[int] = []
    for place, each in enumerate(everything[last + 1 :], last + 1):
        if container not in _lineage(each.element):
            break
        if each.linked:
            return places[:-1]
        places.append(place)
    return places


def _ended_by(main: list[Block], ending: list[Block]) -> list[Block]:
    """The blocks with the whole of an ending that they may have in part."""
    lines = {letters_of(block.text) for block in ending}
    before = list(dropwhile(lambda block: letters_of(block.text) in lines, reversed(main)))
    return [*reversed(before), *ending]


def _lineage(element: Any) -> list[Any]:
    return [element, *element.iterancestors()]


def _are_read(main: list[Block], everything: list[Placed]) -> list[bool]:
    """Trafilatura may cut or join lines, so a long one is known by its runs of four words."""
    lines = {letters_of(block.text) for block in main}
    runs = _runs_of_words(" ".join(block.text for block in main))

    def is_read(text: str) -> bool:
        if letters_of(text) in lines:
            return True
        own = _runs_of_words(text)
        return 2 * len(own & runs) > len(own)

    return [is_read(each.block.text) for each in everything]


def _runs_of_words(text: str) -> set[int]:
    words = text.split()
    return set(map(hash, zip(words, words[1:], words[2:], words[3:], strict=False)))


def _are_prose(everything: list[Placed]) -> list[bool]:
    """Short lines count too where many follow each other with no link, as in verse or dialogue."""
    found: list[bool] = []
    for _, alike in groupby(everything, lambda each: (_container(each.element), bool(each.linked))):
        lines = list(alike)
        length = sum(len(each.block.text) for each in lines)
        is_verse = not lines[0].linked and length >= max(2 * PROSE, _VERSE_LINE * len(lines))
        found += (is_verse or is_prose(each) for each in lines)
    return found


def _container(element: Any) -> Any:
    return element.getparent() if element.tag in ("p", "li") else element


def is_prose(each: Placed) -> bool:
    length = len(each.block.text)
    return length >= PROSE and each.linked < length / 4 and bool(re.search(r"[.!?…。]", each.block.text))


def _is_teaser(everything: list[Placed], place: int) -> bool:
    """A summary under the link to another story, with no more prose after it."""
    if everything[place].linked >= _STORY_LINK and everything[place].element.tag != "p":
        return True
    before, after = everything[max(place - 2, 0) : place + 1], everything[place + 1 : place + 2]
    is_linked = any(each.linked >= _STORY_LINK and 2 * each.linked > len(each.block.text) for each in before)
    is_listed = any(True for _ in everything[place].element.iterancestors("li"))
    return is_linked and (is_listed or not any(map(is_prose, after)))
