"""Two documents set side by side, with every measure."""

from dataclasses import replace

from indexer.analysis.analyser import analyse
from indexer.document import Document, empty, name_of
from indexer.errors import InputError
from indexer.matching.matcher import Matcher
from indexer.matching.options import MEASURES
from indexer.results import Match


def compare_documents(query: Document, match: Document, matcher: Matcher) -> Match:
    analyses = analyse([query, match])
    for analysis in analyses:
        if analysis.is_empty:
            raise InputError(f"{empty(analysis.document)}. Give two texts to compare.")
    ours, theirs = map(matcher.prepare, analyses)
    measures = matcher.measures(ours, theirs)
    found = matcher.match(name_of(match), ours, theirs, matcher.judge(ours, theirs))
    return replace(found, measures={name: getattr(measures, name)() for name in MEASURES})
