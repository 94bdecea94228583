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
from indexer.analysis.arrays import Hashes, Mask, run_bounds, true_runs
from indexer.analysis.hashing import shingles
from indexer.deduplication.stages.bucket import Buckets, heads_of
from indexer.deduplication.work.folder import Place
from indexer.document import Document
from indexer.matching.alignment.stretches import in_runs
from indexer.matching.held import HOLDERS
from indexer.matching.matcher import Matcher

_SAMPLE = 32  # documents with one margin
_END = 10_000  # characters that are read at each end of a long one
_SHINGLE = 5
_UNEDITED = 3  # syllables in a row that many hold, and that so are no text of a document's own
_AT_AN_END, _WITHIN = 5, 12  # syllables in a row that are: fewer may be edits
_INDEX = np.dtype([("margin", "<u8"), ("start", "<i8"), ("end", "<i8")])


def learn(buckets: Buckets, _: Place, partition: int) -> list[tuple[int, Hashes]]:
    """Each margin that belongs to a footer, in order, with the footer's shingles."""

    @cache
    def footer_of(holders: tuple[int, ...]) -> Hashes:
        ends = list(map(_ends_of, buckets.corpus.documents(np.array(holders))))
        texts = [text.folded for text in syllables_of([document.text for document in ends])]
        if not len(held_by_different(texts, texts)):
            return texts[0][:0]
        # Only now is it worth the analysis that tells a byline or a caption from a story.
        sides = map(Matcher().prepare, analyse(ends))
        return held_by_different(texts, [side.syllables.folded[~side.asides] for side in sides])

    heads = heads_of(buckets.margins, partition, _SAMPLE, HOLDERS, buckets.sizes)
    samples = (heads[start:end] for start, end in pairwise(run_bounds(heads["key"]).tolist()))
    learnt = ((int(sample["key"][0]), footer_of(tuple(sample["number"].tolist()))) for sample in samples)
    return [(margin, footer) for margin, footer in learnt if len(footer)]


def _ends_of(document: Document) -> Document:
    text = document.text
    return document if len(text) <= 2 * _END else Document(f"{text[:_END]} {text[-_END:]}")


def held_by_different(texts: Sequence[Hashes], without_asides: Sequence[Hashes]) -> Hashes:
    """The shingles that many different texts hold. Copies of one article count as one holder."""
    common = _held_by_many(texts, _UNEDITED)
    holders, seen = [], set[int]()
    for text, story in zip(texts, without_asides, strict=True):
        own = set[int]()
        for start, end in zip(*true_runs(~_covered(story, common, _UNEDITED)), strict=True):
            if end - start >= (_AT_AN_END if start == 0 or end == len(story) else _WITHIN):
                own.update(shingles(story[start:end], 2).tolist())
        if 2 * len(own & seen) < len(own):
            holders.append(text)
        seen |= own
    return _held_by_many(holders, _SHINGLE)


def _held_by_many(texts: Sequence[Hashes], size: int) -> Hashes:
    held = [np.unique(shingles(text, size)) for text in texts]
    distinct, counts = np.unique(np.concatenate([np.empty(0, np.uint64), *held]), return_counts=True)
    return distinct[counts >= HOLDERS]


def _covered(text: Hashes, listed: Hashes, size: int) -> Mask:
    return in_runs(shingles(text, size), listed, size, len(text))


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
                mask |= _covered(text, np.asarray(every[start:end]), _SHINGLE)
            masks.append(mask if mask.any() else None)
        return masks
