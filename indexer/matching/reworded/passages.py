"""From chains of sentences to the reworded passages that the evidence bears out."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np

from indexer.analysis.arrays import Floats, Ints, Mask, true_runs
from indexer.matching.alignment.stretches import Alignment
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.chains import OWN_WORD, Link, chains
from indexer.matching.reworded.evidence import SharedTerms
from indexer.matching.reworded.sentences import Sentences
from indexer.matching.scoring.word_counts import Counting

Stretch = tuple[int, int, int, int]
"""The first and the last syllable in the query, then in the source."""

# Evidence.
_BAR = 25.0
_SAME_SUBJECT_BAR, _SAME_SUBJECT_PER_WORD = 70.0, 0.25
_OTHER_SUBJECT, _SAME_SUBJECT = 0.1, 0.3  # subject overlaps; between them the bar rises evenly
_FURTHER = 0.6  # of its bar, for a passage from a source that another passage has proved
_BEYOND_VERBATIM = 8.0
_FOREIGN_END = 6.0  # against the words at an end of a passage, before they are cut from their sentence

# Shares of a chain's evidence.
_WEAK_END = 0.2  # of its mean for a word
_STRAY = 0.03
_NEARLY_ALL = 0.8

# Lengths, in words.
_SOURCE_GAP = 50
_QUERY_GAP = 10
_PARAGRAPH = 40
_CLAUSE = 8


def reworded_stretches(
    query: ComparedText, match: ComparedText, verbatim: Alignment, left_out: Mask, min_passage: int
) -> list[Stretch]:
    """The passages of the query that reword the match, in order.

    Each holds whole the verbatim stretches that it meets, and none of the query's syllables in `left_out`.
    """
    folded = Counting.for_pair(query.analysis, match.analysis).folded_syllables
    ours, theirs = query.sentences(folded), match.sentences(folded)
    if not (len(ours) and len(theirs)):
        return []
    shared = SharedTerms(
        ours, theirs, ~left_out[ours.first_syllables], ~match.excluded[theirs.first_syllables]
    )
    candidates = [
        candidate
        for chain in chains(shared)
        if _evidence(chain) >= _FURTHER * _BAR
        for links in _by_place_in_source(_trimmed(chain, ours), ours, theirs)
        if (candidate := _Candidate(shared, links)).is_as_long_as(min_passage)
    ]
    if not any(candidate.strength >= 1 for candidate in candidates):
        return []
    copied = np.zeros(len(query), np.int64)
    for number, (first, last, _, _) in enumerate(verbatim.stretches, 1):
        copied[first : last + 1] = number
    copied = copied[ours.first_syllables]
    found = [
        stretch
        for candidate in candidates
        if candidate.strength >= _FURTHER and candidate.adds_to(copied)
        for stretch in candidate.stretches()
    ]
    met = [stretch for stretch in verbatim.stretches if any(_overlap(stretch, other) for other in found)]
    return _merged(found + met, left_out)


def nested(
    verbatim: list[Stretch], reworded: Sequence[Stretch]
) -> list[tuple[Stretch, list[Stretch] | None]]:
    """In order: each reworded stretch with the verbatim ones inside it, and the other ones with None."""
    inside: dict[Stretch, list[Stretch]] = {stretch: [] for stretch in reworded}
    outside = []
    for stretch in verbatim:
        before = bisect_right(reworded, stretch[0], key=itemgetter(0))
        if before and _holds(reworded[before - 1], stretch):
            inside[reworded[before - 1]].append(stretch)
        else:
            outside.append((stretch, None))
    return sorted([*inside.items(), *outside], key=itemgetter(0))


@dataclass
class _Candidate:
    """Links that may be a passage."""

    shared: SharedTerms
    links: list[Link]

    @cached_property
    def _columns(self) -> tuple[Ints, Ints, Ints]:
        rows, firsts, lasts = np.array([link[:3] for link in self.links]).T
        return rows, firsts, lasts

    @cached_property
    def _trimmed(self) -> tuple[slice, Floats]:
        """Its words, and the evidence of each. Reuse may begin or end in the middle of a sentence."""
        query, rows = self.shared.query, self._columns[0]
        evidence = self.shared.word_evidence(*self._columns)
        head = _foreign_words(evidence[: query.lengths[rows[0]]])
        tail = _foreign_words(evidence[head:][::-1][: query.lengths[rows[-1]]])
        start = int(query.bounds[rows[0]])
        return slice(start + head, start + len(evidence) - tail), evidence[head : len(evidence) - tail]

    def is_as_long_as(self, min_passage: int) -> bool:
        query, match, (words, _) = self.shared.query, self.shared.match, self._trimmed
        syllables = query.last_syllables[words] - query.first_syllables[words] + 1
        in_source = match.lengths[np.union1d(*self._columns[1:])].sum()
        counted = syllables[self.shared.query_counted[words]].sum()
        return bool(counted >= min_passage and in_source >= _NEARLY_ALL * min_passage)

    @cached_property
    def strength(self) -> float:
        """Its evidence, as a multiple of what it needs.

        Texts on one subject resemble each other unaided, above all in their names and numbers. So the closer
        the text around it is to the source, the less those count and the higher the bar.
        """
        words, evidence = self._trimmed
        overlap = self.shared.subject_overlap(words.start, words.stop)
        closeness = float(np.interp(overlap, (_OTHER_SUBJECT, _SAME_SUBJECT), (0, 1)))
        of_facts = float(evidence[self.shared.query.is_fact[words]].sum())
        high_bar = _SAME_SUBJECT_BAR + _SAME_SUBJECT_PER_WORD * len(evidence)
        return (_evidence(self.links) - closeness * of_facts) / (_BAR + closeness * (high_bar - _BAR))

    def adds_to(self, copied: Ints) -> bool:
        """Whether it is more than verbatim text and the rest of its sentences, or joins fragments of that.

        `copied` numbers each word's verbatim stretch, from 1.
        """
        words, evidence = self._trimmed
        own = (copied[words] == 0) & self.shared.query_counted[words]
        joins = own.any() and np.count_nonzero(np.unique(copied[words])) > 1
        return bool(joins or evidence[own].sum() >= _BEYOND_VERBATIM)

    def stretches(self) -> Iterator[Stretch]:
        """One for each run of its words that count."""
        query, match, (words, _) = self.shared.query, self.shared.match, self._trimmed
        rows, firsts, lasts = self._columns
        for start, end in zip(*true_runs(self.shared.query_counted[words]), strict=True):
            first, last = words.start + start, words.start + end - 1
            linked = (rows >= query.sentence_of[first]) & (rows <= query.sentence_of[last])
            if end - start >= min(_CLAUSE, words.stop - words.start) and linked.any():
                origin = int(match.bounds[firsts[linked].min()])
                counted = self.shared.match_counted[origin : match.bounds[lasts[linked].max() + 1]].nonzero()[
                    0
                ]
                if len(counted):
                    yield (
                        int(query.first_syllables[first]),
                        int(query.last_syllables[last]),
                        int(match.first_syllables[origin + counted[0]]),
                        int(match.last_syllables[origin + counted[-1]]),
                    )


def _evidence(links: list[Link]) -> float:
    return sum(link.evidence for link in links)


def _foreign_words(evidence: Floats) -> int:
    """How many of the first words speak clearly against belonging to the passage."""
    running = evidence[:-1].cumsum()
    return int(running.argmin()) + 1 if len(running) and running.min() <= -_FOREIGN_END else 0


def _trimmed(chain: list[Link], query: Sentences) -> list[Link]:
    """Without ends that are far weaker than the rest: beside a close copy, a faint likeness is chance."""
    lengths = [int(query.lengths[link.sentence]) for link in chain]
    least = _WEAK_END * _evidence(chain) / sum(lengths)
    best, running, start, reached = (-np.inf, 0, 0), 0.0, 0, 0
    for number, (link, length) in enumerate(zip(chain, lengths, strict=True)):
        running -= OWN_WORD * (query.bounds[link.sentence] - reached)
        if running <= 0:
            running, start = 0.0, number
        running += link.evidence - least * length
        best, reached = max(best, (running, start, number + 1)), query.bounds[link.sentence + 1]
    return chain[best[1] : best[2]]


def _by_place_in_source(chain: list[Link], query: Sentences, match: Sentences) -> list[list[Link]]:
    """Paragraphs from different places in the source are passages of their own. Sentences picked from all
    over it are one passage: a summary."""
    places: list[list[Link]] = []
    reached = -np.inf
    for link in sorted(chain, key=lambda link: link.first):
        if match.bounds[link.first] - reached > _SOURCE_GAP:
            places.append([])
        places[-1].append(link)
        reached = max(reached, match.bounds[link.last + 1])
    total = _evidence(chain)
    places = [sorted(place) for place in places if _evidence(place) >= _STRAY * total] or [chain]
    paragraphs = [place for place in places if _is_paragraph(place, query)]
    if sum(map(_evidence, paragraphs)) >= _NEARLY_ALL * total:
        return paragraphs
    return [sorted(link for place in places for link in place)]


def _is_paragraph(links: list[Link], query: Sentences) -> bool:
    """Whether they are long, and make up nearly all of their part of the query."""
    words = query.lengths[[link.sentence for link in links]].sum()
    reach = query.bounds[links[-1].sentence + 1] - query.bounds[links[0].sentence]
    return bool(words >= max(_PARAGRAPH, _NEARLY_ALL * reach))


def _overlap(a: Stretch, b: Stretch) -> bool:
    return a[0] <= b[1] and b[0] <= a[1] and a[2] <= b[3] and b[2] <= a[3]


def _holds(a: Stretch, b: Stretch) -> bool:
    return a[0] <= b[0] and b[1] <= a[1] and a[2] <= b[2] and b[3] <= a[3]


def _merged(stretches: list[Stretch], left_out: Mask) -> list[Stretch]:
    """Those that overlap in the query, or follow each other closely in both texts, become one."""
    merged: list[Stretch] = []
    for first, last, source_first, source_last in sorted(stretches):
        if merged:
            start, end, source_start, source_end = merged[-1]
            source_gap = max(source_first - source_end, source_start - source_last)
            close = first - end <= _QUERY_GAP and source_gap <= _SOURCE_GAP
            if first <= end or (close and not left_out[end:first].any()):
                merged[-1] = (
                    start,
                    max(end, last),
                    min(source_start, source_first),
                    max(source_end, source_last),
                )
                continue
        merged.append((first, last, source_first, source_last))
    return merged
