"""Documents to analyses, a batch at a time."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Ints
from indexer.analysis.results import Analysis, Part, Syllables, Words
from indexer.analysis.segmentation.segment import continuations, without_shouting
from indexer.analysis.tokenising.tokens import Batch, Stream
from indexer.analysis.tokenising.vocabulary import view
from indexer.analysis.words.language import detect_languages
from indexer.analysis.words.word_stream import stemmed, terms_by_type, words_of
from indexer.analysis.words.word_types import WORD_TYPES, type_words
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
    return _syllables(Batch(texts)) if texts else []


def _parts(batch: Batch, tokens: Stream, languages: list[str], with_terms: bool) -> list[Part]:
    vietnamese, forms = np.array(languages) == "vi", batch.forms
    tokens = without_shouting(tokens, vietnamese, forms)
    continues = continuations(tokens, vietnamese, forms)
    words = words_of(tokens, tokens.rows, continues, forms)
    types = type_words(tokens, words, vietnamese, forms)
    stem_rows = stemmed(tokens, languages, forms)
    stems = words if stem_rows is tokens.rows else words_of(tokens, stem_rows, continues, forms)
    columns = (stems.features, words.features, types, tokens.starts[words.firsts], tokens.ends[words.lasts])
    fields = iter(terms_by_type(stem_rows, words, types, len(WORD_TYPES), forms) if with_terms else ())
    terms = [dict(zip(WORD_TYPES, fields, strict=False)) for _ in languages]
    return list(map(Part, _syllables(batch), starmap(Words, _by_text(columns, words.bounds)), terms))


def _syllables(batch: Batch) -> list[Syllables]:
    stream = batch.syllables()
    plain, folded = view(batch.forms.plain).take(stream.rows), view(batch.forms.folded).take(stream.rows)
    columns = (plain, folded, stream.starts, stream.ends, stream.shapes)
    return list(starmap(Syllables, _by_text(columns, stream.bounds)))


def _by_text(columns: Sequence[NDArray[Any]], bounds: Ints) -> Iterator[list[NDArray[Any]]]:
    """Copies, since a view would keep its whole batch in memory."""
    return ([column[first:end].copy() for column in columns] for first, end in pairwise(bounds.tolist()))
