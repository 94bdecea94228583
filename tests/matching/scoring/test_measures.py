"""Weights and measures, against plain arithmetic and SciPy."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.spatial import distance
from scipy.stats import pearsonr

from indexer import Document, Heading, InputError, Scoring, analyze, compare
from indexer.analysis.tokenising.normalise import fold, key_of, respell
from indexer.matching.options import MEASURES
from indexer.matching.scoring.weights import INFLUENCES, centroid
from tests.analysis.odd_text import seeded
from tests.matching.texts import EXAMPLES, UNRELATED

TYPES = ("common", "proper", "entity", "number", "abbreviation")
ONE_OF_EACH = "mưa ở Cần Thơ làm ông Lê Văn Tám mất 40 ha, theo UBND"
PHRASES = ["học sinh", "cây", "lúa", "và", "ở Cần Thơ", "ông Lê Văn Tám", "về UBND", "có 40", "đạt 7,2%"]
texts = st.lists(st.sampled_from(PHRASES), min_size=1, max_size=25).map(
    lambda phrases: ", ".join(["trời đã sáng", *phrases])
)
weightings = st.dictionaries(st.sampled_from(TYPES), st.floats(0.01, 5))


def weights_by_type(scoring=None):
    found = {word.type: word.weight for word in analyze(ONE_OF_EACH, scoring=scoring)}
    return [found[word_type] for word_type in TYPES]


def occurrences(text, scoring=None):
    found = defaultdict(list)
    for word in analyze(text, scoring=scoring):
        found[tuple(key_of(respell(part)) for part in word.text.split())].append(word)
    return found


def plain_vector(text, scoring):
    vector = {}
    for feature, words in occurrences(text, scoring).items():
        types = Counter(word.type for word in words)
        usual = max(TYPES, key=types.__getitem__)
        weight = next(word.weight for word in words if word.type == usual)
        vector[feature] = math.sqrt(weight) * (1 + math.log(len(words)))
    return {feature: value / math.hypot(*vector.values()) for feature, value in vector.items()}


def plain_distance(a, b, scoring):
    x, y = plain_vector(a, scoring), plain_vector(b, scoring)
    return math.hypot(*(x.get(feature, 0) - y.get(feature, 0) for feature in x.keys() | y.keys()))


def test_the_default_weights():
    assert weights_by_type() == pytest.approx([0.917, 0.75, 0.5, 0.25, 0.083], abs=5e-4)


def test_centroids_agree_with_integration():
    x = np.linspace(0, 1, 20_001)
    for rank, influence in enumerate(INFLUENCES):
        membership = np.maximum(1 - 4 * np.abs(x - rank / 4), 0)
        assert centroid(influence) == pytest.approx(np.average(x, weights=membership), abs=1e-4)


def test_rules_change_weights_and_weights_override_rules():
    scoring = Scoring(rules={"number": "very-large", "proper": "small"}, weights={"proper": 2})
    assert weights_by_type(scoring) == pytest.approx([0.917, 2, 0.5, 0.917, 0.083], abs=5e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "hamming"}, "fuzzy"),
        ({"rules": {"verb": "large"}}, "common"),
        ({"rules": {"number": "huge"}}, "very large"),
        ({"weights": {"number": -1}}, "from 0 to"),
        ({"weights": {"number": math.nan}}, "from 0 to"),
        ({"heading_weights": {"h7": 2}}, "h6"),
        ({"heading_weights": {"title": 0.5}}, "from 1 to"),
        ({"weights": {"common": 1e308}}, "to 1,000,000"),
        ({"weights": {"common": "1"}}, "a number"),
        ({"rules": {"number": 3}}, "very large"),
    ],
)
def test_bad_scoring_says_what_to_give(options, message):
    with pytest.raises(InputError, match=message):
        Scoring(**options)


@seeded
@given(texts, texts, weightings)
def test_the_distance_is_the_plain_formula_and_symmetric(a, b, weights):
    scoring = Scoring(weights=weights)
    match, expected = compare(a, b, scoring=scoring), plain_distance(a, b, scoring)
    assert match.distance == pytest.approx(expected, abs=1e-9)
    assert match.similarity == pytest.approx(1 - expected / math.sqrt(2), abs=1e-9)
    assert compare(b, a, scoring=scoring).distance == pytest.approx(match.distance, abs=1e-12)


@pytest.mark.parametrize("n", range(0, 20, 4))
def test_every_measure_agrees_with_scipy(n):
    a, b = UNRELATED[n : n + 2]
    sides = occurrences(a), occurrences(b)
    features = sorted(sides[0].keys() | sides[1].keys())
    x, y = (np.array([len(side[feature]) for feature in features]) for side in sides)
    assert compare(a, b).measures == pytest.approx(
        {
            "fuzzy": 1 - plain_distance(a, b, None) / math.sqrt(2),
            "euclidean": 1 - plain_distance(a, b, Scoring(weights=dict.fromkeys(TYPES, 1))) / math.sqrt(2),
            "cosine": 1 - distance.cosine(x, y),
            "jaccard": 1 - distance.jaccard(x > 0, y > 0),
            "pearson": pearsonr(x, y).statistic,
            "divergence": distance.cityblock(x, y) / x.sum(),
            "rms": distance.euclidean(x, y) / math.sqrt(len(features)),
        }
    )


def test_an_exact_copy_is_as_close_as_every_measure_allows():
    retyped = UNRELATED[0].upper().replace(",", "")
    expected = dict.fromkeys(MEASURES, 1) | {"divergence": 0, "rms": 0}
    assert compare(UNRELATED[0], retyped).measures == pytest.approx(expected)


def test_weights_that_leave_no_words_give_no_similarity():
    assert compare("12 34", "12 56", scoring=Scoring(weights={"number": 0})).similarity == 0


def test_text_typed_without_accents_is_measured_on_folded_syllables():
    unaccented = " ".join(map(fold, UNRELATED[0].lower().split()))
    assert compare(UNRELATED[0], unaccented).similarity > 0.9


@pytest.mark.parametrize(("weights", "times"), [({}, 3), ({"title": 5}, 5)])
def test_a_word_in_both_titles_counts_several_times(weights, times):
    a, b = Document("cam, xoài", title="bưởi"), Document("cam, chuối", title="bưởi")
    cosine = compare(a, b, scoring=Scoring(heading_weights=weights)).measures["cosine"]
    assert cosine == pytest.approx((times**2 + 1) / (times**2 + 2))


@pytest.mark.parametrize(("level", "weights", "times"), [(1, {}, 3), (2, {}, 2), (4, {"h4": 6}, 6)])
def test_a_word_in_both_headings_counts_several_times(level, weights, times):
    a, b = (Document(f"bưởi\n\n{fruit}", headings=(Heading(0, 4, level),)) for fruit in ("xoài", "chuối"))
    cosine = compare(a, b, scoring=Scoring(heading_weights=weights)).measures["cosine"]
    assert cosine == pytest.approx(times**2 / (times**2 + 1))


def test_titles_and_headings_on_one_side_do_not_count():
    a, b = UNRELATED[:2]
    dressed = Document(a, title="Một tiêu đề khác hẳn", headings=(Heading(0, 30, 1),))
    assert compare(dressed, b).measures == compare(a, b).measures


@pytest.mark.parametrize(
    ("a", "b"),
    [("cau-moi", "cau-moi-bien-tap"), ("gia-vang-06-01", "gia-vang-07-01"), ("nau-pho", "an-sang-ha-noi")],
)
def test_measures_and_weights_change_scores_but_never_verdicts(a, b):
    usual = compare(EXAMPLES[a], EXAMPLES[b])
    for measure in MEASURES:
        scoring = Scoring(measure=measure, weights={"common": 0, "number": 9}, stem=False)
        match = compare(EXAMPLES[a], EXAMPLES[b], scoring=scoring)
        assert (match.verdict, match.passages) == (usual.verdict, usual.passages)
        assert match.score == match.measures[measure]
        assert match.similarity != usual.similarity
