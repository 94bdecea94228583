"""A query's matches, summed up: how much of it is copied, reworded, translated and not counted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.analysis.arrays import Mask
from indexer.document import Document, empty, name_of
from indexer.errors import InputError
from indexer.matching.compared_text import ComparedText
from indexer.matching.held import boilerplate_of
from indexer.matching.matcher import Matcher
from indexer.matching.options import MEASURES
from indexer.matching.parts import outside, spans_of
from indexer.matching.verdicts.judgement import Boilerplate
from indexer.results import Answer, Discount, Match


def summed_up(query: ComparedText, matches: Sequence[Match], boilerplate: Boilerplate) -> Answer:
    within, document = query.syllables.within, query.analysis.document
    verbatim = within([one.query for match in matches for one in match.verbatim_passages])
    passages = [one for match in matches for one in match.passages]
    covered = within([one.query for one in passages])
    untranslated = within([one.query for one in passages if one.kind != "translated"])
    discounts = _discounts(query, boilerplate, covered)
    return Answer(
        name_of(document),
        tuple(matches),
        _share(verbatim),
        document,
        discounted=_share(within([one.span for one in discounts])),
        discounts=discounts,
        reworded=_share(untranslated & ~verbatim),
        translated=_share(covered & ~untranslated),
    )


def compare_documents(query: Document, match: Document, matcher: Matcher) -> Match:
    return answer_with_one_match(query, match, matcher).matches[0]


def answer_with_one_match(query: Document, match: Document, matcher: Matcher) -> Answer:
    """Two documents set side by side, with every measure."""
    analyses = analyse([query, match])
    for analysis in analyses:
        if analysis.is_empty:
            raise InputError(f"{empty(analysis.document)}. Give two texts to compare.")
    ours, theirs = map(matcher.prepare, analyses)
    measures = matcher.measures(ours, theirs)
    found = matcher.match(name_of(match), ours, theirs, matcher.judge(ours, theirs))
    scores = {name: getattr(measures, name)() for name in MEASURES}
    return summed_up(
        ours, [replace(found, measures=scores, query_warnings=query.warnings)], boilerplate_of(ours, [])
    )


def _discounts(query: ComparedText, boilerplate: Boilerplate, covered: Mask) -> tuple[Discount, ...]:
    """All of the query that was not counted, in order. `covered` is what its listed passages hold anyway."""
    syllables = query.syllables
    found = list(outside(syllables, query.discounts, covered))
    for span in spans_of(syllables, boilerplate.mask & ~(query.excluded | covered)):
        found.append(Discount(span, "boilerplate", int(boilerplate.holders[syllables.within([span])].max())))
    return tuple(sorted(found, key=lambda one: one.span))


def _share(mask: Mask) -> float:
    return int(np.count_nonzero(mask)) / len(mask)
