"""All that differs between two aligned texts."""

from collections import Counter
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, Mask, true_places
from indexer.analysis.tokenising.normalise import key_of
from indexer.analysis.words.word_types import NUMBER, WORD_TYPES
from indexer.matching.alignment.stretches import UNBROKEN
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.aligned import AlignedTexts
from indexer.matching.verdicts.edits import Change, Edit, cut_short
from indexer.matching.verdicts.facts import Facts
from indexer.matching.verdicts.gaps import Gap, gaps_in, without_repeats
from indexer.matching.verdicts.runs import Reach, reach_in
from indexer.matching.verdicts.sides import Side
from indexer.matching.verdicts.thresholds import ALIKE, CLAUSE, SHORT
from indexer.results import Difference, Span

POINTED = 0.3  # of all the edits: where so many replace facts, that was the point of editing
_SHOWN = 12  # edits
_SLIPS = 3  # syllables with other accents: more in a long text are damage, and no edits


class Counted:
    """Which of a text's syllables and signs can differ from the other's."""

    def __init__(self, text: ComparedText, other: ComparedText) -> None:
        self._facts, labels = text.facts, text.layout.labels
        self.moved: Mask = text.layout.also_in(other.layout)
        set_aside = self.moved | text.ignored | text.credits
        self._passed = (set_aside | labels).tobytes()
        self._signed = bytearray(len(text) + 1)
        for place, sign in text.signs.by_place.items():
            is_set_aside = set_aside[max(place - 1, 0)] or set_aside[min(place, len(text) - 1)]
            ends_label = place and sign in "):" and labels[place - 1]
            self._signed[place] = not (is_set_aside or ends_label or place in text.signs.ornaments)
        self.signs: Hashes = text.signs.hashes * np.frombuffer(self._signed, bool)

    def side(self, gap: range) -> Side:
        start, stop, passed, signed = gap.start, gap.stop, self._passed, self._signed
        places = [one for one in gap if not passed[one]] if 1 in passed[start:stop] else gap
        signs = (
            [one for one in range(start, stop + 1) if signed[one]] if 1 in signed[start : stop + 1] else ()
        )
        return Side(self._facts, gap, places, signs)


class Differences:
    """What two aligned texts do not have in common. It is the same whichever is the query.

    What both have and many others do too counts for nothing, so a short story above a long footer is short.
    """

    def __init__(self, aligned: AlignedTexts, widely_held: tuple[Mask | None, Mask | None]) -> None:
        self.a, self.b, self._aligned = aligned.a, aligned.b, aligned
        self.texts, self.identical = (self.a, self.b), aligned.identical
        self.counted = ~self.a.ignored, ~self.b.ignored
        """The syllables of each text that are judged."""
        alignment = aligned.counted
        self.places = alignment.query, alignment.match
        held = [mask[at] for mask, at in zip(widely_held, self.places, strict=True) if mask is not None]
        self.is_discounted = self._is_all_held = False
        if any(map(np.count_nonzero, held)):
            self._discount(np.logical_or.reduce(held))
        self.sizes = [int(np.count_nonzero(counted)) for counted in self.counted]

    def _discount(self, held: Mask) -> None:
        """Leaves these aligned pairs out, if anything else is left."""
        rests = ~self.a.ignored, ~self.b.ignored
        for rest, places in zip(rests, self.places, strict=True):
            rest[places[held]] = False
        self.is_discounted = bool(min(map(np.count_nonzero, rests)) >= UNBROKEN)
        self.counted, self._is_all_held = (rests, False) if self.is_discounted else (self.counted, True)

    @cached_property
    def to_the_letter(self) -> bool:
        """Whether every word counts, as it does in a short text and in a technical one."""
        return max(self.sizes) < SHORT or self.a.signs.is_technical or self.b.signs.is_technical

    @property
    def is_notice(self) -> bool:
        """Whether the bodies are too short or too common to speak for the titles."""
        return self._is_all_held or self.to_the_letter

    @cached_property
    def reach(self) -> tuple[Reach, Reach]:
        return reach_in(self.b.runs, self.a.strand.hashes), reach_in(self.a.runs, self.b.strand.hashes)

    @cached_property
    def firm(self) -> tuple[Mask, Mask]:
        """The syllables of each that lie in an unbroken run, in a shared stretch too long to be chance."""
        alignment = self._aligned.counted.in_stretches_of(CLAUSE)
        in_a, in_b = np.zeros(len(self.a), bool), np.zeros(len(self.b), bool)
        in_a[alignment.firm] = True
        in_b[alignment.match[in_a[alignment.query]]] = True
        return in_a, in_b

    @cached_property
    def sides(self) -> tuple[Counted, Counted]:
        return Counted(self.a, self.b), Counted(self.b, self.a)

    @cached_property
    def is_alike(self) -> bool:
        """Whether most of each text is word for word the other's, credits and captions aside."""
        if self.identical:
            return True
        for text, places, side in zip(self.texts, self.places, self.sides, strict=True):
            shared = side.moved.copy()
            shared[places] = True
            chosen = ~(text.ignored | text.asides | (text.syllables.numbers & self._aligned.by_wording))
            if np.count_nonzero(shared & chosen) < ALIKE * np.count_nonzero(chosen):
                return False
        return True

    @cached_property
    def edits(self) -> list[Edit]:
        """Those in more than labels, credits, formats and the order of whole sentences."""
        a, b = self.texts
        if a.analysis.document.text == b.analysis.document.text:
            return []
        ours, theirs = self.sides
        alignment = without_repeats(self._aligned.counted, len(b))
        in_a, in_b = alignment.query, alignment.match
        kept = ours.moved[in_a] == theirs.moved[in_b] if self.to_the_letter else np.ones(len(in_a), bool)
        if a.syllables.accented and b.syllables.accented:
            other_words = self._other_accents(in_a, in_b)
            if self.to_the_letter or len(other_words) <= _SLIPS:
                kept[other_words] = False
        alignment = alignment if kept.all() else alignment.only(kept)
        gaps = [Gap(range(len(a)), range(len(b)))]
        if len(alignment):
            marked = ours.signs[alignment.query] != theirs.signs[alignment.match]
            gaps = gaps_in(alignment, (len(a), len(b)), marked)
        if self.identical:  # any more syllables are a title that is typed in
            gaps = [gap for gap in gaps if len(gap.ours) == len(gap.theirs)]
        edits = (Edit(ours.side(gap.ours), theirs.side(gap.theirs), gap, self.to_the_letter) for gap in gaps)
        return [edit for edit in edits if not edit.is_format]

    def _other_accents(self, in_a: Ints, in_b: Ints) -> list[int]:
        """The aligned pairs that their accents make two words. The same slip in several words is damage."""
        differ = self.a.syllables.plain[in_a] != self.b.syllables.plain[in_b]
        if not differ.any():
            return []
        for text, places in ((self.a, in_a), (self.b, in_b)):  # `Tan` for `Tân` is the same name
            differ &= ~((text.syllables.plain == text.syllables.folded) & text.facts.named)[places]
        words = {
            pair: (key_of(self.a.facts.written(in_a[pair])), key_of(self.b.facts.written(in_b[pair])))
            for pair in true_places(differ).tolist()
        }
        letters = {one: frozenset(one[0]) ^ frozenset(one[1]) for one in words.values()}
        counts = Counter(letters.values())
        return [pair for pair, one in words.items() if counts[letters[one]] == 1]

    @cached_property
    def weighty(self) -> list[Edit]:
        """The edits that touch a content word."""
        added = [word for edit in self.edits if not edit.others for side in edit.sides for word in side.words]
        counters = [int(word) for word in added if word.isdecimal() and len(word) < 5]
        are_counters = len(counters) > 2 and len({later - one for one, later in pairwise(counters)}) == 1
        count_up = are_counters and counters[0] < counters[1]
        return [edit for edit in self.edits if not edit.is_slight(count_up)]

    @cached_property
    def title_edits(self) -> list[Edit]:
        is_same = self.a.analysis.document.title == self.b.analysis.document.title
        return [] if is_same else _title_edits(self.a, self.b)

    @cached_property
    def changes(self) -> list[Change]:
        return [change for edit in self.weighty for change in edit.changes]

    @cached_property
    def is_refilled(self) -> bool:
        """Whether replaced facts are much of all that differs. One that is replaced again counts once."""
        pointed = [edit for edit in self.weighty if edit.is_pointed]
        least = POINTED * max(len(self.weighty), 1)
        return len(pointed) >= least and len({edit.shown() for edit in pointed}) >= least

    def shown(self) -> list[tuple[str, str]]:
        """The weightiest edits as each text has them: replaced facts first, and then the longest."""
        edits = sorted(self.edits, key=lambda edit: (not edit.changes, -edit.size))[:_SHOWN]
        shown = [edit.shown() for edit in edits]
        titles = self.a.analysis.document.title, self.b.analysis.document.title
        return [*shown, *([(cut_short(titles[0]), cut_short(titles[1]))] if self.title_edits else [])]


def _title_edits(a: ComparedText, b: ComparedText) -> list[Edit]:
    if not (a.title and b.title):
        return []
    ours, theirs = (title.syllables.folded[:SHORT].tolist() for title in (a.title, b.title))
    edits, before, i, j = [], 0, 0, 0
    for start, their_start, length in SequenceMatcher(
        None, ours, theirs, autojunk=False
    ).get_matching_blocks():
        gap = Gap(range(i, start), range(j, their_start), before, length)
        edits.append(Edit(_title_side(a.title, gap.ours), _title_side(b.title, gap.theirs), gap))
        before, i, j = length, start + length, their_start + length
    return [edit for edit in edits if not edit.is_format]


def _title_side(title: Facts, gap: range) -> Side:
    return Side(
        title, gap, gap, [one for one in range(gap.start, gap.stop + 1) if one in title.signs.by_place]
    )


def listed(changes: list[Change], query_text: str, match_text: str) -> dict[str, Difference]:
    """The replaced facts, by word type."""
    spans: dict[int, tuple[set[Span], set[Span]]] = {}
    for kind, ours, theirs in changes:
        word_type = NUMBER if kind == "number" else max(ours[0].word_type, theirs[0].word_type)
        for side, facts in zip(spans.setdefault(word_type, (set(), set())), (ours, theirs), strict=True):
            side.update(fact.span for fact in facts)
    return {
        WORD_TYPES[word_type]: Difference(
            tuple(query_text[start:end] for start, end in sorted(ours)),
            tuple(match_text[start:end] for start, end in sorted(theirs)),
            tuple(sorted(ours)),
            tuple(sorted(theirs)),
        )
        for word_type, (ours, theirs) in sorted(spans.items())
    }
