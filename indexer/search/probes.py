"""The BM25 searches that find a query's candidates."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from indexer.analysis.arrays import Hashes, Mask, true_runs
from indexer.analysis.fingerprints import SHINGLE, WINDOW, as_terms, possible_fingerprints
from indexer.analysis.results import Analysis
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.indexing.entries import SENTENCE_MARK, SHORT_TEXT, searchable_words
from indexer.matching.options import DEFAULT_WEIGHTING
from indexer.stores.protocol import Clause, Probe

# How many words of each type are sent. The most telling find whole-text copies as well as all do.
_KEPT = {"common": 14, "proper": 4, "entity": 3, "number": 2, "abbreviation": 1}
# Always the default weights: what a user's weights retrieved could change verdicts.
_BOOSTS = dict(zip(WORD_TYPES, DEFAULT_WEIGHTING.types, strict=True))
_SHORTLIST = 3  # times as many
_REPEATS = 4  # that count
_EXACT_BOOST = 100.0

_PIECE = 500  # syllables; in a longer one, a short passage is outscored by stock phrases
_OVERLAP = 30
_PIECE_HITS = 10
_SHORT_PIECE, _SHORT_PIECE_HITS = 50, 5  # where one sentence, with a fingerprint or two, must stand out

_FACT_FIELDS = ("number", "proper", "entity")
_FACTS_KEPT = 12
_FACT_HITS = 5

EVERY_SENTENCE = Probe([Clause("body_hash", [SENTENCE_MARK])], 8)
"""Most indices have so few texts of one sentence that this brings them all, and spares `sentence_probes`."""


def word_probe(analysis: Analysis, limit: int) -> Probe:
    """For whole-text copies, however edited, and for related documents."""
    clauses = [
        Clause(field, _shortlist(terms, _KEPT[field]), _BOOSTS[field], _KEPT[field])
        for field, terms in searchable_words(analysis).items()
    ]
    return Probe([*clauses, Clause("body_hash", [analysis.body.syllables.hash], _EXACT_BOOST)], limit)


def _shortlist(terms: str, kept: int) -> list[str]:
    """Looking up how rare a word is takes time, so the store chooses among the frequent and the long."""
    repeats = Counter(terms.split())
    best = list(repeats)
    if len(best) > kept:  # the order counts too: of equally rare words, the store keeps the first
        worth = np.minimum(np.fromiter(repeats.values(), int), _REPEATS) * np.fromiter(map(len, best), int)
        best = [best[place] for place in (-worth).argsort(kind="stable")[: _SHORTLIST * kept].tolist()]
    return [repeat for term in best for repeat in [term] * min(repeats[term], _REPEATS)]


def passage_probes(folded: Hashes, masked: Mask) -> Iterator[Probe]:
    """For passages: the fingerprints of each piece of the text that is not masked."""
    return (_piece_probe(piece, _PIECE_HITS) for piece in _pieces(folded, masked, _PIECE, _OVERLAP))


def run_probes(folded: Hashes, masked: Mask, length: int) -> Iterator[Probe]:
    """For unbroken runs of this length, which is that of a sentence."""
    return (_piece_probe(piece, _SHORT_PIECE_HITS) for piece in _pieces(folded, masked, _SHORT_PIECE, length))


def _pieces(folded: Hashes, masked: Mask, usual: int, overlap: int) -> Iterator[Hashes]:
    starts, ends = true_runs(~masked)
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        if end - start < min(SHINGLE + WINDOW, len(folded)):
            continue
        pieces = max(round((end - start) / usual), 1)
        size = -((start - end) // pieces)
        for first in range(start, end, size):
            yield folded[first : min(first + size + overlap, end)]


def sentence_probes(folded: Hashes, masked: Mask) -> Iterator[Probe]:
    """For stored texts of one sentence that the query holds."""
    for probe in passage_probes(folded, masked):
        yield Probe([Clause("body_hash", clause.terms) for clause in probe.clauses], probe.limit)


def _piece_probe(folded: Hashes, hits: int) -> Probe:
    terms = as_terms(possible_fingerprints(folded, 1 if len(folded) < SHORT_TEXT else 0.25)).split()
    return Probe([Clause("fingerprints", terms)], hits)


def fact_probe(analysis: Analysis) -> Probe:
    """For an edited copy that lies behind many issues of its template: only the copy has the same facts."""
    terms = {field: list(dict.fromkeys(analysis.body.terms[field].split())) for field in _FACT_FIELDS}
    clauses = [
        Clause(field, own[: _SHORTLIST * _FACTS_KEPT], keep=_FACTS_KEPT) for field, own in terms.items()
    ]
    return Probe(clauses, _FACT_HITS)
