"""From two analyses to a Match."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Mask
from indexer.analysis.results import Analysis
from indexer.matching.alignment.seeds import Strand
from indexer.matching.compared_text import ComparedText
from indexer.matching.options import LOWER_IS_CLOSER, Evidence, Scoring, weighting_of
from indexer.matching.parts import FRONT_MATTER, Parts
from indexer.matching.reworded.passages import Stretch, nested, reworded_stretches
from indexer.matching.scoring.measures import Measures, similarity_of
from indexer.matching.scoring.word_counts import Counting, WordCounts, count_words
from indexer.matching.verdicts.differences import listed
from indexer.matching.verdicts.identity import is_identical
from indexer.matching.verdicts.judgement import Judgement, Pair
from indexer.results import Coverage, Match, Passage, Span, Why


class Matcher:
    """Compares texts under one set of options."""

    def __init__(
        self, scoring: Scoring | None = None, evidence: Evidence | None = None, *, cautious: bool = False
    ) -> None:
        """`cautious` keeps only the reworded passages that could be put to a student."""
        self._cautious = cautious
        self.scoring, self.evidence = scoring or Scoring(), evidence or Evidence()
        self.weighting = weighting_of(self.scoring)
        self._ignored = [Strand(syllables.folded) for syllables in syllables_of(self.evidence.ignore)]
        self._left_out: list[Why] = [*FRONT_MATTER, "ignored"]
        if self.evidence.skip_references:
            self._left_out.append("references")
        if self.evidence.skip_quotes:
            self._left_out.append("quotation")

    def prepare(self, analysis: Analysis, boilerplate: Mask | None = None) -> ComparedText:
        """`boilerplate` is the syllables that many different documents are known to hold."""
        syllables, parts = analysis.body.syllables, Parts(analysis, self._ignored)
        discounts = parts.discounts(self._left_out)
        excluded = syllables.within([one.span for one in discounts])
        strand, ignored = Strand(syllables.folded), parts.mask("ignored")
        return ComparedText(analysis, strand, parts, excluded, ignored, discounts, boilerplate)

    def pair(self, query: ComparedText, match: ComparedText) -> Pair | None:
        """None where their sets of word forms differ too widely to go on."""
        if self.evidence.min_overlap and self.measures(query, match).jaccard() < self.evidence.min_overlap:
            return None
        return Pair(query, match, self.evidence.min_passage)

    def judge(self, query: ComparedText, match: ComparedText) -> Judgement:
        """The one function behind every verdict. Reworded passages aside, it is the same in either order."""
        pair = self.pair(query, match)
        if pair and self.evidence.reworded:
            return self.with_reworded(pair, pair.judgement, query.excluded)
        return pair.judgement if pair else Judgement("related")

    def with_reworded(self, pair: Pair, judgement: Judgement, left_out: Mask) -> Judgement:
        """With what the query rewords outside `left_out`. That makes a pair `partial`, and no more."""
        if judgement.verdict not in ("partial", "related"):
            return judgement
        found = reworded_stretches(
            pair.query,
            pair.match,
            judgement.alignment,
            left_out,
            self.evidence.min_passage,
            self._cautious,
        )
        if not found:
            return judgement
        reason = judgement.reason if judgement.verdict == "partial" else "reworded"
        return replace(judgement, verdict="partial", reason=reason, reworded=tuple(found))

    def word_counts(self, side: ComparedText, counting: Counting) -> WordCounts:
        if counting not in side.word_counts:
            side.word_counts[counting] = count_words(side.analysis, counting, self.weighting)
        return side.word_counts[counting]

    def measures(self, query: ComparedText, match: ComparedText) -> Measures:
        if is_identical(query.analysis, match.analysis):
            match = query  # case and punctuation may have moved a word's boundary, but not the text
        counting = Counting.for_pair(query.analysis, match.analysis)
        return Measures(self.word_counts(query, counting), self.word_counts(match, counting))

    def ranked(self, score: float) -> float:
        """A score, turned so that higher is closer."""
        return -score if self.scoring.measure in LOWER_IS_CLOSER else score

    def match(self, id: str, query: ComparedText, match: ComparedText, judgement: Judgement) -> Match:
        measures, measure = self.measures(query, match), self.scoring.measure
        distance = measures.distance()
        similarity = similarity_of(distance)
        alignment, changes = judgement.alignment, judgement.find_changes()
        in_query, in_match = alignment.covered(len(query), len(match))
        for first, last, source_first, source_last in (*judgement.reworded, *judgement.translated):
            in_query[first : last + 1] = True
            in_match[source_first : source_last + 1] |= ~match.excluded[source_first : source_last + 1]
        return Match(
            id,
            judgement.verdict,
            similarity,
            distance,
            similarity if measure == "fuzzy" else getattr(measures, measure)(),
            Coverage(
                int(np.count_nonzero(in_query)) / len(query), int(np.count_nonzero(in_match)) / len(match)
            ),
            _passages(query, match, judgement),
            listed(changes, query.analysis.document.text, match.analysis.document.text),
            match.analysis.document,
            reason=judgement.reason,
            confidence=judgement.confidence,
            edits=judgement.find_edits(),
        )


def _passages(query: ComparedText, match: ComparedText, judgement: Judgement) -> tuple[Passage, ...]:
    passages = [
        _passage(query, match, *one) for one in nested(judgement.alignment.stretches, judgement.reworded)
    ]
    passages += [replace(_passage(query, match, one), kind="translated") for one in judgement.translated]
    return tuple(sorted(passages, key=lambda one: one.query[0]))


def _passage(
    query: ComparedText, match: ComparedText, stretch: Stretch, inside: list[Stretch] | None = None
) -> Passage:
    """`inside` is the verbatim parts of a reworded passage, and None for one that is itself verbatim."""
    ours, theirs = _span(query, *stretch[:2]), _span(match, *stretch[2:])
    passage = Passage(ours, theirs, _pages(query, ours), _pages(match, theirs))
    if inside is None:
        return passage
    return replace(passage, kind="reworded", verbatim=tuple(_passage(query, match, one) for one in inside))


def _span(side: ComparedText, first: int, last: int) -> Span:
    return int(side.syllables.starts[first]), int(side.syllables.ends[last])


def _pages(side: ComparedText, span: Span) -> tuple[int, int] | None:
    starts = side.analysis.document.pages
    return (bisect_right(starts, span[0]), bisect_right(starts, span[1] - 1)) if starts else None
