"""Sifting one query's candidates as they come. Only `retrieval` drives it; all else gets its results."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.matching.held import HOLDERS, boilerplate_of
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.judgement import Boilerplate, Pair
from indexer.results import SAFE_TO_DROP, VERDICTS
from indexer.search.candidates import Candidate
from indexer.search.findings import Copy, Findings, is_listed
from indexer.search.long_sources import LongSources
from indexer.search.options import Search
from indexer.search.query import Query
from indexer.search.rounds import MAX_CANDIDATES, Progress

_WITNESSES = 3 * HOLDERS  # pairs: in so many, boilerplate has shown itself
_MAY_BE_BOILERPLATE = ("near", "partial")


class _Judged(NamedTuple):
    boilerplate: Boilerplate
    copies: dict[str, Copy]


class Sifting:
    """A candidate is screened, waits, is aligned, and is then a copy or merely related."""

    def __init__(self, query: Query, matcher: Matcher, search: Search, only_droppable: bool = False) -> None:
        self.query, self._matcher, self._search, self._only_droppable = query, matcher, search, only_droppable
        self.related: list[Candidate] = []
        """Those that may fill the list, if they are no copies."""
        self._same_file: str | None = None
        self._urgent: list[Candidate] = []
        self._waiting: dict[str, tuple[float, Candidate]] = {}
        self._sharing: dict[str, tuple[Candidate, Pair]] = {}
        self._forgot_copies = False
        self._judged = _Judged(boilerplate_of(query.text, []), {})
        self._unjudged: list[str] = []
        self._long = LongSources(query, matcher.evidence.min_passage) if query.in_excerpts else None

    def screen(self, candidates: Sequence[Candidate]) -> None:
        """Let the new candidates that may be copies wait their turn, or with `exact` or `near` go first."""
        new = [one for one in candidates if one.id != self.query.own_id]
        if self._long:
            new, has_left_some = self._long.chosen(new)
            self._forgot_copies |= has_left_some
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
        if self._waiting and (room := self._wanted() - len(due)) > 0:
            due += [self._waiting.pop(id)[1] for id in self._likeliest(room)]
        return due

    def align(self, candidate: Candidate) -> None:
        if candidate.text is None:
            return
        if self.query.is_same_file(candidate.text.analysis.document):
            self._same_file = candidate.id
            return
        pair = self._matcher.pair(self.query.text, candidate.text)
        if pair and pair.judgement.verdict != "related":
            self._sharing[candidate.id] = candidate, pair
            self._unjudged.append(candidate.id)
            if len(self._sharing) > 2 * MAX_CANDIDATES:
                self._forget_weakest()

    def progress(self) -> Progress:
        boilerplate, copies = self._judge()
        droppable = {id for id, copy in copies.items() if copy.judgement.verdict in SAFE_TO_DROP}
        sharing = {*self._waiting, *self._sharing}
        return Progress(
            footers=boilerplate.mask,
            sharing=sharing,
            copies=sharing if self._only_droppable else {*self._waiting, *copies},
            droppable=droppable,
            has_room=self._wanted() > 0,
            lacks_droppable=len(droppable) < self._search.max_copies,
        )

    def findings(self, cut_short: bool = False) -> Findings:
        """`cut_short` says that the search may have left candidates in the store."""
        others = {one.id: one for one in (*self.related, *(one for one, _ in self._sharing.values()))}
        truncated = cut_short or bool(self._waiting) or self._forgot_copies
        return Findings(
            self.query,
            *self._judge(),
            list(others.values()),
            frozenset(self._waiting),
            self._same_file,
            truncated,
        )

    def _judge(self) -> _Judged:
        """A pair is judged again only when what is known of boilerplate has changed."""
        if self._unjudged:
            pairs = (
                []
                if self._search.show_boilerplate
                else [self._sharing[id][1] for id in sorted(self._sharing)]
            )
            boilerplate = boilerplate_of(self.query.text, pairs)
            if np.array_equal(boilerplate.widely_held, self._judged.boilerplate.widely_held):
                self._judged = _Judged(boilerplate, self._judged.copies)
            else:
                self._judged, self._unjudged = _Judged(boilerplate, {}), list(self._sharing)
            for id in self._unjudged:
                candidate, pair = self._sharing[id]
                judgement = pair.discounting(boilerplate)
                is_sought = judgement.verdict in SAFE_TO_DROP or not self._only_droppable
                if is_sought and is_listed(pair, judgement, self._matcher, self._search):
                    self._judged.copies[id] = Copy(candidate, judgement)
            self._unjudged = []
        return self._judged

    def _wanted(self) -> int:
        """How many more pairs are worth aligning. One copy over the cap shows that there are more."""
        copies = self._judge().copies.values()
        room = self._search.max_copies + 1 - len(copies)
        if self._only_droppable:  # only the likeliest, in case its numbers are just written another way
            room = 1 - len(self._sharing)
        if any(copy.judgement.verdict in _MAY_BE_BOILERPLATE for copy in copies):
            return max(room, _WITNESSES - len(self._sharing))
        return room

    def _likeliest(self, count: int) -> list[str]:
        return sorted(self._waiting, key=lambda id: (-self._waiting[id][0], id))[:count]

    def _forget_weakest(self) -> None:
        """A scan can meet any number of documents that share text, most of them for a footer."""
        copies = self._judge().copies
        rank = {id: VERDICTS.index(copy.judgement.verdict) for id, copy in copies.items()}
        for id in sorted(self._sharing, key=lambda id: (rank.get(id, len(VERDICTS)), id))[MAX_CANDIDATES:]:
            self._forgot_copies |= copies.pop(id, None) is not None
            del self._sharing[id]
