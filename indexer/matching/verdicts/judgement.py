"""Which kind of copy one text is of another. When in doubt, the verdict that drops nothing."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.results import Analysis
from indexer.matching.alignment.aligner import align
from indexer.matching.alignment.stretches import FIRM_SHARE, NOTHING, Alignment, bridged_count
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.changes import NOTICE, Changes, changes_between
from indexer.matching.verdicts.own_text import have_own_text
from indexer.results import Verdict

# Shares of a side that is covered, with short gaps bridged. Real reprints have 0.86 or more on both
# sides, and real partial copies 0.73 or less on one.
_NEARLY_ALL = 0.85
_MOST = 0.8
_HALF = 0.5
_REWRITTEN = 0.4

_SAME_WORDS = 0.7  # of the longer side, syllable for syllable: below it, a text was rewritten, not edited
_FIRM_IN_REWRITE = 0.15  # of the longer side; editing two syllables in five leaves about 0.3 firm
_DAILY_FRAME = 0.25  # of the longer side, firm: a market report refills its paragraphs, and adds a comment
_TEMPLATE_WORDING = 0.6  # of the longer side; reports of one event that follow one release share less
_SAME_ACCENTS = 0.6  # of aligned syllables: below it, they are other words that fold alike
_MANY_NUMBERS = 5  # more than a correction changes

# Lengths, in syllables.
_CLAUSE = 12  # less is no text of its own
_SENTENCE = 30  # in less, any edit may change the meaning


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    alignment: Alignment = field(default_factory=lambda: NOTHING)
    """The passages that back it."""
    changes: Changes | None = None
    """Where it took them to decide."""


class Pair:
    """Two texts, aligned once and judged as often as what is known of boilerplate changes."""

    def __init__(self, query: ComparedText, match: ComparedText, min_passage: int) -> None:
        self.query, self.match, self._min_passage = query, match, min_passage

    @cached_property
    def judgement(self) -> Judgement:
        if is_exact(self.query.analysis, self.match.analysis):
            return Judgement("exact", self._identity())
        return self._template() or self._judge(self.query.excluded)

    def discounting(self, boilerplate: Mask) -> Judgement:
        """The judgement once these syllables of the query are known to be boilerplate."""
        plain = self.judgement
        if plain.verdict not in ("near", "partial") or not boilerplate[plain.alignment.query].any():
            return plain
        masked = self.query.excluded | boilerplate
        if plain.verdict == "near" and np.count_nonzero(~masked) < _CLAUSE:
            return plain  # a text that many quote in full still has copies of its own
        return self._judge(masked)

    @cached_property
    def _alignment(self) -> Alignment:
        return self._with_same_accents(align(self.query.strand, self.match.strand))

    def _identity(self) -> Alignment:
        """Where one side has its title in its text, the two still end together."""
        shared = min(len(self.query), len(self.match))
        return Alignment(np.arange(len(self.query))[-shared:], np.arange(len(self.match))[-shared:])

    def _with_same_accents(self, alignment: Alignment) -> Alignment:
        ours, theirs = self.query.syllables, self.match.syllables
        if len(alignment) and ours.accented and theirs.accented:
            same = np.count_nonzero(ours.plain[alignment.query] == theirs.plain[alignment.match])
            return alignment if same >= _SAME_ACCENTS * len(alignment) else NOTHING
        return alignment

    def _counted(self, alignment: Alignment, query_mask: Mask) -> tuple[Alignment, Mask, Mask]:
        """The alignment without what is masked on either side, and the syllables that still count."""
        query_counted, match_counted = ~query_mask, ~self.match.excluded
        if query_counted.all() and match_counted.all():
            return alignment, query_counted, match_counted
        masked = query_mask[alignment.query] | self.match.excluded[alignment.match]
        query_counted[alignment.query[masked]] = match_counted[alignment.match[masked]] = False
        return alignment.without(query_mask, self.match.excluded), query_counted, match_counted

    def _shares(self, alignment: Alignment, query_counted: Mask, match_counted: Mask) -> tuple[float, float]:
        """How much is shared, of the longer side and of the shorter. What one side repeats counts once."""
        in_query, in_match = alignment.covered(len(self.query), len(self.match))
        sides = (in_query[query_counted], in_match[match_counted])
        shared, (shorter, longer) = (
            min(map(bridged_count, sides)),
            sorted(max(len(side), 1) for side in sides),
        )
        return shared / longer, shared / shorter

    def _judge(self, query_mask: Mask) -> Judgement:
        if not len(self._alignment):
            return Judgement("related")
        alignment, query_counted, match_counted = self._counted(self._alignment, query_mask)
        lesser, greater = self._shares(alignment, query_counted, match_counted)
        shorter, longer = sorted(int(np.count_nonzero(side)) for side in (query_counted, match_counted))
        same = min(len(alignment), len(set(alignment.match.tolist())))
        whole = lesser >= _MOST and greater >= _NEARLY_ALL and same >= _SAME_WORDS * longer
        retyped = whole and same == longer and self._differ_in_typing(alignment)
        if retyped or (whole and same >= _CLAUSE):
            changes = changes_between(self.query, self.match, alignment)
            if _other_facts(changes, longer):
                return Judgement("template", alignment, changes)
            # Reworded, and with other figures too: it may be the notice of another event.
            doubtful = changes.numbers > 1 and same < _NEARLY_ALL * longer
            doubtful = doubtful or (longer < _SENTENCE and not retyped) or self._would_lose(query_mask)
            return Judgement("partial" if doubtful else "near", alignment, changes)
        passages, firm = alignment.in_passages_of(self._min_passage), len(alignment.firm)
        inside = greater >= _NEARLY_ALL and firm >= max(min(_CLAUSE, self._min_passage), _HALF * shorter)
        rewritten = lesser >= _REWRITTEN and firm >= max(
            FIRM_SHARE * self._min_passage, _FIRM_IN_REWRITE * longer
        )
        if len(passages) and firm >= _DAILY_FRAME * longer:
            changes = changes_between(self.query, self.match, alignment)
            if changes.numbers >= max(_MANY_NUMBERS, _HALF * changes.all_numbers):
                return Judgement("template", alignment, changes)
        # Where much is shared, the short stretches between the passages were copied too.
        if inside or rewritten or (len(passages) and greater >= _HALF):
            return Judgement("partial", alignment)
        return Judgement("partial", passages) if len(passages) else Judgement("related")

    def _would_lose(self, query_mask: Mask) -> bool:
        """Whether they have too much text of their own, or one differs much in what the user skips."""
        sides = (self.query, self.match)
        unshared = [~covered for covered in self._alignment.covered(*map(len, sides))]
        if any(
            np.count_nonzero(own & side.skipped) > (1 - _NEARLY_ALL) * len(side)
            for own, side in zip(unshared, sides, strict=True)
        ):
            return True
        ours, theirs = unshared[0] & ~query_mask, unshared[1] & ~self.match.excluded
        return have_own_text(self.query.strand, ours, self.match.strand, theirs, self._alignment)

    def _differ_in_typing(self, alignment: Alignment) -> bool:
        ours, theirs = self.query.syllables, self.match.syllables
        if any(np.array_equal(side.plain, side.folded) for side in (ours, theirs)):
            return True
        return np.array_equal(ours.plain[alignment.query], theirs.plain[alignment.match])

    def _template(self) -> Judgement | None:
        """Align the wording alone, so that a table of new figures does not part it."""
        query, match = self.query, self.match
        if not self._may_be_template():
            return None
        wording = align(query.wording, match.wording).placed(query.wording_places, match.wording_places)
        wording, query_counted, match_counted = self._counted(
            self._with_same_accents(wording), query.excluded
        )
        query_counted &= ~query.syllables.numbers
        match_counted &= ~match.syllables.numbers
        lesser, _ = self._shares(wording, query_counted, match_counted)
        if len(wording) < _TEMPLATE_WORDING * max(query_counted.sum(), match_counted.sum()) or lesser < _HALF:
            return None
        changes = changes_between(query, match, wording)
        # A follow-up story also updates a few figures: the less wording is shared, the more must change.
        plain = lesser >= _MOST or changes.numbers >= max(3, (1 - lesser) * changes.all_numbers)
        return (
            Judgement("template", wording, changes) if plain and _other_facts(changes, len(query)) else None
        )

    def _may_be_template(self) -> bool:
        sides = (self.query, self.match)
        numbers = [len(side) - len(side.wording_places) for side in sides]
        if not all(numbers) or min(map(len, sides)) < 0.4 * max(map(len, sides)):
            return False
        if np.count_nonzero(self.query.syllables.numbers[self._alignment.query]) >= min(numbers):
            return False
        return self.query.is_tabular or self.match.is_tabular or len(self._alignment) >= 0.2 * len(self.query)


def is_exact(a: Analysis, b: Analysis) -> bool:
    """The same body, or the same title and body, with the title typed into one side's text."""
    return a.body.syllables.hash == b.body.syllables.hash or _holds_title(a, b) or _holds_title(b, a)


def _holds_title(whole: Analysis, parted: Analysis) -> bool:
    if parted.title is None or len(whole.body.syllables) != len(parted.title.syllables) + len(
        parted.body.syllables
    ):
        return False
    joined = np.concatenate((parted.title.syllables.plain, parted.body.syllables.plain))
    return np.array_equal(whole.body.syllables.plain, joined)


def _other_facts(changes: Changes, syllables: int) -> bool:
    """Whether more changed than a reprint corrects: one fact in many."""
    numbers, names = changes.numbers, changes.names
    if syllables < NOTICE:
        return bool(numbers or names)
    other_numbers = numbers >= _MANY_NUMBERS or (
        numbers > 0 and numbers >= (0.15 if numbers > 1 else 0.25) * changes.all_numbers
    )
    return other_numbers or (names > 0 and names >= (0.25 if names > 1 else 0.5) * changes.all_names)
