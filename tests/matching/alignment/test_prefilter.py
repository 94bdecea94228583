"""The prefilter against the verdicts."""

import random
from itertools import product

import pytest

from indexer import Evidence, compare
from indexer.analysis.analyser import syllables_of
from indexer.matching.alignment.prefilter import Prefilter, outline_of
from indexer.results import SAFE_TO_DROP
from tests.matching.texts import UNRELATED, edited, opening


def passes_screen(query, candidate, min_passage=24):
    ours, theirs = syllables_of([query, candidate])
    return Prefilter(outline_of(ours), min_passage).screen([outline_of(theirs)])[0]


@pytest.mark.parametrize("min_passage", [8, 24, 60])
def test_the_screen_passes_every_edited_copy(min_passage):
    generator, copies = random.Random(8), 0
    for length, rate, padded in product((15, 30, 60, 300), (0, 0.1, 0.25, 0.4), (0, 1, 2) * 2):
        source, *others = generator.sample(UNRELATED, 7)
        source = " ".join([source, *others[:2]])
        query = " ".join([edited(opening(source, length), rate, generator), *others[2 : 2 + 2 * padded]])
        for a, b in ((query, source), (source, query)):
            if (verdict := compare(a, b, evidence=Evidence(min_passage=min_passage)).verdict) != "related":
                copies += 1
                assert (likeness := passes_screen(a, b, min_passage)), (length, rate, padded)
                assert likeness.may_be_droppable or verdict not in SAFE_TO_DROP
    assert copies > 30


def test_the_screen_rejects_unrelated_texts():
    assert not any(passes_screen(UNRELATED[0], other) for other in UNRELATED[1:])


def test_candidates_fare_together_as_they_do_alone():
    query = " ".join(UNRELATED[:4])
    texts = [
        "ha",
        UNRELATED[4],
        " ".join([*UNRELATED[4:9], opening(query, 26)]),
        "một hai",
        query,
        *UNRELATED[2:8],
    ]
    ours, *theirs = map(outline_of, syllables_of([query, *texts]))
    together = [one and one.may_be_droppable for one in Prefilter(ours, 24).screen(theirs)]
    alone = [passes_screen(query, text) for text in texts]
    assert together == [one and one.may_be_droppable for one in alone]
    assert set(together) == {None, True, False}
