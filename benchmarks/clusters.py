"""The paper's table 1 and figure 6: do the fuzzy weights give more homogeneous clusters?

python -m benchmarks.clusters [docs/homogeneity.png]
"""

import random
import sys
from collections import defaultdict

import matplotlib.pyplot as plt
import numpy as np
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.topics.centroids import point_of
from indexer.topics.kmeans import homogeneity
from tests.shared_data import data_rows

DOCUMENTS, KS, SEEDS = 500, (3, 5, 6, 8), range(10)
SPACES = ("equal", "fuzzy")
PANELS = ("F, each in its own space", "F, both in the equal space", "Agreement with topics (NMI)")


def unscaled_spaces(texts):
    """1 + ln count, without and with the square root of each word's weight."""
    bags = list(map(point_of, analyse([Document(text) for text in texts])))
    _, columns = np.unique(np.concatenate([side.features for side in bags]), return_inverse=True)
    rows = np.repeat(np.arange(len(bags)), [len(side.features) for side in bags])
    equal = 1 + np.log(np.concatenate([side.counts for side in bags]))
    fuzzy = equal * np.sqrt(np.concatenate([side.weights for side in bags]))
    places = rows.astype(np.int32), columns.astype(np.int32)
    return {"equal": csr_matrix((equal, places)), "fuzzy": csr_matrix((fuzzy, places))}


def f_index(points, labels):
    groups = [points[labels == label].toarray() for label in np.unique(labels)]
    distances = [np.linalg.norm(group - group.mean(axis=0), axis=1).sum() for group in groups]
    return homogeneity(np.array([len(group) for group in groups]), np.array(distances))


def measure():
    """For each scaling, panel, space and k: a figure from each seed, which draws its own sample."""
    news, figures = data_rows("news.jsonl.xz"), defaultdict(list)
    for seed in SEEDS:
        sample = random.Random(seed).sample(news, DOCUMENTS)
        topics, unscaled = [row["topic"] for row in sample], unscaled_spaces([row["text"] for row in sample])
        unit = {space: normalize(points) for space, points in unscaled.items()}
        for scaling, spaces in (("unscaled", unscaled), ("unit length", unit)):
            for k, space in ((k, space) for k in KS for space in SPACES):
                labels = KMeans(k, init="random", n_init=3, random_state=seed).fit_predict(spaces[space])
                agreement = normalized_mutual_info_score(topics, labels)
                values = f_index(spaces[space], labels), f_index(spaces["equal"], labels), agreement
                for panel, value in zip(PANELS, values, strict=True):
                    figures[scaling, panel, space, k].append(value)
    return figures


def draw(figures, path):
    figure, axes = plt.subplots(2, 3, figsize=(10, 5.5), sharex=True, layout="constrained")
    for row, scaling in zip(axes, ("unscaled", "unit length"), strict=True):
        row[0].set_ylabel(scaling)
        for plot, panel in zip(row, PANELS, strict=True):
            for space in SPACES:
                values = np.array([figures[scaling, panel, space, k] for k in KS])
                plot.errorbar(KS, values.mean(axis=1), values.std(axis=1), label=space, marker="o", capsize=3)
            plot.set_title(panel, fontsize=10)
    axes[0][0].legend(title="weights")
    figure.supxlabel("k")
    figure.savefig(path, dpi=90)


def main():
    figures = measure()
    print(f"| Vectors | Figure (equal / fuzzy) | {' | '.join(f'k = {k}' for k in KS)} |\n{'|---' * 6}|")
    for scaling, panel in dict.fromkeys(key[:2] for key in figures):
        cells = [
            " / ".join(f"{np.mean(figures[scaling, panel, space, k]):.3g}" for space in SPACES) for k in KS
        ]
        print(f"| {scaling} | {panel} | {' | '.join(cells)} |")
    if len(sys.argv) > 1:
        draw(figures, sys.argv[1])


if __name__ == "__main__":
    main()
