"""`dedupe` on all the news, against a brute-force comparison of shingles that shares no code with it.

python -m benchmarks.dedupe
"""

import json
import re
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

import indexer
from tests.shared_data import data_file, data_rows

SHINGLE, JACCARD, BLOCK = 5, 0.8, 1000


def shingles(text):
    words = re.findall(r"\w+", unicodedata.normalize("NFC", text).lower())
    return np.array(
        list({hash(run) for run in zip(*(words[n:] for n in range(SHINGLE)), strict=False)}), np.int64
    )


def similar_pairs(texts):
    """Every pair's shared shingles are counted, as a product of sparse matrices."""
    sets = list(map(shingles, texts))
    sizes = np.array(list(map(len, sets)))
    _, columns = np.unique(np.concatenate(sets), return_inverse=True)
    matrix = csr_matrix((np.ones(len(columns), np.int32), columns, np.concatenate(([0], sizes.cumsum()))))
    transposed = matrix.T.tocsr()
    for start in range(0, len(texts), BLOCK):
        shared = (matrix[start : start + BLOCK] @ transposed).tocoo()
        a, b = shared.row + start, shared.col
        similar = (a < b) & (shared.data >= JACCARD * (sizes[a] + sizes[b] - shared.data))
        yield from zip(a[similar].tolist(), b[similar].tolist(), strict=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        outcome = indexer.dedupe(data_file("news.jsonl.xz"), output := Path(folder) / "kept.jsonl")
        kept = {row["id"]: row["text"] for row in map(json.loads, output.read_bytes().splitlines())}
    print(f"kept {outcome.kept}, exact {outcome.dropped('exact')}, near {outcome.dropped('near')}")
    print(f"equal texts left: {len(kept) - len(set(kept.values()))}")
    news = data_rows("news.jsonl.xz")
    pairs = [(news[a], news[b]) for a, b in similar_pairs([row["text"] for row in news])]
    left = Counter(indexer.compare(a, b).verdict for a, b in pairs if a["id"] in kept and b["id"] in kept)
    copies = len(pairs) - left["template"]
    print(f"{len(pairs)} pairs at Jaccard {JACCARD} or more; both kept, by verdict: {dict(left)}")
    print(f"templates aside, one or both dropped: {1 - (left.total() - left['template']) / copies:.4f}")


if __name__ == "__main__":
    main()
