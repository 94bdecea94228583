"""What an outlet prints in many different articles: prompts, footers, and notices in place of a body."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Hashes, Ints, Mask
from indexer.analysis.hashing import shingles
from indexer.deduplication.stages.signatures import SKETCH
from indexer.deduplication.work.corpus import Corpus
from indexer.deduplication.work.folder import Place
from indexer.matching.alignment.stretches import in_runs
from indexer.matching.held import HOLDERS, Holders
from indexer.pipeline.batching import batched
from indexer.reprinting.articles import Article

NOTICE = 150
"""The most syllables that furniture is taken to have, unless `HOLDERS` articles have it."""

_FEW = 3  # articles: two may be a story and its update
_RUN = 12  # syllables: shorter runs recur in any outlet's prose
_SPREAD, _MOST = 16, 400  # articles of one outlet that are read


class Furniture(NamedTuple):
    """The runs of syllables that a few of one outlet's articles hold, and those that many do."""

    in_few: Hashes
    in_many: Hashes

    def of(self, text: Hashes) -> Mask:
        """An outlet may well run one story under three headlines, so a long text needs many holders."""
        runs = shingles(text, _RUN)
        held = in_runs(runs, self.in_few, _RUN, len(text))
        return held if np.count_nonzero(held) <= NOTICE else in_runs(runs, self.in_many, _RUN, len(text))


def learn(corpus: Corpus, _: Place, samples: Iterable[tuple[Place, Ints]]) -> None:
    """Saves at each place the furniture of one outlet, from a sample of its articles."""
    for place, sample in samples:
        batches = batched(corpus.documents(sample))
        texts = (text.folded for batch in batches for text in syllables_of([one.text for one in batch]))
        holders = Holders(texts, _RUN)
        place.save(Furniture(holders.held_by(_FEW), holders.held_by(HOLDERS)))


def sample_of(corpus: Corpus, articles: Sequence[Article], numbers: Sequence[int]) -> Ints:
    """Of one outlet's articles, those that begin or end alike, and a few from all along.

    A story counts once, however often it was crawled and at however many addresses it stands. A notice may
    have one title at all of them.
    """
    sketches = corpus.rows("sketches", SKETCH, np.array(numbers))
    lengths = sketches["syllables"].tolist()
    pages = {articles[number].page: place for place, number in enumerate(numbers)}
    different = {
        page if lengths[place] <= NOTICE else articles[numbers[place]].headline: place
        for page, place in pages.items()
    }
    places = list(different.values())
    alike: dict[int, list[int]] = defaultdict(list)
    for place, keys in zip(
        places, np.column_stack((sketches["wording"], sketches["margins"]))[places].tolist(), strict=True
    ):
        for key in set(keys) - {0}:
            alike[key].append(place)
    chosen = set(places[:: -(-len(places) // _SPREAD)])
    for group in sorted(alike.values(), key=len, reverse=True):
        if len(group) >= _FEW and len(chosen) < _MOST:
            chosen.update(group[:HOLDERS])
    return np.array(numbers)[sorted(chosen)] if len(places) >= _FEW else np.empty(0, np.int64)
