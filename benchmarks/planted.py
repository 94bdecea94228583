"""The planted test, made and scored by the scripts that come with the real data."""

import json
import lzma
import shutil
import subprocess
import sys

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
    """A peer gives scores, not verdicts. It gets the lowest cut-off at which its precision is 0.99."""
    scores = sorted((score for answer in answers for score in answer["scores"].values()), reverse=True)
    # The test plants about one source for each query, so no good cut-off lists many times that.
    low, high, best = 0, min(len(scores), 8 * len(answers)), None
    for _ in range(7):
        middle = (low + high) // 2
        with (folder / "cut.jsonl").open("w") as cut:
            for answer in answers:
                hits = [id for id, score in answer["scores"].items() if score >= scores[middle]]
                matches = [{"id": id, "verdict": "partial"} for id in hits]
                print(json.dumps({"query": answer["query"], "matches": matches}), file=cut)
        figures = score(folder, folder / "cut.jsonl")
        if figures["precision"] >= 0.99:
            low, best = middle, figures
        else:
            high = middle
    return {name: (best or figures)[name] for name in ("found", "quiet", "precision")}
