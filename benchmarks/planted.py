"""The planted test, made and scored by the scripts that come with the real data."""

import json
import lzma
import shutil
import subprocess
import sys
from statistics import harmonic_mean

from tests.shared_data import DATA

SCRIPTS = DATA.parent / "eval"
FIGURES = ("found", "verdict", "span", "quiet", "precision")


def plant(folder, seed, *options):
    command = [
        sys.executable,
        "-B",
        SCRIPTS / "plant.py",
        DATA / "news.jsonl.xz",
        folder,
        "--seed",
        str(seed),
    ]
    subprocess.run([*command, *options], check=True)
    return folder / "corpus.jsonl", folder / "queries.jsonl"


def unpack_news(path):
    with lzma.open(DATA / "news.jsonl.xz") as packed, path.open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    return path


def score(folder, results):
    command = [sys.executable, "-B", SCRIPTS / "score.py", folder, results, "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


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
