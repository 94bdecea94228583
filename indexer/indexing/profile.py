"""What is stored beside a text and its typed words, so that it can be screened and ranked without analysis.

The layout is a header, the outline, then 32 bits for each run of typed words that lie in one zone.
"""

import struct
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Ints, run_bounds, steps
from indexer.analysis.results import Analysis
from indexer.analysis.words.language import SNOWBALL
from indexer.matching.alignment.prefilter import outline_of
from indexer.matching.scoring.word_counts import TITLE, Counting, Occurrences, Traits, occurrences_in

_LAYOUT = 2
_HEADER = struct.Struct("<B5s???I")  # the layout, the traits, and the length of the outline
_ZONE_BITS = 3  # the low ones of a run; the rest are its length


class Profile(NamedTuple):
    outline: bytes
    """A byte for each syllable, for the prefilter."""
    stored: bytes = b""
    """The whole, where the store has one. Most are only screened, so the rest is read on demand."""

    @classmethod
    def decode(cls, stored: bytes | None) -> "Profile | None":
        """None for what format 1 gives, and for anything else that is not this layout."""
        if not stored or len(stored) < _HEADER.size or stored[0] != _LAYOUT:
            return None
        return cls(stored[_HEADER.size : _HEADER.size + _HEADER.unpack_from(stored)[-1]], stored)

    def counting_against(self, query: Traits, stem: bool) -> Counting | None:
        """None where the stored words are not those that this pair is counted by, so the text is needed."""
        return _counting(_HEADER.unpack_from(self.stored)[1:-1], query, stem) if self.stored else None

    def zones(self) -> Ints:
        """The zone of each stored term."""
        runs = np.frombuffer(self.stored, "<u4", offset=_HEADER.size + len(self.outline)).astype(np.int64)
        return (runs & (1 << _ZONE_BITS) - 1).repeat(runs >> _ZONE_BITS)


@lru_cache(maxsize=256)
def _counting(stored: tuple[bytes, bool, bool, bool], query: Traits, stem: bool) -> Counting | None:
    traits = Traits(stored[0].rstrip(b"\0").decode(), *stored[1:])
    counting = Counting.between(query, traits)
    return None if counting.folded_syllables or (not stem and traits.language in SNOWBALL) else counting


def profile_of(analysis: Analysis) -> bytes:
    """What `Profile.decode` reads."""
    outline, traits = outline_of(analysis.body.syllables), Traits.of(analysis)
    if traits.title or traits.headings:
        zones = as_stored(analysis).zones
        bounds = run_bounds(zones)
        runs = (steps(bounds) << _ZONE_BITS | zones[bounds[:-1]]).tolist()
    else:
        runs = [len(analysis.body.words.types) << _ZONE_BITS]
    header = _HEADER.pack(_LAYOUT, traits.language.encode(), *traits[1:], len(outline))
    return header + outline + struct.pack(f"<{len(runs)}I", *runs)


def as_stored(analysis: Analysis) -> Occurrences:
    """A text's words in the order of its stored terms: by type, and within a type the title's first."""
    words = occurrences_in(analysis, Counting(title=True, headings=True), stem=True)
    order = np.lexsort((words.zones != TITLE, words.types.astype(np.uint8)))
    return Occurrences(words.features[order], words.types[order], words.zones[order])
