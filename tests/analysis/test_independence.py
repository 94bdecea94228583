"""A document's analysis depends on nothing but the document."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import pytest
from hypothesis import given, strategies as st

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.analysis.tokenising import vocabulary
from tests.analysis.odd_text import odd_texts, seeded
from tests.matching.texts import CHINESE, ENGLISH, RUSSIAN, UNRELATED

TEXTS = [*UNRELATED[:6], "", RUSSIAN, "học", "sinh", "ông", "Bình đến", "ĐI", "XA", ENGLISH, "!", CHINESE]
DOCUMENTS = [Document(text, title=text[:20] * (n % 2)) for n, text in enumerate(TEXTS)]


def outcomes(documents):
    def listed(part):
        return part and ([c.tolist() for c in astuple(part.syllables) + astuple(part.words)], part.terms)

    return [(a.language, listed(a.body), listed(a.title)) for a in analyse(documents, with_terms=True)]


def test_not_on_its_neighbours():
    alone = [outcomes([document])[0] for document in DOCUMENTS]
    assert outcomes(DOCUMENTS) == alone
    assert outcomes(DOCUMENTS[::-1]) == alone[::-1]


def test_not_on_neighbours_that_would_continue_its_last_word():
    syllables = " ".join(UNRELATED[:8]).split()
    phrases = [
        Document(" ".join(syllables[at : at + 4]), language="vi") for at in range(0, len(syllables), 3)
    ]
    assert outcomes(phrases) == [outcomes([phrase])[0] for phrase in phrases]


@seeded
@given(st.lists(st.builds(Document, odd_texts, language=st.sampled_from([None, "vi", "ru"])), max_size=4))
def test_not_on_odd_neighbours(documents):
    assert outcomes(documents) == [outcomes([document])[0] for document in documents]


def test_not_on_what_the_memo_has_seen():
    outcomes(list(map(Document, UNRELATED[::-1])))
    with ThreadPoolExecutor(1) as thread_with_an_empty_memo:
        assert thread_with_an_empty_memo.submit(outcomes, DOCUMENTS).result() == outcomes(DOCUMENTS)


def test_not_on_a_memo_that_overflowed(monkeypatch):
    expected, memo = outcomes(DOCUMENTS), vocabulary.current_vocabulary()
    monkeypatch.setattr(vocabulary, "_MAX_CHARACTERS", 10)
    assert outcomes(DOCUMENTS) == expected
    assert vocabulary.current_vocabulary() is not memo


def test_not_on_an_interrupted_batch(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    documents = [Document("Chữ qwxzj chưa từng gặp"), *DOCUMENTS]
    with ThreadPoolExecutor(1) as other_thread:
        expected = other_thread.submit(outcomes, documents).result()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(vocabulary, "shape_of", interrupt)
        outcomes(documents)
    assert outcomes(documents) == expected


def test_a_thread_inherits_the_memo_of_one_that_has_ended_and_shares_none():
    def in_a_thread():
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(vocabulary.current_vocabulary).result()

    own = vocabulary.current_vocabulary()
    assert in_a_thread() is in_a_thread() is not own


def test_threads_share_one_limit_on_their_memos(monkeypatch):
    outcomes(DOCUMENTS)
    memo = vocabulary.current_vocabulary()
    monkeypatch.setattr(vocabulary, "_MAX_CHARACTERS", memo.characters)
    with ThreadPoolExecutor(1) as other_thread:
        other_thread.submit(vocabulary.current_vocabulary).result()
        assert vocabulary.current_vocabulary() is not memo
