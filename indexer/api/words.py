"""The typed words of a text, as `analyze` shows them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from indexer.analysis.analyser import analyse
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.api.sources import Source, Sources, documents_in, one_document
from indexer.document import Document, empty
from indexer.matching.options import Scoring, weighting_of
from indexer.pipeline.batching import batched
from indexer.pipeline.observer import Observer, readable
from indexer.results import Span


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
