"""Verdicts and similarity on labelled pairs of real texts.

python -m benchmarks.real_pairs
"""

from typing import NamedTuple

from sklearn.metrics import roc_auc_score

from indexer import compare
from indexer.results import SAFE_TO_DROP
from tests.shared_data import data_rows


class Figures(NamedTuple):
    pairs: int
    agreeing: int
    wrongly_droppable: int
    near_found: int
    near: int
    """Labelled `near`, with no second label."""
    changed_by_order: int


def figures_on(rows):
    allowed = [{row["label"], row.get("also") or row["label"]} for row in rows]
    verdicts = [compare(row["a"], row["b"]).verdict for row in rows]
    judged = list(zip(verdicts, allowed, strict=True))
    return Figures(
        len(rows),
        sum(verdict in labels for verdict, labels in judged),
        sum(verdict in SAFE_TO_DROP and labels.isdisjoint(SAFE_TO_DROP) for verdict, labels in judged),
        judged.count(("near", {"near"})),
        allowed.count({"near"}),
        sum(compare(row["b"], row["a"]).verdict != one for row, one in zip(rows, verdicts, strict=True)),
    )


def main():
    harder = data_rows("news-pairs-2.jsonl.xz")
    print("news pairs:", figures_on(data_rows("news-pairs.jsonl")))
    print("harder pairs:", figures_on(harder))
    print("their held-out third:", figures_on(harder[2::3]))
    rows = data_rows("sentence-pairs.jsonl.xz")
    similarities = [compare(row["text1"], row["text2"]).similarity for row in rows]
    print(f"sentence pairs: AUC {roc_auc_score([row['label'] for row in rows], similarities):.4f}")


if __name__ == "__main__":
    main()
