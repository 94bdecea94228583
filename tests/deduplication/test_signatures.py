"""The sketches of a batch, against their plain definition."""

import numpy as np
import pytest

from indexer.analysis.analyser import syllables_of
from indexer.analysis.hashing import shingles
from indexer.deduplication.stages.signatures import BINS, MARGINS, ROUNDS, SALTS, mixed, sketches_of
from tests.articles import article, excerpt


def plain_signature(folded):
    items = mixed(shingles(np.append(folded, np.zeros(2, np.uint64)), 3)).tolist()
    least = {}
    for turn, salt in enumerate(SALTS[:ROUNDS].tolist()):
        for hash in (item * salt % 2**64 for item in items):
            bin, value = (hash >> 32) * BINS >> 32, (turn, hash % 2**32)
            least[bin] = min(least.get(bin, value), value)
    return [
        (least[bin][1] if bin in least else min(item * salt % 2**64 for item in items) >> 32) % 2**16
        for bin, salt in enumerate(SALTS[ROUNDS:].tolist())
    ]


def plain_margins(text):
    for length, window in MARGINS:
        runs = shingles(np.where(text.numbers, np.uint64(1), text.folded), length)
        yield from (mixed(np.sort(end))[0] if len(runs) else 0 for end in (runs[:window], runs[-window:]))


def test_a_batch_gives_each_text_its_own_sketch():
    lengths = (1, 700, 2, 23, 24, 48, 150)
    texts = syllables_of([*(article(n, n) for n in lengths), "ha " * 2000, f"{article(0, 30)} 12 lần"])
    for text, sketch in zip(texts, sketches_of(texts), strict=True):
        assert sketch["signature"].tolist() == plain_signature(text.folded)
        assert sketch["margins"].tolist() == list(plain_margins(text))
        assert np.bitwise_count(sketch["figures"]).sum() == text.numbers.sum()


@pytest.mark.parametrize("length", [30, 3000])
@pytest.mark.parametrize(("shift", "jaccard"), [(0, 1), (1 / 3, 0.5), (1, 0)])
def test_signatures_estimate_the_jaccard_index(length, shift, jaccard):
    text, start = article("long", 2 * length), round(shift * length)
    a, b = sketches_of(syllables_of([excerpt(text, 0, length), excerpt(text, start, start + length)]))
    assert np.mean(a["signature"] == b["signature"]) == pytest.approx(jaccard, abs=0.15)
