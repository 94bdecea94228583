"""Two documents, or one, with no index."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from indexer.analysis.analyser import analyse
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.document import Document
from indexer.errors import InputError
from indexer.matching.matcher import Matcher
from indexer.matching.options import MEASURES, Scoring, weighting_of
from indexer.pipeline.batching import batched
from indexer.pipeline.observer import empty, name_of
from indexer.results import Match, Span


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """As it was written."""
    type: str
    weight: float
    span: Span


def compare_documents(query: Document, match: Document, matcher: Matcher) -> Match:
    analyses = analyse([query, match])
    for analysis in analyses:
        if analysis.is_empty:
            raise InputError(f"{empty(analysis.document)}. Give two texts to compare.")
    ours, theirs = map(matcher.prepare, analyses)
    measures = matcher.measures(ours, theirs)
    found = matcher.match(name_of(match), ours, theirs, matcher.judge(ours, theirs))
    return replace(found, measures={name: getattr(measures, name)() for name in MEASURES})


def typed_words(
    documents: Iterable[Document], scoring: Scoring
) -> Iterator[tuple[Document, str, list[Word]]]:
    """Each document with its language and the words of its text."""
    weights = weighting_of(scoring).types
    for batch in batched(documents):
        for analysis in analyse(batch):
            text, words = analysis.document.text, analysis.body.words
            columns = zip(words.types.tolist(), words.starts.tolist(), words.ends.tolist(), strict=True)
            listed = [Word(text[a:b], WORD_TYPES[kind], weights[kind], (a, b)) for kind, a, b in columns]
            yield analysis.document, analysis.language, listed
