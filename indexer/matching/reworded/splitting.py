"""Cutting a chain down to the groups of links that may each be a passage."""

from collections.abc import Callable

import numpy as np

from indexer.analysis.arrays import distinct
from indexer.matching.reworded.chains import OWN_WORD, Link, evidence_of
from indexer.matching.reworded.sentences import Sentences
from indexer.matching.reworded.subject import is_unrelated

SOURCE_GAP = 50
"""Words: parts of the source that lie further apart are different places."""
_PARAGRAPH, _SKIPPED = 40, 100  # words
_CONDENSED = 2  # a summary's source is at least so many times as long
_WEAK_END = 0.2  # of the chain's evidence for a word
_STRAY = 0.03  # of the chain's evidence
_NEARLY_ALL = 0.8


def split(chain: list[Link], query: Sentences, match: Sentences, summaries: bool = True) -> list[list[Link]]:
    return _by_place_in_source(_trimmed(chain, query), query, match, summaries)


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


def _by_place_in_source(
    chain: list[Link], query: Sentences, match: Sentences, summaries: bool
) -> list[list[Link]]:
    """Each place in the source gives a passage of its own, unless together they make a summary."""
    total = evidence_of(chain)
    places = _places(chain, match, lambda gap: len(gap) > SOURCE_GAP)
    places = [place for place in places if evidence_of(place) >= _STRAY * total]
    links = sorted(link for place in places for link in place)
    if not links:
        return []
    in_paragraphs = sum(evidence_of(place) for place in places if _is_paragraph(place, query))
    rows, sources = np.array([link.sentence for link in links]), np.array([link[1:3] for link in links])
    reach = match.bounds[sources.max() + 1] - match.bounds[sources.min()]
    if (
        not summaries
        or in_paragraphs >= _NEARLY_ALL * total
        or reach < _CONDENSED * query.lengths[rows].sum()
    ):
        return places
    subject = np.sort(np.concatenate((match.words_of(distinct(sources.ravel())), query.words_of(rows))))
    return _places(links, match, lambda gap: len(gap) > _SKIPPED and is_unrelated(match, gap, subject))


def _places(links: list[Link], match: Sentences, parts: Callable[[range], bool]) -> list[list[Link]]:
    """The links, in groups wherever the source's words between two of them part them."""
    places: list[list[Link]] = []
    reached = 0
    for link in sorted(links, key=lambda link: link.first):
        if not places or parts(range(reached, match.bounds[link.first])):
            places.append([])
        places[-1].append(link)
        reached = max(reached, match.bounds[link.last + 1])
    return [sorted(place) for place in places]


def _is_paragraph(links: list[Link], query: Sentences) -> bool:
    """Whether they are long, and make up nearly all of their part of the query."""
    words = query.lengths[[link.sentence for link in links]].sum()
    reach = query.bounds[links[-1].sentence + 1] - query.bounds[links[0].sentence]
    return bool(words >= max(_PARAGRAPH, _NEARLY_ALL * reach))
