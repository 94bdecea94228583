"""The calls that need no index: comparing two documents, and listing the typed words of one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from indexer.analysis.analyser import analyse
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.api.sources import Source, Sources, documents_in, one_document
from indexer.document import Document, empty
from indexer.matching.answers import answer_with_one_match
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence, Scoring, weighting_of
from indexer.pipeline.batching import batched
from indexer.pipeline.observer import Observer, readable
from indexer.results import Answer, Match, Span
from indexer.translation.passages import TranslatingMatcher


def compare(
    a: Source, b: Source, *, scoring: Scoring | None = None, evidence: Evidence | None = None
) -> Match:
    """`b`, set against the query `a`."""
    return answer_for_pair(a, b, scoring, evidence).matches[0]


def answer_for_pair(a: Source, b: Source, scoring: Scoring | None, evidence: Evidence | None) -> Answer:
    """`compare`, as the Answer that a report is made from."""
    matcher = (TranslatingMatcher if evidence and evidence.translated else Matcher)(scoring, evidence)
    return answer_with_one_match(one_document(a), one_document(b), matcher)


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """As it was written."""
    type: str
    weight: float
    span: Span


def analyze_many(
    documents: Sources, scoring: Scoring, observer: Observer
) -> Iterator[tuple[Document, str, list[Word]]]:
    """`typed_words`, with broken and empty documents passed to the observer."""
    for document, language, words in typed_words(readable(documents_in(documents), observer), scoring):
        if words:
            yield document, language, words
        else:
            observer.reject(empty(document))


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


def analyze(document: Source, *, scoring: Scoring | None = None) -> list[Word]:
    """The typed words of a text, in order."""
    [(_, _, words)] = typed_words([one_document(document)], scoring or Scoring())
    return words
