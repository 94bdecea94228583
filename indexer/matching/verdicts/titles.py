"""What two titles add to the evidence of their texts."""

from difflib import SequenceMatcher

import numpy as np

from indexer.analysis.hashing import shingles
from indexer.analysis.results import Analysis, Part
from indexer.matching.verdicts.edits import Edit
from indexer.matching.verdicts.facts import Facts
from indexer.matching.verdicts.features import Titles
from indexer.matching.verdicts.gaps import Gap
from indexer.matching.verdicts.thresholds import NOTICE, RETOLD

_WORDING = 3  # syllables: a shorter title is a label, such as `Bài 2`


def titles_of(a: Analysis, b: Analysis) -> Titles:
    if not (a.title and b.title) or a.title.syllables.hash == b.title.syllables.hash:
        return Titles()
    ours, theirs = (title.syllables.folded[:NOTICE].tolist() for title in (a.title, b.title))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    gaps = [Gap(range(i, j), range(k, m)) for tag, i, j, k, m in blocks if tag != "equal"]
    facts = Facts(a.document.title, a.title), Facts(b.document.title, b.title)
    same = len(ours) - sum(len(gap.ours) for gap in gaps)
    reworded = max(
        sum(facts[0].others_in(gap.ours) for gap in gaps), sum(facts[1].others_in(gap.theirs) for gap in gaps)
    )
    kinds: set[str] = set()
    if same >= max(_WORDING, 2 * reworded):
        for gap in gaps:
            found = {change.kind for change in Edit(*facts, gap, to_the_letter=False).changes()}
            # Titles are reworded freely, so a name counts only where nothing else is in its place.
            kinds |= (
                found - {"name"} if facts[0].others_in(gap.ours) and facts[1].others_in(gap.theirs) else found
            )
    unrelated = _is_news_to(a.title, b.title, b.body) and _is_news_to(b.title, a.title, a.body)
    return Titles("name" in kinds or "reversal" in kinds, "number" in kinds, unrelated)


def _is_news_to(title: Part, *others: Part) -> bool:
    known = shingles(np.concatenate([other.syllables.folded for other in others]), 2)
    pairs = shingles(title.syllables.folded, 2)
    return len(pairs) >= _WORDING and bool(np.isin(pairs, known).mean() < RETOLD)
