"""What stands for a text when likely pairs are sought: a MinHash signature, its figures and its margins."""

from collections.abc import Sequence

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, ranges
from indexer.analysis.hashing import MULTIPLIER, WORD, hash_text, shingles
from indexer.analysis.results import Syllables
from indexer.analysis.tokenising import shapes
from indexer.compiling import compiled
from indexer.deduplication.work.shuffle import Rows

BINS = 126
SHINGLE = 3
ROUNDS = 3
SALTS = np.array([hash_text(str(number)) | 1 for number in range(ROUNDS + BINS)], np.uint64)
MARGINS = ((24, 1), (24, 32), (48, 128))
"""At each end of a text: the length of a run of syllables, and of how many runs the least is taken."""

SKETCH = np.dtype(
    [
        ("signature", "<u2", BINS),  # two agree in about the share of bins that is their Jaccard index
        ("syllables", "<i4"),
        ("wording", "<u8"),  # equal for the same syllables, accents aside
        ("figures", "<u8", 4),  # a bit for each number that it holds
        ("margins", "<u8", 2 * len(MARGINS)),  # 0 where the text is too short
    ]
)

_HALF, _LOW = 32, 2**32 - 1
_EMPTY = ROUNDS << _HALF
_GAP = np.zeros(SHINGLE - 1, np.uint64)  # after each text, so that even one syllable begins a shingle


def mixed(hashes: Hashes) -> Hashes:
    """One to one, with every bit stirred into the others."""
    stirred = (hashes ^ hashes >> _HALF) * MULTIPLIER
    stirred ^= stirred >> _HALF
    return stirred


def sketches_of(texts: Sequence[Syllables]) -> Rows:
    """None of the texts may be empty."""
    sketches = np.zeros(len(texts), SKETCH)
    lengths = np.array(list(map(len, texts)), np.int64)
    starts = lengths.cumsum() - lengths
    spaced = np.concatenate([piece for text in texts for piece in (text.folded, _GAP)])
    places = ranges(starts + len(_GAP) * np.arange(len(texts)), lengths)
    folded, items = spaced.take(places), mixed(shingles(spaced, SHINGLE).take(places))
    numbers = np.flatnonzero(np.concatenate([text.shapes for text in texts]) & shapes.NUMBER)
    figures = np.zeros((len(texts), 256), bool)
    figures[starts.searchsorted(numbers, "right") - 1, folded[numbers] >> np.uint64(56)] = True
    folded[numbers] = 1  # a footer may give the day, or a count of views
    least = np.full(len(texts) * BINS, _EMPTY)
    _sign(items, np.append(starts, len(items)), SALTS, least)
    sketches["signature"] = least.astype(np.uint16).reshape(-1, BINS)
    sketches["syllables"] = lengths
    sketches["wording"] = np.add.reduceat(items, starts)
    sketches["figures"] = np.packbits(figures, axis=1).view("<u8")
    sketches["margins"] = _margins(folded, starts, lengths)
    return sketches


@compiled
def _sign(items: Hashes, bounds: Ints, salts: Hashes, least: Ints) -> None:
    """Fast similarity sketching (Dahlgaard, Knudsen and Thorup, 2017). `least` has BINS for each text.

    One hash throws an item into one bin, so a long text fills all its bins in a pass or two. Only the bins
    that a short text leaves empty need a hash of every item each, as in plain MinHash.
    """
    for text in range(len(bounds) - 1):
        own, bins = items[bounds[text] : bounds[text + 1]], least[text * BINS : (text + 1) * BINS]
        for turn in range(ROUNDS):
            for item in own:
                hashed = item * salts[turn] & WORD
                bin = (hashed >> _HALF) * BINS >> _HALF
                bins[bin] = min(bins[bin], turn << _HALF | hashed & _LOW)
            if not _has_empty(bins):
                break
        for bin in range(BINS):
            if bins[bin] == _EMPTY:
                for item in own:
                    bins[bin] = min(bins[bin], (item * salts[ROUNDS + bin] & WORD) >> _HALF & _LOW)


def _has_empty(bins: Ints) -> bool:
    found = False
    for least in bins:
        found |= least == _EMPTY
    return found


def _margins(folded: Hashes, starts: Ints, lengths: Ints) -> Hashes:
    margins = np.zeros((len(starts), 2 * len(MARGINS)), np.uint64)
    runs, size = shingles(np.concatenate((folded, np.zeros(MARGINS[-1][0], np.uint64))), SHINGLE), SHINGLE
    for number, (length, window) in enumerate(MARGINS):
        while size < length:  # the hash of a run is made of those of its halves
            runs = runs[:-size] * np.uint64(pow(MULTIPLIER, size, 2**64)) + runs[size:]
            size *= 2
        long = np.flatnonzero(lengths >= length)
        firsts, ends = starts[long], starts[long] + lengths[long] - length + 1
        bounds = (firsts, np.minimum(firsts + window, ends), np.maximum(ends - window, firsts), ends)
        least = np.minimum.reduceat(runs, np.column_stack(bounds).ravel())[::2]
        margins[long, 2 * number : 2 * number + 2] = mixed(least).reshape(-1, 2)
    return margins
