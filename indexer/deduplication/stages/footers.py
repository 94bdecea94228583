"""The stage that learns a corpus's footers: passages at the margin of many otherwise different documents.

One may be an article that many quote. No matter: it only stops a drop, and is judged whole where it is alone.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from indexer.analysis.analyser import analyse, syllables_of
from indexer.analysis.arrays import Hashes, Mask, run_bounds
from indexer.analysis.hashing import shingles
from indexer.deduplication.stages.bucket import Buckets, heads_of
from indexer.deduplication.work.folder import Place
from indexer.document import Document
from indexer.matching.alignment.stretches import in_runs
from indexer.matching.held import HOLDERS, SHINGLE, widely_held_among
from indexer.matching.matcher import Matcher

_SAMPLE = 32  # documents with one margin
_END = 10_000  # characters that are read at each end of a long one
_INDEX = np.dtype([("margin", "<u8"), ("start", "<i8"), ("end", "<i8")])


def learn(buckets: Buckets, _: Place, partition: int) -> list[tuple[int, Hashes]]:
    """Each margin that belongs to a footer, in order, with the footer's shingles."""

    @cache
    def footer_of(holders: tuple[int, ...]) -> Hashes:
        ends = list(map(_ends_of, buckets.corpus.documents(np.array(holders))))
        texts = [text.folded for text in syllables_of([document.text for document in ends])]
        if not len(widely_held_among(texts, texts)):
            return texts[0][:0]
        # Only now is it worth the analysis that tells a byline or a caption from a story.
        sides = map(Matcher().prepare, analyse(ends))
        return widely_held_among(texts, [side.syllables.folded[~side.asides] for side in sides])

    heads = heads_of(buckets.margins, partition, _SAMPLE, HOLDERS, buckets.sizes)
    samples = (heads[start:end] for start, end in pairwise(run_bounds(heads["key"]).tolist()))
    learnt = ((int(sample["key"][0]), footer_of(tuple(sample["number"].tolist()))) for sample in samples)
    return [(margin, footer) for margin, footer in learnt if len(footer)]


def _ends_of(document: Document) -> Document:
    text = document.text
    return document if len(text) <= 2 * _END else Document(f"{text[:_END]} {text[-_END:]}")


@dataclass(frozen=True)
class Footers:
    """All that were learnt, in two files that a task looks into without loading them."""

    place: Place

    def save(self, learnt: Iterable[tuple[int, Hashes]]) -> None:
        with self.place.beside("index").writing() as index, self.place.beside("shingles").writing() as file:
            end = 0
            for margin, footer in learnt:
                index.write(np.array([(margin, end, end + len(footer))], _INDEX).data)
                file.write(footer.astype("<u8").data)
                end += len(footer)

    def masks(self, texts: Sequence[Hashes], margins: Callable[[], Hashes]) -> list[Mask | None]:
        """Each text's syllables that are footer. None where there are none."""
        if not self.place.beside("index").path.stat().st_size:
            return [None] * len(texts)
        index = np.memmap(self.place.beside("index").path, _INDEX, "r")
        every = np.memmap(self.place.beside("shingles").path, "<u8", "r")
        masks: list[Mask | None] = []
        for text, own in zip(texts, margins(), strict=True):
            found = index.take([bisect_left(index["margin"], margin) for margin in own], mode="clip")
            mask = np.zeros(len(text), bool)
            for _, start, end in found[found["margin"] == own].tolist():
                mask |= in_runs(shingles(text, SHINGLE), np.asarray(every[start:end]), SHINGLE, len(text))
            masks.append(mask if mask.any() else None)
        return masks
