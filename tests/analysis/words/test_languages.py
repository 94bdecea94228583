"""Detecting a language, stemming, and scripts that have no rules of their own."""

from itertools import combinations

import pytest

from indexer import Document, Scoring, analyze, compare
from indexer.analysis.analyser import analyse
from indexer.analysis.tokenising.normalise import fold
from tests.matching.texts import CHINESE, ENGLISH, RUSSIAN, UNRELATED

OTHER_SCRIPTS = [
    CHINESE,
    "あしたはあめがふるでしょう",
    "พรุ่งนี้ฝนจะตก",
    "내일은 비가 옵니다",
    "سوف تمطر غدا",
    "कल बारिश होगी",
    "Αύριο θα βρέξει",
    "מחר ירד גשם",
]


def languages(texts):
    return [analysis.language for analysis in analyse(list(map(Document, texts)))]


def test_each_document_has_its_own_language():
    unaccented = " ".join(map(fold, UNRELATED[0].lower().split()))
    assert languages([UNRELATED[0], RUSSIAN, unaccented, ENGLISH, CHINESE]) == [
        "vi",
        "ru",
        "vi",
        "en",
        "other",
    ]


def test_a_given_language_overrides_the_detected_one():
    assert [word.text for word in analyze(Document("các học sinh", language="en"))] == ["các", "học", "sinh"]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("старые маяки светили", "старый маяк светил"),
        ("readers of borrowed tools", "reader of borrowing tool"),
    ],
)
def test_word_forms_meet_only_when_stemmed(a, b):
    assert compare(a, b).similarity == pytest.approx(1)
    assert compare(a, b, scoring=Scoring(stem=False)).similarity < 0.2


def test_other_scripts_match_themselves_and_not_each_other():
    assert {compare(text, f"{text}!").verdict for text in OTHER_SCRIPTS} == {"exact"}
    for a, b in combinations(OTHER_SCRIPTS, 2):
        match = compare(a, b)
        assert (match.verdict, match.similarity) == ("related", pytest.approx(0, abs=1e-9))


def test_a_script_without_spaces_is_read_by_character():
    assert [word.text for word in analyze("图书馆 2024年")] == ["图", "书", "馆", "2024", "年"]


def test_short_texts_are_measured_alike_whatever_language_each_seems_in():
    # Only one of them holds a word that marks it as English.
    assert (
        compare("Farmers planted apple trees", "Farmers have planted apple trees").measures["jaccard"] == 0.8
    )
