"""Documents to what the stores write."""

from collections.abc import Sequence
from dataclasses import dataclass

from indexer.analysis.analyser import analyse
from indexer.analysis.fingerprints import as_terms, fingerprints, possible_fingerprints
from indexer.analysis.results import Analysis
from indexer.document import Document
from indexer.indexing.profile import profile_of
from indexer.topics.centroids import Centroids

SHORT_TEXT = 60
"""A text of fewer syllables has too few fingerprints to be found by, so all its shingles are used."""
SENTENCE_MARK = "sentence"
"""A text under half as long would still be outscored by longer ones that share stock phrases with a query.
So its shingles go in `body_hash` too, where it has no such rivals, with this term, which finds them all.
"""

Prepared = tuple[dict[str, str], str | None, bytes]
"""A document's token fields, its cluster label and its profile."""


@dataclass
class Preparer:
    centroids: Centroids | None

    def __call__(self, documents: Sequence[Document]) -> list[Prepared | None]:
        """None for an empty document."""
        return [None if one.is_empty else self.prepare(one) for one in analyse(documents, with_terms=True)]

    def prepare(self, analysis: Analysis) -> Prepared:
        syllables = analysis.body.syllables
        folded = syllables.folded
        terms = as_terms(
            possible_fingerprints(folded, 1) if len(folded) < SHORT_TEXT else fingerprints(folded)
        )
        whole = (
            f"{syllables.hash} {SENTENCE_MARK} {terms}" if 2 * len(folded) < SHORT_TEXT else syllables.hash
        )
        tokens = searchable_words(analysis) | {"fingerprints": terms, "body_hash": whole}
        label = self.centroids.label(self.centroids.nearest(analysis)[0]) if self.centroids else None
        return tokens, label, profile_of(analysis)


def searchable_words(analysis: Analysis) -> dict[str, str]:
    """The title's words help to find candidates. The measure keeps them apart from the body's."""
    body, title = analysis.body.terms, analysis.title.terms if analysis.title else {}
    return {field: f"{title[field]} {terms}".strip() if title else terms for field, terms in body.items()}
