"""Verdicts and similarity on labelled pairs of real texts.

python -m benchmarks.real_pairs
"""

from collections import Counter

from sklearn.metrics import roc_auc_score

from indexer import compare
from tests.shared_data import data_rows


def main():
    verdicts = Counter(
        (row["label"], compare(row["a"], row["b"]).verdict) for row in data_rows("news-pairs.jsonl")
    )
    wrong = {f"{label} called {verdict}": n for (label, verdict), n in verdicts.items() if label != verdict}
    print(f"news pairs: {verdicts.total() - sum(wrong.values())} of {verdicts.total()} agree; {wrong}")
    rows = data_rows("sentence-pairs.jsonl.xz")
    similarities = [compare(row["text1"], row["text2"]).similarity for row in rows]
    print(f"sentence pairs: AUC {roc_auc_score([row['label'] for row in rows], similarities):.4f}")


if __name__ == "__main__":
    main()
