"""The parts of a text that the user does not count as copying."""

import re
from collections.abc import Sequence

import numpy as np

from indexer.analysis.arrays import Mask, true_runs
from indexer.analysis.results import Analysis, Syllables
from indexer.analysis.tokenising.normalise import fold
from indexer.document import Document
from indexer.matching.alignment.aligner import align
from indexer.matching.alignment.seeds import Strand
from indexer.matching.options import Evidence
from indexer.results import Discount, Span, Why

# Bounded and within a paragraph, so that one stray mark cannot hide the rest of a text.
_QUOTED = r"(?:(?!\n\s*\n)[^{}]){{1,2000}}+"
_QUOTATION = re.compile(
    "|".join(
        f"{opening}{_QUOTED.format(marks)}{closing}"
        for opening, marks, closing in (
            ("“", '“”"', '[”"]'),
            ("«", "«»", "»"),
            ("„", "„“”", "[“”]"),
            (r'(?<!\w)"', '"”', '["”]'),
        )
    )
)
_SHORT_LINE = re.compile(r"^[^\n]{5,200}$", re.MULTILINE)
_REFERENCES = re.compile(
    r"(?:[\divx]+\W+)?(?:(?:danh muc )?(?:cac )?tai lieu tham khao|references|bibliography|works cited"
    r"|(?:список )?(?:использованной )?литератур[аы])"
)
_NEXT_PART = re.compile(
    r"(?:phu luc|appendix|приложение|(?:chuong|phan|chapter|глава) [\divx]+|(?:loi )?(?:noi|mo) dau"
    r"|introduction$|введение$)\b.*"
    r"|[\divx]+(?:\.\d+)*\.? [^\d,.:;]{5,60}"  # a numbered heading; an entry has a year or a comma
)


def left_out(analysis: Analysis, ignored: Mask, evidence: Evidence) -> tuple[Mask, list[Discount]]:
    """The syllables that do not count, and the parts that they make. Each is in one part only."""
    syllables, document = analysis.body.syllables, analysis.document
    masks: dict[Why, Mask] = {"ignored": ignored}
    if evidence.skip_references:
        masks["references"] = syllables.within(_reference_list(document))
    if evidence.skip_quotes:
        marked = [found.span() for found in _QUOTATION.finditer(document.text)]
        masks["quotation"] = syllables.within([*marked, *document.quotations])
    excluded, discounts = np.zeros(len(syllables), bool), []
    for why, mask in masks.items():
        discounts += [Discount(span, why) for span in spans_of(syllables, mask & ~excluded)]
        excluded |= mask
    return excluded, sorted(discounts, key=lambda one: one.span)


def spans_of(syllables: Syllables, mask: Mask) -> list[Span]:
    """Where each run of chosen syllables lies in the text."""
    if not np.count_nonzero(mask):
        return []
    firsts, ends = true_runs(mask)
    return list(zip(syllables.starts[firsts].tolist(), syllables.ends[ends - 1].tolist(), strict=True))


def ignored_syllables(strand: Strand, ignore: Sequence[Strand]) -> Mask:
    mask = np.zeros(len(strand), bool)
    for ignored in ignore:
        mask |= align(strand, ignored).covered(len(strand), len(ignored))[0]
    return mask


def _reference_list(document: Document) -> list[Span]:
    """From its heading to the next part, or the end. The last heading: a table of contents has one too."""
    text = document.text
    lines = [
        (found.start(), " ".join(map(fold, found[0].lower().strip(" \t\r#*_:.").split())))
        for found in _SHORT_LINE.finditer(text)
    ]
    starts = [start for start, line in lines if _REFERENCES.fullmatch(line)]
    if not starts:
        return []
    parts = [start for start, line in lines if _NEXT_PART.fullmatch(line)]
    # A list may have lower headings of its own, such as one for each language.
    own_level = next((level for start, _, level in document.headings if start == starts[-1]), 6)
    parts += [start for start, _, level in document.headings if level <= own_level]
    return [(starts[-1], min((start for start in parts if start > starts[-1]), default=len(text)))]
