"""Words from the stored terms, against those from an analysis."""

from hypothesis import given, strategies as st

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.indexing.entries import Preparer
from indexer.indexing.profile import Profile, as_stored
from indexer.search.stored_words import query_words, stored_words
from tests.analysis.odd_text import odd_texts, seeded
from tests.articles import article


def stored(analysis):
    tokens, _, profile = Preparer(None).prepare(analysis)
    return Profile.decode(profile), tokens


@seeded
@given(st.lists(st.tuples(odd_texts, odd_texts), min_size=1, max_size=3))
def test_terms_tell_words_apart_as_their_hashes_do(texts):
    documents = [Document(f"Hà Nội {text}", title=title, headings=((3, 9, 2),)) for text, title in texts]
    analyses, pairs = analyse(documents, with_terms=True), set()
    for analysis in analyses:
        expected, found = as_stored(analysis), stored_words(*stored(analysis))
        for words in filter(None, (found, query_words(analysis))):
            assert words.types.tolist() == expected.types.tolist()
            assert words.zones.tolist() == expected.zones.tolist()
            pairs |= set(zip(words.features.tolist(), expected.features.tolist(), strict=True))
    assert len(pairs) == len({ours for ours, _ in pairs}) == len({theirs for _, theirs in pairs})


def test_terms_that_differ_in_one_letter_are_never_confused():
    words = ["a" * n + letter + "a" * m for n in range(36) for m in range(3) for letter in "bc"]
    [analysis] = analyse([Document(" ".join(words), language="other")], with_terms=True)
    found = stored_words(*stored(analysis))
    assert len(set(found.features.tolist())) == len(words)


def test_terms_that_a_server_did_not_keep_are_not_taken_for_all():
    profile, tokens = stored(analyse([Document(f"Năm 1975 {article(1)}")], with_terms=True)[0])
    assert stored_words(profile, tokens)
    assert stored_words(profile, tokens | {"number": ""}) is None
