"""The stage that learns a corpus's footers: passages at the margin of many otherwise different documents."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Hashes, Mask, among, run_bounds, true_runs
from indexer.analysis.hashing import shingles
from indexer.deduplication.stages.bucket import Buckets, heads_of
from indexer.deduplication.work.folder import Place
from indexer.document import Document
from indexer.matching.verdicts.boilerplate import HOLDERS

_SAMPLE = 32  # documents with one margin
_END = 10_000  # characters that are read at each end of a long one
_SHINGLE = 5
_WORDS, _CLAUSE = 5, 12  # syllables in a row: a text's own at all, and enough to be a story
_MARGINAL_IN = 3  # holders
_LONGEST = 400  # syllables: what is longer, and most of its holders, is an article
_INDEX = np.dtype([("margin", "<u8"), ("start", "<i8"), ("end", "<i8")])


def learn(buckets: Buckets, _: Place, partition: int) -> list[tuple[int, Hashes]]:
    """Each margin that belongs to a footer, in order, with the footer's shingles."""

    @cache
    def footer_of(holders: tuple[int, ...]) -> Hashes:
        texts = syllables_of(list(map(_ends_of, buckets.corpus.documents(np.array(holders)))))
        return footer_among([text.folded for text in texts])

    heads = heads_of(buckets.margins, partition, _SAMPLE, HOLDERS, buckets.sizes)
    samples = (heads[start:end] for start, end in pairwise(run_bounds(heads["key"]).tolist()))
    learnt = ((int(sample["key"][0]), footer_of(tuple(sample["number"].tolist()))) for sample in samples)
    return [(margin, footer) for margin, footer in learnt if len(footer)]


def _ends_of(document: Document) -> str:
    text = document.text
    return text if len(text) <= 2 * _END else f"{text[:_END]} {text[-_END:]}"


def footer_among(texts: Sequence[Hashes]) -> Hashes:
    """The shingles that many different texts hold, unless they are an article that was widely copied."""
    common = _held_by_many(texts)
    shared = [_covered(text, common) for text in texts]
    holders, seen = [], set[int]()
    for text, mask in zip(texts, shared, strict=True):
        own = set(shingles(text[~mask], 3).tolist())
        if _longest_run(~mask) >= _CLAUSE and 2 * len(own & seen) < len(own):
            holders.append(text)
        seen |= own
    footer = _held_by_many(holders)
    masks = [mask for text in holders if (mask := _covered(text, footer)).any()]
    if sum(3 * np.count_nonzero(mask) <= 2 * len(mask) for mask in masks) >= _MARGINAL_IN:
        return footer
    # It is most of nearly every holder. A footer then follows their stories, and is never published alone.
    follows = sum(not mask[:_CLAUSE].any() for mask in masks) >= HOLDERS
    is_alone = any(_longest_run(~_covered(text, footer)) < _WORDS for text in texts)
    return footer if follows and not is_alone and len(footer) <= _LONGEST else footer[:0]


def _held_by_many(texts: Sequence[Hashes]) -> Hashes:
    held = [np.unique(shingles(text, _SHINGLE)) for text in texts]
    distinct, counts = np.unique(np.concatenate([np.empty(0, np.uint64), *held]), return_counts=True)
    return distinct[counts >= HOLDERS]


def _covered(text: Hashes, listed: Hashes) -> Mask:
    found, mask = among(shingles(text, _SHINGLE), listed), np.zeros(len(text), bool)
    for offset in range(_SHINGLE):
        mask[offset : offset + len(found)] |= found
    return mask


def _longest_run(mask: Mask) -> int:
    starts, ends = true_runs(mask)
    return int((ends - starts).max(initial=0))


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
                mask |= _covered(text, np.asarray(every[start:end]))
            masks.append(mask if mask.any() else None)
        return masks
