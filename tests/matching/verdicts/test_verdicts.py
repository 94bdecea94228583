"""Which kind of copy each pair is."""

import random
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given

from indexer import Document, InputError, compare
from indexer.analysis.analyser import syllables_of
from indexer.analysis.tokenising.normalise import fold
from tests.analysis.odd_text import odd_texts, seeded
from tests.articles import article
from tests.matching.texts import CHINESE, ENGLISH, EXAMPLES, RUSSIAN, UNRELATED, edited, opening, verdicts

ARTICLE = " ".join(UNRELATED[:3])


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Lúa được mùa", "Lúa được mùa", "exact"),
        ("Lúa được mùa", "Cá về bến", "related"),
        ("Lúa được mùa", "Lúa mất mùa", "related"),
        ("В Туле построили новый мост", "В ТУЛЕ ПОСТРОИЛИ НОВЫЙ МОСТ", "exact"),
        ("В Туле построили новый мост", "Цена нефти опять упала", "related"),
        ("Chị Thuý khoẻ và hoà nhã", "Chị Thúy khỏe và hòa nhã", "exact"),
        ("Má mua 15 trái dừa", "Ma múa 48 trai dưa", "related"),
        ("Má mua dừa", "Ma múa dưa", "related"),
        ("Giá cà phê ngày 2/6 là 95 nghìn đồng", "Giá cà phê ngày 7/9 là 88 nghìn đồng", "template"),
        ("Lãi suất năm nay là 7,2 phần trăm", "Lãi suất năm nay là 72 phần trăm", "template"),
        (ARTICLE, unicodedata.normalize("NFD", ARTICLE.replace(",", " ;")), "exact"),
        (ARTICLE, " ".join(map(fold, ARTICLE.lower().split())), "near"),
        (ARTICLE, f"Theo báo tỉnh. {ARTICLE} Ảnh: Minh Anh", "near"),
        (ARTICLE, " ".join(UNRELATED[2::-1]), "near"),
        (ARTICLE, UNRELATED[1], "partial"),
        (ARTICLE, f"{UNRELATED[4]} {opening(UNRELATED[1], 40)} {UNRELATED[5]}", "partial"),
        (ARTICLE, f"{UNRELATED[4]} {opening(UNRELATED[1], 12)} {UNRELATED[5]}", "related"),
        (EXAMPLES["cau-moi"], EXAMPLES["cau-moi-bien-tap"], "near"),
        (EXAMPLES["gia-vang-06-01"], EXAMPLES["gia-vang-07-01"], "template"),
        (RUSSIAN, RUSSIAN.replace("долгого", "трудного").replace("давно ", ""), "partial"),
        (ENGLISH, ENGLISH.replace("started", "begun").replace("only ", ""), "partial"),
        (CHINESE, CHINESE.replace("这个", "该"), "partial"),
        (ENGLISH, ENGLISH.replace("said that the", "said the"), "near"),
        (
            f"{RUSSIAN} {ENGLISH} {CHINESE}",
            f"{RUSSIAN} {ENGLISH.replace('started', 'begun')} {CHINESE}",
            "partial",
        ),
    ],
    ids=lambda text: ascii(text)[:24],
)
def test_verdict_in_both_directions(a, b, expected):
    assert verdicts(a, b) == {expected}


def test_different_examples_are_never_copies():
    assert {compare(a, b).verdict for a, b in pairwise(UNRELATED)} == {"related"}


def test_a_title_typed_into_the_text_is_still_exact():
    titled = Document(UNRELATED[0], title="Rừng giữ đất")
    assert verdicts(titled, f"Rừng giữ đất\n{UNRELATED[0]}") == {"exact"}


@pytest.mark.parametrize(
    ("rate", "expected"), [(0.03, {"near"}), (0.1, {"near"}), (0.5, {"partial", "related"})]
)
def test_how_far_edits_go(rate, expected):
    generator = random.Random(4)
    # One of so many random edits may well negate a clause.
    assert sum(compare(edited(ARTICLE, rate, generator), ARTICLE).verdict in expected for _ in range(10)) >= 8


def test_nearness_does_not_carry_along_a_chain():
    a, b, c = (" ".join(article(n, 55) for n in range(start, start + 9)) for start in range(3))
    assert (verdicts(a, b), verdicts(b, c), verdicts(a, c)) == ({"near"}, {"near"}, {"partial"})


def test_another_draw_of_a_lottery_is_a_template():
    generator = random.Random(5)

    def draw():
        prizes = enumerate(("đặc biệt", "nhất", "nhì", "ba", "tư", "năm", "sáu"), 1)
        rows = [f"Giải {prize}: {generator.sample(range(10_000, 99_999), 3 * n)}" for n, prize in prizes]
        return "\n".join(["Kết quả xổ số kiến thiết chiều nay", *rows])

    assert verdicts(draw(), draw()) == {"template"}


def test_one_other_figure_among_many_keeps_both():
    text = " ".join(f"{part} Có {n + 11} hộ tham gia." for n, part in enumerate(UNRELATED[:8]))
    match = compare(text, text.replace("Có 14 hộ", "Có 41 hộ"))
    assert (match.verdict, match.differences["number"].match) == ("template", ("41",))


@pytest.mark.parametrize("empty", ["", " \n ", "?!?", "😀", "\u200b"])
def test_an_empty_text_is_refused(empty):
    with pytest.raises(InputError, match="empty"):
        compare(empty, empty)


@seeded
@given(odd_texts, odd_texts)
def test_odd_texts_get_a_sound_answer(a, b):
    a, b = f"{a} {b} x", f"y {b} {a}"
    match = compare(a, b)
    assert 0 <= match.similarity <= 1
    assert match.similarity == pytest.approx(compare(b, a).similarity)
    assert 0 <= min(match.coverage.query, match.coverage.match) <= 1
    assert match.verdict != "exact" or len({found.hash for found in syllables_of([a, b])}) == 1
    assert (match.verdict == "exact") == (match.confidence == 1) and 0 <= match.confidence <= 1
    assert compare(a, a).verdict == "exact"
    for passage in match.passages:
        assert 0 <= passage.query[0] < passage.query[1] <= len(a)
        assert 0 <= passage.match[0] < passage.match[1] <= len(b)
