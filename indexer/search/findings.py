"""What has been learnt about one query's candidates so far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.matching.held import HOLDERS, boilerplate_of
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.judgement import Boilerplate, Judgement, Pair
from indexer.results import SAFE_TO_DROP, VERDICTS
from indexer.search.candidates import Candidate
from indexer.search.options import MAX_COPIES, Search
from indexer.search.query import Query

MAX_CANDIDATES = 2 * MAX_COPIES
_WITNESSES = 3 * HOLDERS  # pairs: in so many, boilerplate has shown itself
_MAY_BE_BOILERPLATE = ("near", "partial")


class Copy(NamedTuple):
    candidate: Candidate
    judgement: Judgement


class Judged(NamedTuple):
    boilerplate: Boilerplate
    copies: dict[str, Copy]
    """Those that are still copies without the boilerplate, and that the search would list."""


class Findings:
    """A candidate is screened, waits, is aligned, and is then a copy or merely related."""

    def __init__(self, query: Query, matcher: Matcher, search: Search, only_droppable: bool = False) -> None:
        self.query, self._matcher, self._search, self._only_droppable = query, matcher, search, only_droppable
        self.related: list[Candidate] = []
        """Those that may fill the list, if they are no copies."""
        self.same_file: str | None = None
        self._urgent: list[Candidate] = []
        self._waiting: dict[str, tuple[float, Candidate]] = {}
        self._sharing: dict[str, tuple[Candidate, Pair]] = {}
        self._forgot_copies = False
        self._judged = Judged(boilerplate_of(query.text, []), {})
        self._unjudged: list[str] = []

    def screen(self, candidates: Sequence[Candidate]) -> None:
        """Let the new candidates that may be copies wait their turn, or with `exact` or `near` go first."""
        new = [one for one in candidates if one.id != self.query.own_id]
        likenesses = self.query.prefilter.screen([one.profile.outline for one in new]) if new else []
        is_partly_ignored = self.query.text.ignored.any()  # then a `near` copy may share little of it
        for candidate, likeness in zip(new, likenesses, strict=True):
            if likeness and (likeness.may_be_droppable or is_partly_ignored):
                self._urgent.append(candidate)
            elif likeness:
                self._waiting[candidate.id] = likeness.share, candidate
        if len(self._waiting) > 2 * MAX_CANDIDATES:
            self._waiting = {id: self._waiting[id] for id in self._likeliest(MAX_CANDIDATES)}
            self._forgot_copies = True

    def due(self) -> list[Candidate]:
        """Take the candidates that must be aligned next: no more than the answer has room for."""
        due, self._urgent = self._urgent, []
        if self._waiting and (room := self.wanted() - len(due)) > 0:
            due += [self._waiting.pop(id)[1] for id in self._likeliest(room)]
        return due

    def align(self, candidate: Candidate) -> None:
        if candidate.text is None:
            return
        if self.query.is_same_file(candidate.text.analysis.document):
            self.same_file = candidate.id
            return
        pair = self._matcher.pair(self.query.text, candidate.text)
        if pair and pair.judgement.verdict != "related":
            self._sharing[candidate.id] = candidate, pair
            self._unjudged.append(candidate.id)
            if len(self._sharing) > 2 * MAX_CANDIDATES:
                self._forget_weakest()

    def seek_reworded(self, candidate: Candidate, elsewhere: Mask | None = None) -> None:
        """The last step, once the copies and the boilerplate are known: it may add a `partial` copy.

        `elsewhere` is the syllables where the screen saw no sign of this candidate.
        """
        query, (boilerplate, copies) = self.query, self.judged()
        if candidate.text is None or candidate.id == query.own_id or candidate.id in self._waiting:
            return
        if query.is_same_file(candidate.text.analysis.document):
            self.same_file = candidate.id
        elif pair := self._matcher.pair(query.text, candidate.text):
            with_reworded, left_out = self._matcher.with_reworded, query.text.excluded | boilerplate.mask
            likely = left_out if elsewhere is None else left_out | elsewhere
            if copy := copies.get(candidate.id):
                copies[candidate.id] = Copy(candidate, with_reworded(pair, copy.judgement, left_out))
            # Few reword anything, so only those are aligned and searched whole.
            elif with_reworded(pair, Judgement("related"), likely).reworded:
                judgement = with_reworded(pair, pair.discounting(boilerplate), left_out)
                if self._is_listed(pair, judgement):
                    copies[candidate.id] = Copy(candidate, judgement)

    def judged(self) -> Judged:
        """A pair is judged again only when what is known of boilerplate has changed."""
        if self._unjudged:
            pairs = (
                []
                if self._search.show_boilerplate
                else [self._sharing[id][1] for id in sorted(self._sharing)]
            )
            boilerplate = boilerplate_of(self.query.text, pairs)
            if np.array_equal(boilerplate.widely_held, self._judged.boilerplate.widely_held):
                self._judged = Judged(boilerplate, self._judged.copies)
            else:
                self._judged, self._unjudged = Judged(boilerplate, {}), list(self._sharing)
            for id in self._unjudged:
                candidate, pair = self._sharing[id]
                if self._is_listed(pair, judgement := pair.discounting(boilerplate)):
                    self._judged.copies[id] = Copy(candidate, judgement)
            self._unjudged = []
        return self._judged

    def wanted(self) -> int:
        """How many more pairs are worth aligning. One copy over the cap shows that there are more."""
        copies = self.judged().copies.values()
        room = self._search.max_copies + 1 - len(copies)
        if self._only_droppable:  # only the likeliest, in case its numbers are just written another way
            room = 1 - len(self._sharing)
        if any(copy.judgement.verdict in _MAY_BE_BOILERPLATE for copy in copies):
            return max(room, _WITNESSES - len(self._sharing))
        return room

    def lacks_droppable(self) -> bool:
        """Whether another `exact` or `near` copy would be listed."""
        copies = self.judged().copies.values()
        return sum(copy.judgement.verdict in SAFE_TO_DROP for copy in copies) < self._search.max_copies

    def may_share_text(self, id: str) -> bool:
        return id in self._sharing or id in self._waiting

    def may_be_copy(self, id: str) -> bool:
        return (
            id in self._waiting
            or id in self.judged().copies
            or (self._only_droppable and id in self._sharing)
        )

    def is_droppable(self, id: str) -> bool:
        copy = self.judged().copies.get(id)
        return bool(copy and copy.judgement.verdict in SAFE_TO_DROP)

    def has_left_copies(self) -> bool:
        """Whether any that may be copies were never aligned, or were forgotten."""
        return bool(self._waiting) or self._forgot_copies

    def fillers(self) -> list[Candidate]:
        """The candidates that may be listed as related."""
        pool = {one.id: one for one in (*self.related, *(one for one, _ in self._sharing.values()))}
        others = {self.query.own_id, self.same_file, *self._waiting, *self.judged().copies}
        return [one for id, one in pool.items() if id not in others and self.query.is_near(one.cluster)]

    def _likeliest(self, count: int) -> list[str]:
        return sorted(self._waiting, key=lambda id: (-self._waiting[id][0], id))[:count]

    def _is_listed(self, pair: Pair, judgement: Judgement) -> bool:
        if judgement.verdict == "related" or (self._only_droppable and judgement.verdict not in SAFE_TO_DROP):
            return False
        least = self._search.min_similarity
        return not least or self._matcher.measures(pair.query, pair.match).fuzzy() >= least

    def _forget_weakest(self) -> None:
        """A scan can meet any number of documents that share text, most of them for a footer."""
        copies = self.judged().copies
        rank = {id: VERDICTS.index(copy.judgement.verdict) for id, copy in copies.items()}
        for id in sorted(self._sharing, key=lambda id: (rank.get(id, len(VERDICTS)), id))[MAX_CANDIDATES:]:
            self._forgot_copies |= copies.pop(id, None) is not None
            del self._sharing[id]
