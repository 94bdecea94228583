"""Spellings that must match, those that must not, and the way back to the original."""

import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, strategies as st

from indexer import Document, analyze
from indexer.analysis.analyser import analyse, syllables_of
from indexer.analysis.tokenising.normalise import clean, fold, key_of, respell
from tests.analysis.odd_text import odd_texts, seeded
from tests.matching.texts import ENGLISH, RUSSIAN, UNRELATED

WORDS = sorted(set(" ".join([*UNRELATED[:8], RUSSIAN, ENGLISH]).split()))
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)
RETYPINGS = {
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "capitals": str.upper,
    "odd spaces": lambda text: text.replace(" ", "\u00a0\t\u2003"),
    "invisible characters": "\u200b".join,
    "fillers for spaces": lambda text: text.replace(" ", "\u3164", 1).replace(" ", "\u2800\uffa0"),
    "soft hyphens": "\u00ad".join,
    "entities": lambda text: text.replace(" ", "&nbsp;").encode("ascii", "xmlcharrefreplace").decode(),
}


def normalised(text):
    return syllables_of([text])[0].plain.tolist()


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("khoẻ", "khỏe"),
        ("luỹ tre", "lũy tre"),
        ("kĩ thuật vật lí", "kỹ thuật vật lý"),
        ("Ðường", "Đường"),
        ("ngƣời Ƣớc", "người Ước"),
        ("ñi ñâu", "đi đâu"),
        ("Ngoaị ngữ", "Ngoại ngữ"),
        ("tr\u043eng", "trong"),
        ("бe\u0440eг", "берег"),
        ("ёлка", "елка"),
        ("ｖｉệｔ", "việt"),
        ("cá, tôm; (cua)!", "cá tôm cua"),
    ],
)
def test_spellings_that_mean_the_same(a, b):
    assert normalised(a) == normalised(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("mua", "mưa"),
        ("tay", "tai"),
        ("đá", "dá"),
        ("7,2", "72"),
        ("-4", "4"),
        ("10²", "102"),
        ("мой", "мои"),
    ],
)
def test_spellings_that_differ_in_meaning(a, b):
    assert normalised(a) != normalised(b)


@pytest.mark.parametrize("retyping", RETYPINGS)
@seeded
@given(text=sentences)
def test_retyping_changes_no_syllable(retyping, text):
    assert normalised(RETYPINGS[retyping](text)) == normalised(text)


@seeded
@given(sentences)
def test_offsets_into_decomposed_text_hold_whole_letters(text):
    written = [word.text for word in analyze(unicodedata.normalize("NFD", f"😀 {text}"))]
    assert [unicodedata.normalize("NFC", word) for word in written] == [w.text for w in analyze(f"😀 {text}")]


@seeded
@given(odd_texts)
def test_offsets_run_forwards_inside_the_text(text):
    [analysis] = analyse([Document(text)])
    for items in (analysis.body.syllables, analysis.body.words):
        spans = list(zip(items.starts.tolist(), items.ends.tolist(), strict=True))
        assert all(0 <= start < end <= len(text) for start, end in spans)
        assert spans == sorted(spans)


@seeded
@given(odd_texts)
def test_a_syllable_is_found_again_in_its_own_slice(text):
    [found] = syllables_of([text])
    for plain, start, end in zip(found.plain.tolist(), found.starts, found.ends, strict=True):
        assert plain in normalised(text[start:end])


@seeded
@given(odd_texts)
def test_every_cleaned_character_has_an_origin(text):
    cleaned, origins = clean(text)
    if origins is None:
        assert cleaned == text
    else:
        assert len(origins) == len(cleaned)
        assert all(a == b or a[1] <= b[0] for a, b in pairwise(origins))


def test_respelling_and_keys_are_settled_after_one_pass():
    for word in WORDS:
        spelling = respell(word)
        assert respell(spelling) == spelling
        assert key_of(key_of(spelling)) == key_of(spelling)


def test_folding_strips_latin_accents_only():
    assert [fold(key) for key in ("đường", "nghiệp", "чайка")] == ["duong", "nghiep", "чайка"]
