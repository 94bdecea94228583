"""Documents to analyses, a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Ints
from indexer.analysis.results import Analysis, Part, Syllables, Words
from indexer.analysis.segmentation.segment import continuations, shouted
from indexer.analysis.tokenising.tokens import Batch, Stream
from indexer.analysis.tokenising.vocabulary import take
from indexer.analysis.words.language import detect_languages
from indexer.analysis.words.word_stream import WordStream
from indexer.analysis.words.word_types import type_words, typed_terms
from indexer.document import Document


def analyse(documents: Sequence[Document], *, with_terms: bool = False) -> list[Analysis]:
    """No document's analysis depends on the others in its batch."""
    if not documents:
        return []
    titled = [number for number, document in enumerate(documents) if document.title]
    batch = Batch([document.text for document in documents] + [documents[n].title for n in titled])
    tokens = batch.tokens()
    detected = detect_languages(tokens)
    languages = [document.language or detected[n] for n, document in enumerate(documents)]
    parts = _parts(batch, tokens, languages + [languages[n] for n in titled], with_terms)
    titles = dict(zip(titled, parts[len(documents) :], strict=True))
    return [
        Analysis(document, languages[n], parts[n], titles[n] if n in titles and titles[n].syllables else None)
        for n, document in enumerate(documents)
    ]


def syllables_of(texts: Sequence[str]) -> list[Syllables]:
    """The cheap half of `analyse`: enough to tell which texts are worth the rest."""
    return _syllables(Batch(texts).syllables()) if texts else []


def _parts(batch: Batch, tokens: Stream, languages: list[str], with_terms: bool) -> list[Part]:
    vietnamese = np.array(languages) == "vi"
    line_breaks = batch.line_breaks(tokens)
    if (lowered := shouted(tokens, vietnamese)).any():
        rows = tokens.rows.copy()
        rows[lowered] = tokens.forms.rewritten(rows[lowered], str.lower)
        tokens = replace(tokens, rows=rows)
    words = WordStream.of(tokens, continuations(tokens, line_breaks, vietnamese))
    types = type_words(words, line_breaks, vietnamese)
    stems = words.stemmed(languages)
    columns = (stems.features, words.features, types, tokens.starts[words.firsts], tokens.ends[words.lasts])
    terms = typed_terms(stems, types) if with_terms else [{} for _ in languages]
    return list(
        map(Part, _syllables(batch.syllables()), starmap(Words, _by_text(columns, words.bounds)), terms)
    )


def _syllables(stream: Stream) -> list[Syllables]:
    plain, folded = take(stream.forms.plain, stream.rows), take(stream.forms.folded, stream.rows)
    columns = (plain, folded, stream.starts, stream.ends, stream.shapes)
    return list(starmap(Syllables, _by_text(columns, stream.bounds)))


def _by_text(columns: Sequence[NDArray[Any]], bounds: Ints) -> Iterator[list[NDArray[Any]]]:
    """Copies, since a view would keep its whole batch in memory."""
    return ([column[first:end].copy() for column in columns] for first, end in pairwise(bounds.tolist()))
