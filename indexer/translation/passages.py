"""The translated passages of a pair of texts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Ints, Mask
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.reworded.passages import Stretch
from indexer.matching.verdicts.judgement import Judgement
from indexer.stores.protocol import Neighbour, Vectors, nearest_rows
from indexer.translation.chains import MOST_JOINED, Link, Side, chains
from indexer.translation.encoder import Encoder, encoder_for
from indexer.translation.model import DIMENSIONS
from indexer.translation.sentences import Sentences

_NEAREST = 10  # sentences that are looked at for each of the query's
_LEAST_COSINE, _LEAST_SUM = 0.55, 1.35  # of a sign, and of two that follow each other
_SENTENCES_APART, _CHARACTERS_APART = 3, 1000
_ALONG, _ACROSS = 3, 2  # sentences around a sign that are looked at
_AROUND = np.array([(n, n + off) for n in range(-_ALONG, _ALONG + 1) for off in range(-_ACROSS, _ACROSS + 1)])
_LEAST_COUNTERPART = 0.585  # a translation's mean is about 0.67; that of two accounts of one thing, 0.55
_LINKS_READ = 8  # of a chain, word by word


class Sign(NamedTuple):
    """A sentence of the query, by number, is near the one that starts at this place in a source's text."""

    sentence: int
    start: int
    cosine: float


def _in_step(signs: Iterable[Sign]) -> list[Sign]:
    """Those of one source's signs that follow or lead another closely, in both texts."""
    ordered, kept = sorted(one for one in signs if one.cosine >= _LEAST_COSINE), set()
    for place, sign in enumerate(ordered):
        end = bisect_right(ordered, sign.sentence + _SENTENCES_APART, place, key=lambda one: one.sentence)
        for later in ordered[place:end]:
            follows = later.sentence > sign.sentence and 0 < later.start - sign.start <= _CHARACTERS_APART
            if follows and sign.cosine + later.cosine >= _LEAST_SUM:
                kept |= {sign, later}
    return sorted(kept)


Nearest = Callable[[Vectors, bool, int], list[list[Neighbour]]]
"""Gives each vector's nearest sentences, so many, among those that are Vietnamese or are not."""


class Translatable:
    """What is left of a query outside `left_out`. Only that is ever encoded."""

    def __init__(self, text: ComparedText, left_out: Mask, encoder: Encoder, min_passage: int) -> None:
        self._sentences = Sentences(text.analysis, left_out)
        self._left_out, self._encoder, self._min_passage = left_out, encoder, min_passage

    def signs(self, nearest: Nearest, languages: Collection[bool] = (True, False)) -> dict[str, list[Sign]]:
        """By id, for the texts that are worth reading. They have sentences only in `languages`."""
        signs: dict[str, list[Sign]] = defaultdict(list)
        for is_vietnamese in languages:
            if len(numbers := self._sentences.in_language(not is_vietnamese)) > 1:
                found = nearest(self._encoder.encode(self._sentences.texts(numbers)), is_vietnamese, _NEAREST)
                for number, neighbours in zip(numbers.tolist(), found, strict=True):
                    for id, start, cosine in neighbours:
                        signs[id].append(Sign(number, start, cosine))
        return {id: kept for id, own in signs.items() if (kept := _in_step(own))}

    def stretches(self, source: ComparedText, signs: Sequence[Sign]) -> list[Stretch]:
        """Its passages that translate the source, in order. The source is encoded only near the signs."""
        ours, theirs = self._sentences, Sentences(source.analysis, source.excluded)
        seeds = np.array([(one.sentence, theirs.starts.searchsorted(one.start)) for one in signs])
        cells = np.unique((seeds[:, None] + _AROUND).reshape(-1, 2), axis=0)
        cells = cells[((cells >= 0) & (cells < (len(ours), len(theirs)))).all(axis=1)]
        found = chains(self._side(ours, cells[:, 0]), self._side(theirs, cells[:, 1]), cells)
        faithful = (chain for chain in found if self._has_its_words(chain, theirs))
        stretches = (list(self._stretches_of(chain, theirs)) for chain in faithful)
        long_enough = (own for own in stretches if sum(b - a + 1 for a, b, _, _ in own) >= self._min_passage)
        return sorted(stretch for own in long_enough for stretch in own)

    def _has_its_words(self, chain: list[Link], theirs: Sentences) -> bool:
        """Two writers may make the same points in the same order, but each adds what the other has not."""
        counterparts = [
            self._encoder.counterparts(
                tuple(self._sentences.texts(np.arange(link.start, link.end))),
                tuple(theirs.texts(np.arange(link.source_start, link.source_end))),
            )
            for link in chain[:: ceil(len(chain) / _LINKS_READ)]
        ]
        return bool(np.sum(np.concatenate(counterparts) - _LEAST_COUNTERPART) > 0)

    def _side(self, sentences: Sentences, wanted: Ints) -> Side:
        numbers = np.unique(np.clip(wanted[:, None] + np.arange(-1, MOST_JOINED + 1), 0, len(sentences) - 1))
        vectors = np.zeros((len(sentences), DIMENSIONS), np.int8)
        vectors[numbers] = self._encoder.encode(sentences.texts(numbers))
        return Side(vectors, sentences.lengths, sentences.is_vietnamese)

    def _stretches_of(self, chain: list[Link], theirs: Sentences) -> Iterator[Stretch]:
        """It breaks at a sentence of the query's own, and at what is left out."""
        ours, run = self._sentences, None
        for link in chain:
            there = int(theirs.firsts[link.source_start]), int(theirs.lasts[link.source_end - 1])
            for number in range(link.start, link.end):
                first, last = int(ours.firsts[number]), int(ours.lasts[number])
                if run and run[1] == ours.lasts[number - 1] and not self._left_out[run[1] : first].any():
                    run = run[0], last, run[2], there[1]
                else:
                    yield from [run] if run else ()
                    run = first, last, *there
        yield from [run] if run else ()


class Pool:
    """Texts by id that are searched with no index. A language's sentences are encoded when first needed."""

    def __init__(self, texts: Mapping[str, ComparedText], encoder: Encoder) -> None:
        self._sentences = {id: Sentences(text.analysis, text.excluded) for id, text in texts.items()}
        self.encoder = encoder
        self._encoded: dict[tuple[str, bool], Vectors] = {}

    def signs_for(self, query: Translatable, but: str | None = None) -> dict[str, list[Sign]]:
        others = {id: own for id, own in self._sentences.items() if id != but}
        languages = {one for own in others.values() for one in (True, False) if len(own.in_language(one)) > 1}
        return query.signs(partial(self._nearest, others), sorted(languages))

    def _nearest(
        self, texts: Mapping[str, Sentences], vectors: Vectors, is_vietnamese: bool, limit: int
    ) -> list[list[Neighbour]]:
        places = []
        for id, own in texts.items():
            numbers = own.in_language(is_vietnamese)
            places += [(id, start) for start in own.starts[numbers].tolist()]
            if (id, is_vietnamese) not in self._encoded:
                self._encoded[id, is_vietnamese] = self.encoder.encode(own.texts(numbers))
        among = np.concatenate([self._encoded[id, is_vietnamese] for id in texts])
        return [[Neighbour(*places[n], cos) for n, cos in own] for own in nearest_rows(vectors, among, limit)]


def with_translated(judgement: Judgement, stretches: Sequence[Stretch]) -> Judgement:
    """They make a pair `partial`, and no more."""
    if stretches and judgement.verdict == "related":
        judgement = replace(judgement, verdict="partial", reason="translated")
    return replace(judgement, translated=tuple(stretches))


def matched(text: ComparedText, judgements: Iterable[Judgement]) -> Mask:
    """The syllables that these pairs hold word for word, or reworded."""
    mask = np.zeros(len(text), bool)
    for judgement in judgements:
        for first, last, _, _ in (*judgement.alignment.stretches, *judgement.reworded):
            mask[first : last + 1] = True
    return mask


class TranslatingMatcher(Matcher):
    """Finds a pair's translated passages too, with no index."""

    def judge(self, query: ComparedText, match: ComparedText) -> Judgement:
        judgement, encoder = super().judge(query, match), encoder_for(self.evidence.translation_model)
        rest = Translatable(
            query, query.excluded | matched(query, [judgement]), encoder, self.evidence.min_passage
        )
        signs = Pool({"": match}, encoder).signs_for(rest)
        return with_translated(judgement, rest.stretches(match, signs[""])) if signs else judgement
