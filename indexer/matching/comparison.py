"""Two documents set side by side, with every measure."""

from dataclasses import replace

from indexer.analysis.analyser import analyse
from indexer.document import Document, empty, name_of
from indexer.errors import InputError
from indexer.matching.answers import summed_up
from indexer.matching.held import boilerplate_of
from indexer.matching.matcher import Matcher
from indexer.matching.options import MEASURES
from indexer.results import Answer, Match


def compare_documents(query: Document, match: Document, matcher: Matcher) -> Match:
    return answer_with_one_match(query, match, matcher).matches[0]


def answer_with_one_match(query: Document, match: Document, matcher: Matcher) -> Answer:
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
