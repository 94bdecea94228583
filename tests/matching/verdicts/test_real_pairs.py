"""Floors on real text."""

import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.real_pairs import figures_on
from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.matching.matcher import Matcher
from tests.shared_data import data_rows


@pytest.mark.parametrize(
    ("name", "agreeing", "near"), [("news-pairs.jsonl", 21, 9), ("news-pairs-2.jsonl.xz", 153, 66)]
)
def test_verdicts_on_model_labelled_news_pairs(name, agreeing, near):
    figures = figures_on(data_rows(name))
    assert figures.agreeing >= agreeing
    assert figures.near_found >= near
    assert (figures.wrongly_droppable, figures.changed_by_order) == (0, 0)


def test_similarity_tells_paraphrases_from_other_sentences():
    rows, matcher = data_rows("sentence-pairs.jsonl.xz"), Matcher()
    sides = (
        map(matcher.prepare, analyse([Document(row[key]) for row in rows])) for key in ("text1", "text2")
    )
    similarities = [matcher.measures(a, b).fuzzy() for a, b in zip(*sides, strict=True)]
    assert roc_auc_score([int(row["label"]) for row in rows], similarities) >= 0.985
