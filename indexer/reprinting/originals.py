"""Tying each copy to one original, among the pairs that the stages of `dedupe` bring together."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Floats, Ints
from indexer.deduplication.stages.bucket import (
    ASKED,
    MEMBER,
    RANK,
    Buckets,
    pair_up,
    places_in_runs,
    run_members,
    scatter,
)
from indexer.deduplication.stages.candidates import distinct_pairs
from indexer.deduplication.stages.signatures import SKETCH, sketches_of
from indexer.deduplication.work.corpus import Corpus, Part
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.runner import Runner
from indexer.deduplication.work.shuffle import Rows, as_rows
from indexer.pipeline.batching import batched
from indexer.pipeline.observer import Observer
from indexer.reprinting import furniture
from indexer.reprinting.articles import Article, Fields
from indexer.reprinting.credits import gives_as_source
from indexer.reprinting.taking import Story, Taken, taken_by

_AGREEMENT = 0.15  # of two signatures: texts that share a quarter of each have about this
_RUNS = 2  # of those that an article asks for
_TRIED = 4  # articles of other outlets, from each way of finding them
_AS_MUCH = 0.8  # of the most that an excerpt has of any article
_PAIRS_AT_ONCE, _COMPARED_AT_ONCE, _OUTLETS_AT_ONCE = 20_000, 256, 64

Item = TypeVar("Item")
Pair = tuple[int, int]
"""The numbers of a later article and an earlier one."""


class _Compared(NamedTuple):
    pair: Pair
    taken: Taken
    is_reversed: bool
    """Whether the earlier gives the later's outlet as its source: a site's time may be that of an update."""


def sketch(fields: Fields, _: Place, part: Part) -> tuple[list[Article], int]:
    """A part's articles and how many syllables they have. Their sketches and runs are saved beside it."""
    sketches, articles = np.zeros(part.size, SKETCH), list[Article]()
    with part.place.beside("runs").writing() as runs:
        for batch in batched(part.documents()):
            texts = enumerate(syllables_of([document.text for document in batch]), len(articles))
            if worded := {row: text for row, text in texts if len(text)}:
                sketches[list(worded)] = sketches_of(list(worded.values()))
                runs.writelines(run_members(text.folded, 0, row) for row, text in worded.items())
            articles += map(fields.article_of, batch)
    with part.place.beside("sketches").writing() as file:
        file.write(sketches.data)
    return articles, int(sketches["syllables"].sum())


@dataclass
class Tracing:
    buckets: Buckets
    articles: Sequence[Article]
    runner: Runner
    observer: Observer

    def originals(self, order: Sequence[int], ours: Collection[str]) -> dict[Pair, Taken]:
        """Each copy with its original, which may be its own outlet's. `order` has the earliest first."""
        ranks = np.zeros(len(self.articles), RANK)
        ranks[order] = np.arange(1, len(order) + 1)
        pairs, tried, turns = self._likely_pairs(ranks), set[Pair](), ranks.astype(float)
        learnt = self._furniture({self.articles[number].outlet for pair in pairs for number in pair}, order)
        found, best = dict[Pair, Taken](), dict[int, int]()
        while pairs:
            self.observer.begin("Comparing", len(pairs))
            by_original = sorted(pairs, key=lambda pair: pair[::-1])
            for (copy, original), taken, is_reversed in self._compared(by_original, learnt, len(tried)):
                found[copy, original] = taken
                if is_reversed:
                    turns[original] = max(turns[original], turns[copy] + 0.5)
            tried |= pairs
            pairs = {(original, copy) for copy, original in found if turns[original] > turns[copy]}
            found = {pair: taken for pair, taken in found.items() if pair[::-1] not in pairs}
            best = self._best(found, turns, ours)
            # A copy of a copy is set against that one's original too.
            pairs = (pairs | {(copy, best[one]) for copy, one in found if one in best}) - tried
        return {pair: found[pair] for pair in best.items()}

    def _best(self, found: Mapping[Pair, Taken], turns: Floats, ours: Collection[str]) -> dict[int, int]:
        """Each copy's original: the earliest that it reprints, or else of those that it has most of.

        A digest of several articles is tied to one of ours, unless that is itself a copy.
        """
        sources: dict[int, dict[int, Taken]] = defaultdict(dict)
        for (copy, original), taken in found.items():
            sources[copy][original] = taken

        def best(of: Mapping[int, Taken]) -> int:
            most = max(taken.syllables for taken in of.values())
            reprinted = [one for one in of if of[one].kind == "reprint"]
            our_own = [one for one in of if self.articles[one].outlet in ours and one not in sources]
            excerpted = [one for one in of if of[one].syllables >= _AS_MUCH * most]
            return min(reprinted or our_own or excerpted, key=turns.__getitem__)

        return {copy: best(of) for copy, of in sources.items()}

    def _likely_pairs(self, ranks: NDArray[np.uint32]) -> set[Pair]:
        """Only a later article asks for an earlier one, so a short original asks again with time reversed."""
        onward, each, corpus = self.buckets, self.runner.each, self.buckets.corpus
        back = replace(onward, place=onward.place / "back")
        names = {outlet: number for number, outlet in enumerate({one.outlet for one in self.articles})}
        (outlets := onward.place / "outlets").save(np.array([names[one.outlet] for one in self.articles]))
        for buckets, order in (onward, ranks), (back, np.where(ranks, ranks.max() + 1 - ranks, 0)):
            with buckets.ranks.writing() as file:
                file.write(order.data)
        self.observer.begin("Pairing", len(corpus))
        for count in each(partial(_scatter, onward, back), onward.bands.stage, corpus.blocks):
            self.observer.advance(count)
        for buckets, members in (onward, onward.bands), (onward, onward.runs), (back, back.runs):
            list(
                each(
                    partial(pair_up, buckets, members),
                    buckets.pairs(members).stage,
                    range(members.partitions),
                )
            )
        return set(
            chain(*each(partial(_choose, onward, back, outlets), onward.place / "chosen", corpus.blocks))
        )

    def _furniture(self, outlets: set[str], order: Sequence[int]) -> dict[str, Place]:
        """Where that of each outlet is saved."""
        corpus, stage, numbers = self.buckets.corpus, self.buckets.place / "furniture", defaultdict(list)
        for number in sorted(order):
            if (outlet := self.articles[number].outlet) in outlets:
                numbers[outlet].append(number)
        places = {outlet: stage / f"outlet-{place}" for place, outlet in enumerate(numbers)}
        samples = [(places[one], furniture.sample_of(corpus, self.articles, numbers[one])) for one in numbers]
        list(
            self.runner.each(partial(furniture.learn, corpus), stage, _in_batches(samples, _OUTLETS_AT_ONCE))
        )
        return places

    def _compared(self, pairs: Sequence[Pair], learnt: Mapping[str, Place], turn: int) -> Iterator[_Compared]:
        batches = _in_batches(pairs, _COMPARED_AT_ONCE)
        outlets = ({one: self.articles[one].outlet for one in chain(*batch)} for batch in batches)
        tasks = (
            (batch, of, {outlet: learnt[outlet] for outlet in of.values()})
            for batch, of in zip(batches, outlets, strict=True)
        )
        results = self.runner.each(
            partial(_compare, self.buckets.corpus), self.buckets.place / f"compared-{turn}", tasks
        )
        for batch, taken in zip(batches, results, strict=True):
            yield from taken
            self.observer.advance(len(batch))


def _in_batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def _scatter(onward: Buckets, back: Buckets, place: Place, block: int) -> int:
    """As `dedupe` does, and the saved runs too, now that their articles have numbers and ranks."""
    numbers, first, pieces = onward.corpus.numbers_in(block), 0, [np.empty(0, MEMBER)]
    for part, _ in onward.corpus.by_part(numbers):
        pieces.append(np.fromfile(part.place.beside("runs").path, MEMBER))
        pieces[-1]["number"] += first
        first += part.size
    saved = np.concatenate(pieces)
    for buckets in onward, back:
        ranks = buckets.ranks_in(block)[saved["number"]]
        members = as_rows(MEMBER, saved["key"], saved["rank"] | ranks, numbers[saved["number"]])[ranks > 0]
        buckets.runs.write(block, [(members, buckets.runs.partition_of(members["key"]))])
    return scatter(onward, place, block)


def _choose(onward: Buckets, back: Buckets, outlets: Place, _: Place, block: int) -> list[Pair]:
    """The likest articles of other outlets; and one of its own, lest it be taken for its copier's copy."""
    outlet_of = outlets.load()

    def likest(pairs: Rows, likeness: Floats, is_own: bool = False) -> list[Pair]:
        pairs = pairs[np.lexsort((pairs["target_rank"], -likeness, pairs["number"]))]
        pairs = pairs[(outlet_of[pairs["number"]] == outlet_of[pairs["target"]]) == is_own]
        pairs = pairs[places_in_runs(pairs["number"]) < (1 if is_own else _TRIED)]
        return list(zip(pairs["number"].tolist(), pairs["target"].tolist(), strict=True))

    earlier = _alike(onward, block), _holding(onward, block, _RUNS)
    chosen = [pair for found in earlier for pair in likest(*found)]
    suspects = {copy for copy, _ in chosen}
    chosen += [pair for found in earlier for pair in likest(*found, is_own=True) if pair[0] in suspects]
    later, counts = _holding(back, block, ASKED // 2)
    ours, theirs = (_sketches(back, later[side], "syllables") for side in ("number", "target"))
    is_inside = theirs >= 2 * ours
    return chosen + [(copy, original) for original, copy in likest(later[is_inside], counts[is_inside])]


def _alike(buckets: Buckets, block: int) -> tuple[Rows, Floats]:
    """The agreement is rounded, so that the earliest of several that are about as like comes first."""
    pairs, _ = distinct_pairs(buckets.pairs(buckets.bands).read_whole(block))
    agreement = np.zeros(len(pairs))
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        ours, theirs = (_sketches(buckets, pairs[some][side], "signature") for side in ("number", "target"))
        agreement[some] = (ours == theirs).mean(axis=1)
    return pairs[agreement >= _AGREEMENT], agreement[agreement >= _AGREEMENT].round(1)


def _holding(buckets: Buckets, block: int, least: int) -> tuple[Rows, Floats]:
    """The pairs whose target has so many of the runs that were asked for, and what share of them."""
    pairs, counts = distinct_pairs(buckets.pairs(buckets.runs).read_whole(block))
    return pairs[counts >= least], counts[counts >= least] / ASKED


def _sketches(buckets: Buckets, numbers: Ints, column: str) -> NDArray[np.integer]:
    return buckets.corpus.rows("sketches", SKETCH, numbers)[column]


def _compare(
    corpus: Corpus, _: Place, task: tuple[Sequence[Pair], Mapping[int, str], Mapping[str, Place]]
) -> list[_Compared]:
    pairs, outlets, learnt = task
    numbers, loaded = sorted(outlets), {outlet: place.load() for outlet, place in learnt.items()}
    documents = list(corpus.documents(np.array(numbers)))
    texts = (text for batch in batched(documents) for text in syllables_of([one.text for one in batch]))
    stories = {
        number: Story(document, text, loaded[outlets[number]])
        for number, document, text in zip(numbers, documents, texts, strict=True)
    }

    def credits(one: int, other: int, end: int) -> bool:
        return gives_as_source(stories[one].document, stories[other].document, outlets[other], end)

    def is_reversed(later: int, earlier: int, ends: tuple[int, int]) -> bool:
        is_other = outlets[later] != outlets[earlier]
        return is_other and credits(earlier, later, ends[1]) and not credits(later, earlier, ends[0])

    return [
        _Compared(pair, taken, is_reversed(*pair, taken.ends))
        for pair in pairs
        if (taken := taken_by(stories[pair[0]], stories[pair[1]]))
    ]
