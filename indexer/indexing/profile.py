"""What is stored beside a text so that it can be screened and ranked without being analysed.

The layout is a header, the outline, then one 64-bit row for each distinct word, type and zone.
"""

import struct
from dataclasses import dataclass, replace

import numpy as np

from indexer.analysis.arrays import Hashes, run_bounds
from indexer.analysis.results import Analysis
from indexer.analysis.words.language import SNOWBALL
from indexer.matching.alignment.prefilter import outline_of
from indexer.matching.scoring.word_counts import Counting, Occurrences, Traits, WordCounts, occurrences_in

_LAYOUT = 1
_HEADER = struct.Struct("<B5s???I")  # the layout, the traits, and the length of the outline

# A row, from its high bits down: 48 of the word's hash, 3 of its type, 3 of its zone, 10 of its count.
_FEATURE = np.uint64(2**64 - 2**16)
_TYPE_SHIFT, _ZONE_SHIFT = 13, 10
_MOST_TIMES = 2**_ZONE_SHIFT - 1


@dataclass(frozen=True, slots=True)
class Profile:
    outline: bytes
    """A byte for each syllable, for the prefilter."""
    traits: Traits | None = None
    """None where only the outline was made."""
    rows: bytes = b""

    @classmethod
    def of(cls, analysis: Analysis) -> "Profile":
        words = occurrences_in(analysis, Counting(title=True, headings=True), stem=True)
        return cls(outline_of(analysis.body.syllables), Traits.of(analysis), _packed(words).tobytes())

    @classmethod
    def decode(cls, stored: bytes | None) -> "Profile | None":
        """None for what format 1 gives, and for anything else that is not this layout."""
        if not stored or len(stored) < _HEADER.size or stored[0] != _LAYOUT:
            return None
        _, language, accented, title, headings, size = _HEADER.unpack_from(stored)
        traits, end = Traits(language.rstrip(b"\0").decode(), accented, title, headings), _HEADER.size + size
        return cls(stored[_HEADER.size : end], traits, stored[end:])

    def encode(self) -> bytes:
        assert self.traits
        language, *flags = self.traits
        return _HEADER.pack(_LAYOUT, language.encode(), *flags, len(self.outline)) + self.outline + self.rows

    def counting_against(self, query: Traits, stem: bool) -> Counting | None:
        """None where the stored words are not those that this pair is counted by, so the text is needed."""
        if self.traits is None or (not stem and self.traits.language in SNOWBALL):
            return None
        counting = Counting.between(query, self.traits)
        return None if counting.folded_syllables else counting

    def occurrences(self) -> Occurrences:
        """Its words, with their hashes cut as `shortened` cuts them."""
        rows = np.frombuffer(self.rows, "<u8")
        low = rows.view("<i8") & 0xFFFF
        return Occurrences(rows & _FEATURE, low >> _TYPE_SHIFT, low >> _ZONE_SHIFT & 7, low & _MOST_TIMES)


def shortened(counts: WordCounts) -> WordCounts:
    """Counts from an analysis, made comparable with those from a profile."""
    return replace(counts, features=counts.features & _FEATURE)


def _packed(words: Occurrences) -> Hashes:
    keys = words.features & _FEATURE | (words.types << _TYPE_SHIFT | words.zones << _ZONE_SHIFT).view(
        np.uint64
    )
    keys.sort()
    bounds = run_bounds(keys)
    if len(keys) > _MOST_TIMES:  # a count that is too large for a row goes on in the next
        bounds = np.union1d(bounds, np.arange(0, len(keys), _MOST_TIMES))
    rows: Hashes = keys[bounds[:-1]] | (bounds[1:] - bounds[:-1]).view(np.uint64)
    return rows.astype("<u8", copy=False)
