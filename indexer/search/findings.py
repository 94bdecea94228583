"""What a search found for one query, and the Answer that it makes."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from indexer.dates import Dated, ask_for_zone, zone_named
from indexer.document import name_of
from indexer.matching.answers import summed_up
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.judgement import Boilerplate, Judgement, Pair
from indexer.metadata import date_value, dated_by
from indexer.results import VERDICTS, Answer, Match
from indexer.search.candidates import Candidate
from indexer.search.options import Search
from indexer.search.query import Query


class Copy(NamedTuple):
    candidate: Candidate
    judgement: Judgement


@dataclass(frozen=True, eq=False)
class Findings:
    query: Query
    boilerplate: Boilerplate
    copies: Mapping[str, Copy]
    """Those that are still copies without the boilerplate, and that the search would list."""
    others: Sequence[Candidate]
    """Those that may fill the list as related."""
    unaligned: frozenset[str]
    """Those that may be copies, but for which the answer had no room."""
    same_file: str | None
    truncated: bool

    def fillers(self) -> list[Candidate]:
        taken = {self.query.own_id, self.same_file, *self.unaligned, *self.copies}
        return [one for one in self.others if one.id not in taken and self.query.is_near(one.cluster)]

    def ranked_copies(self, matcher: Matcher) -> list[Match]:
        matches = (
            replace(matcher.match(one.id, self.query.text, one.text, judgement), cluster=one.cluster)
            for one, judgement in self.copies.values()
            if one.text
        )
        return ranked(matches, matcher)

    def answer(self, listed: Sequence[Match], search: Search) -> Answer:
        query = self.query
        return replace(
            summed_up(query.text, tuple(_dated(query, listed, search)), self.boilerplate),
            truncated=self.truncated or len(self.copies) > search.max_copies,
            cluster=query.clusters[0] if query.clusters else None,
            same_file=self.same_file,
        )


def is_listed(pair: Pair, judgement: Judgement, matcher: Matcher, search: Search) -> bool:
    """Whether the pair is a copy, and as similar as was asked."""
    if judgement.verdict == "related":
        return False
    least = search.min_similarity
    return not least or matcher.measures(pair.query, pair.match).fuzzy() >= least


def ranked(matches: Iterable[Match], matcher: Matcher) -> list[Match]:
    """By verdict, and then by score."""
    return sorted(matches, key=lambda one: (VERDICTS.index(one.verdict), -matcher.ranked(one.score), one.id))


def _dated(query: Query, matches: Sequence[Match], search: Search) -> Iterator[Match]:
    """A query with no date is taken for a draft, which is dated now. One that cannot be read is unknown."""
    field, zone, metadata = search.date_field, zone_named(search.timezone), query.document.metadata
    is_draft = date_value(metadata, field) is None
    own = Dated(datetime.now(UTC), False) if is_draft else dated_by(metadata, field, zone)
    dates = {match.id: own and dated_by(match.document.metadata, field, zone) for match in matches}
    unclear = [id for id, date in dates.items() if own and date and date.turns_on_zone(own)]
    for id in unclear[:1]:
        logging.getLogger(__name__).warning("%s", ask_for_zone(name_of(query.document), id))
    for match in matches:
        date = None if match.id in unclear else dates[match.id]
        yield replace(match, earlier=date.moment < own.moment) if date and own else match
