"""Which items of a test set a record leaks."""

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.results import Syllables
from indexer.matching.held import HOLDERS
from indexer.results import SAFE_TO_DROP, Answer, Match

_OWN = 5  # syllables: a passage may run past an instruction by fewer, by chance


def leaks_in(answer: Answer, verdicts: frozenset[str]) -> list[Match]:
    """The matches that the record goes for: copies, then the items that it holds unchanged, then the rest."""
    matches = answer.matches
    if len(matches) < 2 and all(one.verdict in verdicts for one in matches):
        return list(matches)
    record, *items = syllables_of([answer.document.text, *(one.document.text for one in matches)])
    text = record.folded.tobytes()
    unchanged = {one.id for one, item in zip(matches, items, strict=True) if item.folded.tobytes() in text}
    # A question with its answer added is a `template` for the new figures, but holds the item unchanged.
    leaks = [
        one for one in matches if one.verdict in verdicts or ("partial" in verdicts and one.id in unchanged)
    ]
    leaks.sort(key=lambda one: (one.verdict not in SAFE_TO_DROP, one.id not in unchanged))
    bystanders = _sharing_only_an_instruction(record, leaks) - unchanged
    return [one for one in leaks if one.id not in bystanders] or leaks


def _sharing_only_an_instruction(record: Syllables, leaks: list[Match]) -> set[str]:
    """Text that many items hold tells none of them apart. Fewer may be questions on one passage."""
    if len(leaks) < HOLDERS:
        return set()
    spans = {one.id: [passage.query for passage in one.passages] for one in leaks}
    is_rare = sum(map(record.within, spans.values()), np.zeros(len(record), int)) < HOLDERS
    return {
        one.id
        for one in leaks
        if one.verdict not in SAFE_TO_DROP and np.count_nonzero(record.within(spans[one.id]) & is_rare) < _OWN
    }
