"""Putting stored documents before the queries that they may answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from indexer.analysis.analyser import analyse, syllables_of
from indexer.matching.alignment.prefilter import screened
from indexer.matching.matcher import Matcher
from indexer.search.ranking import Candidate, Ranking
from indexer.stores.protocol import Stored
from indexer.topics.centroids import Centroids

Asker = tuple[Ranking, bool]
"""A ranking, and whether it wants the document even if they share no text."""


@dataclass
class CandidateFilter:
    matcher: Matcher
    centroids: Centroids | None

    def cluster_of(self, stored: Stored) -> int | None:
        return self.centroids.cluster_of(stored.cluster) if self.centroids else None

    def examine(self, batch: Sequence[Stored], askers: Sequence[Sequence[Asker]]) -> None:
        """Most candidates share a stock phrase and no more, so they are screened before they are analysed."""
        chosen = [n for n, asking in enumerate(askers) if any(wanted for _, wanted in asking)]
        doubtful = sorted(set(range(len(batch))).difference(chosen))
        for n, syllables in zip(
            doubtful, syllables_of([batch[n].document.text for n in doubtful]), strict=True
        ):
            shingles = screened(syllables.folded)
            if any(ranking.screen.passes(shingles) for ranking, _ in askers[n]):
                chosen.append(n)
        for n, analysis in zip(chosen, analyse([batch[n].document for n in chosen]), strict=True):
            candidate = Candidate(batch[n].id, self.matcher.prepare(analysis), self.cluster_of(batch[n]))
            shingles = screened(analysis.body.syllables.folded)
            for ranking, wanted in askers[n]:
                # A table of figures shares few shingles with the next day's, so it is always aligned.
                tabular = candidate.side.is_tabular and ranking.side.is_tabular
                if (may_share := tabular or ranking.screen.passes(shingles)) or wanted:
                    ranking.consider(candidate, may_share)
