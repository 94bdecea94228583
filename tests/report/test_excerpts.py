from itertools import pairwise

from hypothesis import given, strategies as st

from indexer.report.excerpts import Marking, longest
from indexer.report.facing import shared_words
from indexer.results import Passage

SIZE = 120
spans = st.lists(st.integers(0, SIZE), min_size=2, max_size=2, unique=True).map(lambda s: tuple(sorted(s)))
some_spans = st.lists(spans, max_size=5)


def places(*spans):
    return {place for start, end in spans for place in range(start, end)}


@given(st.text("ab ", min_size=SIZE, max_size=SIZE), some_spans, some_spans, some_spans, st.integers(1, 40))
def test_pieces_agree_with_marking_each_character(text, shared, changed, wanted, least_gap):
    pieces = list(Marking(text, shared, changed).pieces((0, SIZE), wanted, least_gap))

    assert (pieces[0].start, pieces[-1].end) == (0, SIZE)
    assert all(before.end == after.start for before, after in pairwise(pieces))
    for piece in pieces:
        own = places((piece.start, piece.end))
        if piece.hidden:
            assert len(own) >= least_gap
            assert own.isdisjoint(places(*wanted))
            assert piece.shared == (own <= places(*shared))
        else:
            assert {place in places(*shared) for place in own} == {piece.shared}
            assert {place in places(*changed) for place in own} == {piece.changed}


def test_a_cut_falls_between_words():
    text = "một hai nghiêng bốn trường sáu bảy"
    pieces = Marking(text, [], []).pieces((0, len(text)), [(11, 22)], 1)
    assert [text[piece.start : piece.end] for piece in pieces if not piece.hidden] == ["nghiêng bốn trường"]


def test_the_longest_passages_keep_the_order_of_the_query():
    medium, short, long = (Passage(span, (0, 1)) for span in [(0, 20), (30, 35), (40, 90)])
    assert longest([long, short, medium], 2) == [medium, long]


def test_shared_words_are_the_telling_ones_on_each_side():
    ours, theirs = "Hôm qua ông Nam có mua cá rô của họ.", "Cá rô được ông Nam mua, và là của chợ."
    spans = shared_words(ours, theirs)
    assert [ours[slice(*span)] for span in spans[0]] == ["ông Nam", "mua cá rô"]
    assert [theirs[slice(*span)] for span in spans[1]] == ["Cá rô", "ông Nam mua"]
    assert shared_words("", "…") == ([], [])
