"""Floors on real text."""

from sklearn.metrics import roc_auc_score

from indexer import Document, compare
from indexer.analysis.analyser import analyse
from indexer.matching.matcher import Matcher
from indexer.results import SAFE_TO_DROP
from tests.shared_data import data_rows


def test_verdicts_on_model_labelled_news_pairs():
    outcomes = [
        (
            row["label"],
            compare(*(Document(row[side]["text"], title=row[side]["title"]) for side in "ab")).verdict,
        )
        for row in data_rows("news-pairs.jsonl")
    ]
    assert sum(label == verdict for label, verdict in outcomes) >= 19
    assert [
        label for label, verdict in outcomes if verdict in SAFE_TO_DROP and label not in SAFE_TO_DROP
    ] == []


def test_similarity_tells_paraphrases_from_other_sentences():
    rows, matcher = data_rows("sentence-pairs.jsonl.xz"), Matcher()
    sides = (
        map(matcher.prepare, analyse([Document(row[key]) for row in rows])) for key in ("text1", "text2")
    )
    similarities = [matcher.measures(a, b).fuzzy() for a, b in zip(*sides, strict=True)]
    assert roc_auc_score([int(row["label"]) for row in rows], similarities) >= 0.985
