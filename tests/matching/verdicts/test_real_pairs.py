"""Floors on labelled pairs, and what holds for any real article."""

import random
import re
from itertools import pairwise

import pytest

from benchmarks.verdicts import figures_of, labelled, sentence_auc
from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.matching.matcher import Matcher
from indexer.results import SAFE_TO_DROP
from tests.shared_data import data_rows


@pytest.mark.parametrize(
    ("name", "acceptable", "wrongly_droppable", "found"),
    [
        ("news-pairs.jsonl", 20, 0, 9),
        ("news-pairs-2.jsonl.xz", 146, 3, 62),
        ("short-pairs.jsonl.xz", 188, 0, 30),
    ],
)
def test_verdicts_on_model_labelled_pairs(name, acceptable, wrongly_droppable, found):
    pairs = labelled(name)
    figures = figures_of(pairs, [one.pair().judgement for one in pairs])
    assert figures.acceptable >= acceptable
    assert figures.wrongly_droppable <= wrongly_droppable
    assert figures.found >= found


def test_similarity_tells_paraphrases_from_other_sentences():
    assert sentence_auc() >= 0.985


@pytest.fixture(scope="module")
def articles():
    return [row["text"] for row in data_rows("news.jsonl.xz", 2400, 20) if len(row["text"].split()) > 200]


def with_questions(text, other, chance):
    words = text.split()
    form = chance.choice(("{0}\nCâu hỏi: {1} là gì?", "Vì sao {1}?\n{0}", "{0} Hãy giải thích {1}."))
    return [form.format(text, " ".join(words[at : at + 4])) for at in chance.sample(range(0, 200, 4), 2)]


def with_negation(text, other, chance):
    if not (verbs := list(re.finditer(r"(?<=\w )(?:sẽ|đã|vẫn|cũng) (?=được |có |bị |phải |là )", text))):
        return None
    at = chance.choice(verbs).end()
    return text, f"{text[:at]}không {text[at:]}\n{' '.join(other.split()[:10])}"


def with_paragraph(text, other, chance):
    at = chance.choice([0, *(stop.end() for stop in re.finditer(r"\. ", text)), len(text)])
    return text, f"{text[:at]}\n{' '.join(other.split()[50:150])}\n{text[at:]}"


@pytest.mark.parametrize("change", [with_questions, with_negation, with_paragraph])
def test_a_change_of_substance_never_leaves_an_article_droppable(articles, change):
    chance, matcher = random.Random(1), Matcher()
    changed = (change(text, other, chance) for text, other in pairwise(articles))
    pairs = list(filter(None, changed))[:50]
    assert len(pairs) >= 30
    for pair in pairs:
        a, b = map(matcher.prepare, analyse(list(map(Document, pair))))
        there, back = matcher.judge(a, b), matcher.judge(b, a)
        assert there.verdict not in SAFE_TO_DROP, there.find_edits()
        assert (there.verdict, there.reason, there.confidence) == (back.verdict, back.reason, back.confidence)
