"""The planted test, as the benchmarks make it and score the peers on it."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import harmonic_mean

from benchmarks.plant import read_jsonl, write_jsonl
from benchmarks.score import score
from tests.shared_data import DATA

NEWS = DATA / "news.jsonl.xz"
FIGURES = ("found", "verdict", "span", "quiet", "precision")


def add_corpus_options(parser):
    parser.add_argument("--corpus", type=Path, default=NEWS, help='JSON Lines with a "text" in each')
    parser.add_argument("--size", type=int, default=20_000, help="documents to index; 1,000 more are needed")
    parser.add_argument("--each", type=int, default=100, help="queries of each kind")
    parser.add_argument("--seed", type=int, default=7)


def plant(folder, seed, corpus=NEWS, size=20_000, each=100):
    """Returns the files of the documents to index and of the queries."""
    if not corpus.is_file():
        raise SystemExit(f"There is no {corpus}. Give --corpus a JSON Lines file; see docs/data.md.")
    options = (f"--seed={seed}", f"--size={size}", f"--each={each}")
    if subprocess.run([sys.executable, "-m", "benchmarks.plant", corpus, folder, *options]).returncode:
        raise SystemExit(2)
    return folder / "corpus.jsonl", folder / "queries.jsonl"


def unpack(corpus, path):
    """The whole corpus as plain JSON Lines, with the ids that the peers need."""
    write_jsonl(path, ({"id": str(n)} | row for n, row in enumerate(read_jsonl(corpus))))
    return path


def score_at_best_cut_off(folder, answers):
    """A peer gives scores, not verdicts. It gets the cut-off with the best F1 of `found` and `precision`."""

    def figures_at(cut_off):
        with (folder / "cut.jsonl").open("w") as cut:
            for answer in answers:
                hits = [id for id, score in answer["scores"].items() if score >= cut_off]
                matches = [{"id": id, "verdict": "partial"} for id in hits]
                print(json.dumps({"query": answer["query"], "matches": matches}), file=cut)
        return score(folder, folder / "cut.jsonl")

    # Of each query's best score: where a footer fills the answers, the other scores are mostly the footer's.
    tops = sorted(max(answer["scores"].values()) for answer in answers if answer["scores"])
    best, best_f1 = {}, 0
    for share in (0.45, 0.3, 0.2, 0.15, 0.12, 0.09, 0.06, 0.03, 0):
        figures = figures_at(tops[int(share * len(tops))])
        if (f1 := harmonic_mean((figures["found"], figures["precision"]))) < best_f1:
            break  # lower cut-offs only add false matches, which take minutes to score
        best, best_f1 = figures, f1
    return {name: best[name] for name in ("found", "quiet", "precision")}
