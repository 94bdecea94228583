"""Cutting a chain down to the groups of links that may each be a passage."""

import numpy as np

from indexer.matching.reworded.chains import OWN_WORD, Link, evidence_of
from indexer.matching.reworded.sentences import Sentences

SOURCE_GAP = 50
"""Words: parts of the source that lie further apart are different places."""
_PARAGRAPH = 40  # words
_WEAK_END = 0.2  # of the chain's evidence for a word
_STRAY = 0.03  # of the chain's evidence
_NEARLY_ALL = 0.8


def split(chain: list[Link], query: Sentences, match: Sentences) -> list[list[Link]]:
    return _by_place_in_source(_trimmed(chain, query), query, match)


def _trimmed(chain: list[Link], query: Sentences) -> list[Link]:
    """Without ends that are far weaker than the rest: beside a close copy, a faint likeness is chance."""
    lengths = [int(query.lengths[link.sentence]) for link in chain]
    least = _WEAK_END * evidence_of(chain) / sum(lengths)
    best, running, start, reached = (-np.inf, 0, 0), 0.0, 0, 0
    for number, (link, length) in enumerate(zip(chain, lengths, strict=True)):
        running -= OWN_WORD * (query.bounds[link.sentence] - reached)
        if running <= 0:
            running, start = 0.0, number
        running += link.evidence - least * length
        best, reached = max(best, (running, start, number + 1)), query.bounds[link.sentence + 1]
    return chain[best[1] : best[2]]


def _by_place_in_source(chain: list[Link], query: Sentences, match: Sentences) -> list[list[Link]]:
    """Paragraphs from different places in the source are passages of their own. Sentences picked from all
    over it are one passage: a summary."""
    places: list[list[Link]] = []
    reached = -np.inf
    for link in sorted(chain, key=lambda link: link.first):
        if match.bounds[link.first] - reached > SOURCE_GAP:
            places.append([])
        places[-1].append(link)
        reached = max(reached, match.bounds[link.last + 1])
    total = evidence_of(chain)
    places = [sorted(place) for place in places if evidence_of(place) >= _STRAY * total] or [chain]
    paragraphs = [place for place in places if _is_paragraph(place, query)]
    if sum(map(evidence_of, paragraphs)) >= _NEARLY_ALL * total:
        return paragraphs
    return [sorted(link for place in places for link in place)]


def _is_paragraph(links: list[Link], query: Sentences) -> bool:
    """Whether they are long, and make up nearly all of their part of the query."""
    words = query.lengths[[link.sentence for link in links]].sum()
    reach = query.bounds[links[-1].sentence + 1] - query.bounds[links[0].sentence]
    return bool(words >= max(_PARAGRAPH, _NEARLY_ALL * reach))
