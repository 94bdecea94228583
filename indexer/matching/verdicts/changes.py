"""All that changed between two aligned texts."""

from dataclasses import dataclass, field

import numpy as np

from indexer.analysis.arrays import Ints, Mask, true_places
from indexer.analysis.words.word_types import COMMON, NUMBER, WORD_TYPES
from indexer.matching.alignment.stretches import Alignment
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.edits import Change, Edit, is_wording
from indexer.matching.verdicts.facts import Fact, Facts
from indexer.matching.verdicts.gaps import gaps_between
from indexer.results import Difference, Span


@dataclass
class Changes:
    found: list[Change] = field(default_factory=list)
    edits: int = 0
    """The places where the texts differ in more than a format or a credit, those in `found` among them."""

    def count(self, kind: str) -> int:
        """A fact that faces two, as one in a repeated lead does, has changed once."""
        pairs = [
            pair for one in self.found if one.kind == kind for pair in zip(one.ours, one.theirs, strict=False)
        ]
        return min(len({ours for ours, _ in pairs}), len({theirs for _, theirs in pairs}))

    def flipped(self) -> "Changes":
        return Changes([Change(kind, theirs, ours) for kind, ours, theirs in self.found], self.edits)

    def differences(self, query_text: str, match_text: str) -> dict[str, Difference]:
        spans: dict[int, tuple[set[Span], set[Span]]] = {}
        for kind, ours, theirs in self.found:
            word_type = NUMBER if kind in ("number", "date") else max(ours[0].word_type, theirs[0].word_type)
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


def changes_between(
    a: ComparedText, b: ComparedText, alignment: Alignment, to_the_letter: bool, beside: bool = True
) -> Changes:
    changes = Changes()
    for gap in gaps_between(a, b, alignment, beside):
        if a.facts.are_credits(gap.ours) and b.facts.are_credits(gap.theirs):
            continue
        if is_wording(a.facts, b.facts, gap):
            changes.edits += 1
        elif not (edit := Edit(a.facts, b.facts, gap, to_the_letter)).is_format():
            changes.edits += 1
            changes.found += edit.changes()
    for more in (_other_accents(a, b, alignment), other_signs(a, b, alignment)):
        changes.edits += more.edits
        changes.found += more.found
    if to_the_letter and not changes.count("name"):
        # `Quảng Bình` and `Bình Thuận` align on `Bình`, and face nothing.
        in_a, in_b = alignment.covered(len(a), len(b))
        new = (
            _new_names(a.facts, in_a, alignment.query, b.facts),
            _new_names(b.facts, in_b, alignment.match, a.facts),
        )
        changes.found += [Change("name", *new)] if all(new) else []
    return changes


def other_dates(a: ComparedText, b: ComparedText) -> Changes:
    """Where each has a date that the other has nowhere, as one advertisement has when it is run again."""
    sides = []
    for text, other in ((a, b), (b, a)):
        dates = text.facts.dates_in(~(text.asides | text.ignored)).items()
        sides.append([text.facts.at(place) for place, date in dates if date not in other.facts.days])
    return Changes([Change("date", *sides)] if all(sides) else [])


def other_signs(a: ComparedText, b: ComparedText, alignment: Alignment) -> Changes:
    """Where `€50` stands for `$50`."""
    if not (b.signs.by_place or a.signs.by_place):
        return Changes()
    ours, theirs = alignment.query.tolist(), alignment.match.tolist()
    spans = set(a.signs.unlike(b.signs, dict(zip(ours, theirs, strict=True))))
    spans.update(pair[::-1] for pair in b.signs.unlike(a.signs, dict(zip(theirs, ours, strict=True))))
    found = [Change("reversal", [_signed(a, left)], [_signed(b, right)]) for left, right in sorted(spans)]
    return Changes(found, len(found))


def _signed(text: ComparedText, span: Span) -> Fact:
    return Fact(NUMBER if any(map(str.isdigit, text.analysis.document.text[slice(*span)])) else COMMON, span)


def _new_names(facts: Facts, covered: Mask, aligned: Ints, other: Facts) -> list[Fact]:
    places = np.setdiff1d(true_places(covered & facts.named), aligned).tolist()
    names = (name for place in places for name in facts.names_in(range(place, place + 1)))
    return [name for name in names if not (name.is_shortened or other.mentions_name(name))]


def _other_accents(a: ComparedText, b: ComparedText, alignment: Alignment) -> Changes:
    """Where `Hưng` stands for `Hùng`. If other words' accents differ too, one text is only damaged."""
    differ = a.syllables.plain[alignment.query] != b.syllables.plain[alignment.match]
    if not differ.any() or any(
        np.array_equal(text.syllables.plain, text.syllables.folded) for text in (a, b)
    ):
        return Changes()
    ours, theirs = alignment.query[differ], alignment.match[differ]
    # A name typed with no accents is the same name.
    only_names = all(
        (text.facts.named[places] & (text.syllables.plain[places] != text.syllables.folded[places])).all()
        for text, places in ((a, ours), (b, theirs))
    )
    pairs = zip(ours.tolist(), theirs.tolist(), strict=True) if only_names else ()
    return Changes([Change("name", [a.facts.at(i)], [b.facts.at(j)]) for i, j in pairs], len(ours))
