"""Each loop of the analysis against the plainest way to the same result."""

import base64
import random
import re
from itertools import groupby, pairwise, product

import numpy as np
import pytest
from hypothesis import given, strategies as st

from indexer import Document, analyze
from indexer.analysis.analyser import analyse, syllables_of
from indexer.analysis.arrays import grouped, ranges, true_runs
from indexer.analysis.fingerprints import SHINGLE, WINDOW, as_terms, fingerprints
from indexer.analysis.hashing import hash_phrase, hash_text, shingles
from indexer.analysis.key_table import KeyTable, enter
from indexer.analysis.segmentation.segment import decode
from indexer.analysis.tokenising.chunks import SYLLABLE, TOKEN, split_chunk
from indexer.analysis.tokenising.normalise import key_of, respell
from indexer.analysis.tokenising.tokens import Batch
from indexer.analysis.words.word_types import WORD_TYPES
from tests.analysis.odd_text import odd_texts, seeded
from tests.matching.texts import UNRELATED


def hashes_of(items):
    return np.array([hash_text(str(item)) for item in items], np.uint64)


def test_viterbi_finds_the_labels_that_trying_all_finds():
    generator = np.random.default_rng(1)
    for _ in range(400):
        leanings = generator.normal(size=generator.integers(1, 9)) * generator.choice([0.3, 2, 8])
        transitions = generator.normal(size=(2, 2)) * 2
        every = np.array(list(product((0, 1), repeat=len(leanings))))
        scores = every @ leanings + transitions[every[:, :-1], every[:, 1:]].sum(axis=1)
        decode(leanings, transitions.ravel(), labels := np.empty(len(leanings), bool))
        assert labels.tolist() == every[scores.argmax()].tolist()


@pytest.mark.parametrize("lowest", [0, 2**64 - 500], ids=["spread", "all in the last slot"])
def test_key_table_answers_as_a_dict_does(lowest):
    generator = random.Random(2)
    distinct = list(dict.fromkeys(generator.randrange(lowest, 2**64) for _ in range(150)))
    keys, plain, rows = generator.choices(distinct, k=400), {}, np.zeros(400, np.int64)
    done = enter(np.array(keys, np.uint64), rows, KeyTable.empty(100), 1)
    expected = [plain.setdefault(key, len(plain) + 1) for key in keys]
    assert rows[:done].tolist() == expected[: expected.index(101)]
    held = KeyTable.of(np.array(distinct[:70], np.uint64)).holds(np.array(keys, np.uint64))
    assert held.tolist() == [key in distinct[:70] for key in keys]


def plain_pieces(text, role):
    for run in re.finditer(r'[()"“”]|[^\s()"“”]+', text):
        closed = re.fullmatch(r"(.*[^.,:])([.,:])", run[0], re.DOTALL)
        at = run.start()
        for chunk in closed.groups() if closed else [run[0]]:
            for piece, start, end, roles in split_chunk(chunk):
                if roles & role:
                    yield respell(piece), at + start, at + end
            at += len(chunk)


@seeded
@given(st.lists(odd_texts, min_size=1, max_size=4))
def test_a_batch_is_split_as_each_text_would_be(texts):
    batch = Batch(texts)
    for role, stream in ((TOKEN, batch.tokens()), (SYLLABLE, batch.syllables())):
        spellings = [batch.forms.spellings[row] for row in stream.rows]
        found = list(zip(spellings, stream.starts.tolist(), stream.ends.tolist(), strict=True))
        assert [found[a:b] for a, b in pairwise(stream.bounds)] == [
            list(plain_pieces(t, role)) for t in texts
        ]


def test_chunks_that_differ_in_one_character_are_never_confused():
    chunks = [
        "a" * n + letter + "a" * m for n in range(11) for m in range(3) for letter in "bệ\U00010428\u0428"
    ]
    [found] = syllables_of([" ".join(chunks)])
    assert found.plain.tolist() == [hash_text(key_of(respell(chunk))) for chunk in chunks]


def test_the_vocabulary_grows_past_its_first_table():
    chunks = [str(number) for number in range(40_000)]
    [found] = syllables_of([" ".join(chunks * 2)])
    assert found.plain.tolist() == list(map(hash_text, chunks)) * 2


def test_line_breaks_are_counted_before_each_token():
    batch = Batch(["a\nb\r\nc\r\n\r\nd\u2029e f\n", "g"])
    assert batch.tokens().line_breaks.tolist()[:6] == [0, 1, 1, 2, 2, 0]


def test_runs_hash_alike_by_every_route():
    words = ["một", "hai", "ba", "bốn", "năm"]
    assert shingles(hashes_of(words), 3).tolist() == [hash_phrase(words[n : n + 3]) for n in range(3)]


@seeded
@given(st.lists(st.booleans()))
def test_true_runs_and_ranges_give_back_the_true_places(flags):
    starts, ends = true_runs(np.array(flags, bool))
    assert len(starts) == sum(flag for flag, _ in groupby(flags))
    assert ranges(starts, ends - starts).tolist() == [n for n, flag in enumerate(flags) if flag]


@seeded
@given(st.lists(st.integers(0, 5)))
def test_grouping_is_a_stable_sort(items):
    hashes = hashes_of(items)
    places, bounds = grouped(hashes)
    assert places.tolist() == hashes.argsort(kind="stable").tolist()
    assert np.diff(bounds).tolist() == np.unique(hashes, return_counts=True)[1].tolist()


def test_winnowing_keeps_the_least_shingle_of_each_window():
    generator = random.Random(3)
    for length, kinds in product(range(1, 45), (1, 3, 50)):
        words = [str(generator.randrange(kinds)) for _ in range(length)]
        every = [hash_phrase(words[n : n + SHINGLE]) for n in range(max(length - SHINGLE + 1, 1))]
        least = [min(every[n : n + WINDOW]) for n in range(max(len(every) - WINDOW + 1, 1))]
        assert fingerprints(hashes_of(words)).tolist() == [value for value, _ in groupby(least)]


def test_twelve_shared_syllables_give_a_shared_fingerprint():
    for start in range(0, 1200, 12):
        shared = range(start, start + 12)
        a, b = hashes_of([*"abcdefg", *shared, *"hij"]), hashes_of([*"kl", *shared, *"mnopqrs"])
        assert set(fingerprints(a)) & set(fingerprints(b))


def test_fingerprint_terms_spell_the_low_bits():
    hashes = hashes_of(range(20))
    spelled = [base64.urlsafe_b64encode(n.to_bytes(8, "little")[:6]).decode() for n in hashes.tolist()]
    assert as_terms(hashes) == " ".join(spelled)


def test_terms_are_the_words_of_each_type():
    texts = [*UNRELATED, "", "Ông Lê Văn Tám vay NHTM 12 tỷ đồng ở Cần Thơ"]
    for text, analysis in zip(texts, analyse(list(map(Document, texts)), with_terms=True), strict=True):
        expected = {word_type: [] for word_type in WORD_TYPES}
        for word in analyze(text):
            expected[word.type].append("_".join(key_of(respell(part)) for part in word.text.split()))
        assert analysis.body.terms == {word_type: " ".join(terms) for word_type, terms in expected.items()}
