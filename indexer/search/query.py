"""One query, with all that is worked out before the store is asked."""

import os
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from indexer.document import Document
from indexer.matching.alignment.prefilter import Prefilter
from indexer.matching.compared_text import ComparedText
from indexer.matching.scoring.word_counts import Traits
from indexer.matching.verdicts.judgement import Judgement
from indexer.metadata import Filter


@dataclass(frozen=True, eq=False)
class Query:
    text: ComparedText
    prefilter: Prefilter
    filter: Filter
    clusters: list[int]
    """The nearest, as many as are probed. Empty where the index has none."""
    own_id: str | None
    """The stored document that is no match, since it is the query."""
    in_excerpts: bool = False
    """Whether it is for a review, which wants only passages, and so need not read a long candidate whole."""
    own_work: Container[Document] = ()
    """In a review, the stored documents that the class itself wrote."""

    @property
    def document(self) -> Document:
        return self.text.analysis.document

    @cached_property
    def traits(self) -> Traits:
        return Traits.of(self.text.analysis)

    def is_explained_by(self, copy: Judgement, source: ComparedText | None) -> bool:
        """Whether no other source need be sought for what this copy holds.

        In a review, a student's own work is no origin, and one that holds most of the text may be a draft.
        """
        if source and source.analysis.document in self.own_work:
            return False
        return not self.in_excerpts or 2 * len(copy.alignment) < len(self.text)

    def is_near(self, cluster: int | None) -> bool:
        """An unassigned document could be in any cluster."""
        return cluster is None or cluster in self.clusters

    def is_same_file(self, stored: Document) -> bool:
        """Whether the query was read from the file that a stored document's id names by another path.

        A relative id may have been given in another folder. It then counts only if it has a folder in it,
        the query's path ends with it, and the text is the same: many students hand in a `report.docx`.
        """
        if not (self._path and stored.id):
            return False
        if os.path.isfile(stored.id):  # noqa: PTH113, as Path raises on a name that no file could have
            return os.path.realpath(stored.id) == self._path
        parts = PurePath(stored.id).parts
        ends_with_it = len(parts) > 1 and PurePath(self._path).parts[-len(parts) :] == parts
        return ends_with_it and stored.text == self.document.text

    @cached_property
    def _path(self) -> str | None:
        id = self.own_id
        is_file = id and id == self.document.origin and os.path.isfile(id)  # noqa: PTH113
        return os.path.realpath(id) if id and is_file else None
