"""The stage that aligns and judges. No document goes on a sketch's word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.analysis.arrays import Hashes, Mask, among, distinct, run_bounds
from indexer.analysis.hashing import shingles
from indexer.deduplication.options import Policy, is_same_story
from indexer.deduplication.stages.bucket import Buckets
from indexer.deduplication.stages.candidates import Case, Copy, grounds_of
from indexer.deduplication.stages.footers import Footers
from indexer.deduplication.stages.items import openings
from indexer.deduplication.stages.signatures import SKETCH
from indexer.deduplication.work.folder import Place
from indexer.document import Document
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.judgement import Judgement
from indexer.pipeline.batching import batched
from indexer.results import SAFE_TO_DROP, Coverage, Match, Span

_TEMPLATES = 2  # so many of its likest are its form with other facts, and the less like will be too
_INSIDE = 0.9  # of its syllables, in passages
_OWN_SHARED = 0.1  # of the shorter story's shingles: with less, only a footer brought the two together
_ABOUT_IT = 0.2  # of a sentence's pairs of syllables are in the story: with fewer, it is a stray
_STORY = 20  # shingles: fewer may be a byline


@dataclass
class _Text:
    side: ComparedText
    footer: Mask | None

    @cached_property
    def story(self) -> Hashes:
        """Its shingles outside the footers."""
        folded = self.side.syllables.folded
        return distinct(shingles(folded if self.footer is None else folded[~self.footer], 3))

    def share_in(self, spans: list[Span]) -> float:
        """How much of it lies in these spans: of all of it or of its story, whichever is less."""
        covered = self.side.syllables.within(spans)
        story = covered if self.footer is None or self.footer.all() else covered[~self.footer]
        return float(min(covered.mean(), story.mean()))

    def lengths(self, shared: Mask) -> tuple[int, int, int]:
        """Its syllables that count; and those in stray sentences before, and after, the shared ones."""
        side, strays = self.side, [0, 0]
        counted = shared | ~(
            side.excluded | side.parts.mask("credit") | (False if self.footer is None else self.footer)
        )
        folded, places = side.syllables.folded, np.flatnonzero(shared)
        if len(places) and len(folded) > places[-1] + 1 - places[0]:
            first, end = places[0], places[-1] + 1
            pairs = np.sort(shingles(folded[first:end], 2))
            opens = np.flatnonzero(openings(side.analysis.document.text, side.syllables))
            for start, stop in pairwise(np.union1d(opens, (first, end, len(folded))).tolist()):
                if not first <= start < end:
                    known = np.count_nonzero(among(shingles(folded[start:stop], 2), pairs))
                    if known < _ABOUT_IT * (stop - start):
                        strays[int(start >= end)] += int(np.count_nonzero(counted[start:stop]))
        return int(np.count_nonzero(counted)), strays[0], strays[1]


def verify(buckets: Buckets, footers: Footers, _: Place, given: list[Case]) -> list[Case]:
    """Each case with its untried targets tried, as far as it takes."""
    judge = _Judge(buckets, footers)
    cases = [replace(one, untried=[*one.untried], tried=[*one.tried], copies=[*one.copies]) for one in given]
    templates = dict.fromkeys((case.number for case in cases), 0)
    unfinished, turn = cases, 0
    while unfinished := [case for case in unfinished if case.untried]:
        finished = set()
        for case, ours, theirs in judge.loaded(unfinished):
            case.tried.append(target := case.untried.pop(0))
            judgement, cause = judge.decide(ours, theirs)
            if cause:
                case.copies.append(judge.copy(ours, theirs, target, judgement, cause))
                if turn < case.decisive:
                    finished.add(case.number)
            templates[case.number] += judgement.verdict == "template"
            if templates[case.number] == _TEMPLATES and not buckets.policy.drop_contained:
                case.untried.clear()
        unfinished, turn = [case for case in unfinished if case.number not in finished], turn + 1
    return cases


class _Judge:
    def __init__(self, buckets: Buckets, footers: Footers) -> None:
        self._corpus, self._sizes, self._footers = buckets.corpus, buckets.sizes, footers
        self._policy: Policy = buckets.policy
        self.matcher = Matcher(evidence=buckets.policy.evidence)
        self._texts: dict[int, _Text] = {}

    def loaded(self, cases: Sequence[Case]) -> Iterator[tuple[Case, _Text, _Text]]:
        """Each case with its text and that of its next target. Analysing many at once is much faster."""
        targets = np.array([case.untried[0] for case in cases])
        lengths = self._corpus.rows("sketches", SKETCH, targets)["syllables"]  # a book may hold a sentence
        for start, end in pairwise(
            run_bounds(lengths.cumsum() // (self._sizes.case_syllables // 4)).tolist()
        ):
            some = cases[start:end]
            pairs = [(case.number, case.untried[0]) for case in some]
            self._load({number for pair in pairs for number in pair})
            for case, (ours, theirs) in zip(some, pairs, strict=True):
                yield case, self._texts[ours], self._texts[theirs]

    def decide(self, ours: _Text, theirs: _Text) -> tuple[Judgement, str | None]:
        """The judgement, and the cause for which ours may go."""
        if ours.footer is not None and theirs.footer is not None:
            fewer, more = sorted((ours.story, theirs.story), key=len)
            if len(fewer) >= _STORY and np.count_nonzero(among(fewer, more)) < _OWN_SHARED * len(fewer):
                return Judgement("related"), None
        judgement, policy = self.matcher.judge(ours.side, theirs.side), self._policy
        verdict = judgement.verdict
        if verdict in policy.droppable:
            return judgement, "copy"
        is_wider = policy.min_coverage or policy.drop_contained
        if verdict != "partial" or not is_wider or ours.side.analysis.document.is_partly_unread:
            return judgement, None
        match = self.matcher.match("", ours.side, theirs.side, judgement)
        coverage = Coverage(
            ours.share_in([passage.query for passage in match.verbatim_passages]),
            theirs.share_in([passage.match for passage in match.verbatim_passages]),
        )
        match = replace(match, coverage=coverage)
        if policy.drop_contained and self._lies_inside(ours.side, match):
            return judgement, "contained"
        return judgement, "story" if is_same_story(match, policy.min_coverage) else None

    def copy(self, ours: _Text, theirs: _Text, target: int, judgement: Judgement, cause: str) -> Copy:
        similarity = self.matcher.measures(ours.side, theirs.side).fuzzy()
        grounds = grounds_of(judgement.reason, judgement.find_edits())
        copy = Copy(target, judgement.verdict, similarity, cause, judgement.confidence, grounds)
        if self._policy.keep.name != "longest" or judgement.verdict != "near":
            return copy
        shared = judgement.alignment.covered(len(ours.side), len(theirs.side))
        own, lead, tail = theirs.lengths(shared[1])
        counted, *strays = ours.lengths(shared[0])
        return copy._replace(surplus=own - counted + sum(strays), stray_lead=lead, stray_tail=tail)

    def _lies_inside(self, ours: ComparedText, match: Match) -> bool:
        """Whether it is a copy of the other's passages, so that a changed fact keeps an excerpt too."""
        if match.coverage.query < _INSIDE:
            return False
        document = ours.analysis.document
        text = " ".join(match.document.text[slice(*passage.match)] for passage in match.verbatim_passages)
        [excerpt] = analyse([Document(text, title=document.title, language=document.language)])
        return self.matcher.judge(ours, self.matcher.prepare(excerpt)).verdict in SAFE_TO_DROP

    def _load(self, wanted: set[int]) -> None:
        if sum(len(text.side) for text in self._texts.values()) > 2 * self._sizes.case_syllables:
            self._texts = {number: text for number, text in self._texts.items() if number in wanted}
        numbers = np.array(sorted(wanted - self._texts.keys()), np.int64)
        analyses = [one for batch in batched(self._corpus.documents(numbers)) for one in analyse(batch)]
        masks = self._footers.masks(
            [analysis.body.syllables.folded for analysis in analyses],
            lambda: self._corpus.rows("sketches", SKETCH, numbers)["margins"],
        )
        for number, analysis, mask in zip(numbers.tolist(), analyses, masks, strict=True):
            self._texts[number] = _Text(self.matcher.prepare(analysis, boilerplate=mask), mask)
