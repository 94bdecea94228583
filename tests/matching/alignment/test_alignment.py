"""Seeds against a plain search, and work on repetitive text."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest

from indexer import compare
from indexer.analysis.hashing import hash_text
from indexer.matching.alignment import aligner
from indexer.matching.alignment.seeds import SEED, Strand, shared_runs
from indexer.matching.alignment.stretches import BRIDGE
from tests.matching.texts import UNRELATED, edited


def strand(items):
    return Strand(np.array([hash_text(str(item)) for item in items], np.uint64))


def plain_runs(a, b):
    for i, j in product(range(len(a)), range(len(b))):
        length = 0
        while i + length < len(a) and j + length < len(b) and a[i + length] == b[j + length]:
            length += 1
        if length >= SEED and not (i and j and a[i - 1] == b[j - 1]):
            yield i, j, length


def test_shared_runs_are_those_of_a_plain_search():
    generator = random.Random(6)
    for _ in range(150):
        a, b = (generator.choices("abcd", k=generator.randrange(SEED, 30)) for _ in "ab")
        if max(Counter(zip(b, b[1:], b[2:], strict=False)).values()) <= 4:  # past that, only some are tried
            assert list(zip(*shared_runs(strand(a), strand(b)), strict=True)) == list(plain_runs(a, b))


@pytest.mark.parametrize(("gap", "aligned"), [(BRIDGE, 8), (BRIDGE + 1, 0)])
def test_two_short_runs_align_only_where_they_chain(gap, aligned):
    a, b = ([*"abcd", *(f"{side}{n}" for n in range(gap)), *"efgh"] for side in "xy")
    assert len(aligner.align(strand(a), strand(b))) == aligned


def test_an_alignment_pairs_equal_syllables_once_each():
    generator = random.Random(7)
    for text in UNRELATED:
        a, b = edited(text, 0.2, generator).split(), text.split()
        alignment = aligner.align(strand(a), strand(b))
        assert [a[n] for n in alignment.query] == [b[n] for n in alignment.match]
        assert (np.diff(alignment.query) > 0).all()
        assert len(alignment) > 0.6 * len(b)


@pytest.mark.parametrize("unit", ["ha", "mưa rơi trên mái nhà suốt cả đêm qua.", "dòng 1 cột 2"])
def test_repetitive_text_takes_linear_work(unit, monkeypatch):
    def counted(query, match):
        runs = shared_runs(query, match)
        work[-1] += runs.lengths.sum()
        return runs

    work = []
    monkeypatch.setattr(aligner, "shared_runs", counted)
    for times in (1000, 10_000):
        work.append(0)
        assert compare(f"{unit} " * times, f"mở đầu {f'{unit} ' * times}").verdict == "near"
    assert 0 < work[1] < 12 * work[0]
