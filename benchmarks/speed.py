"""trunglap and its peers, side by side on the planted test.

python -m benchmarks.speed [--corpus FILE.jsonl] [--runs 3] [--only embedded cluster dedupe start growth]
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks import planted
from benchmarks.processes import timed
from tests.servers import running

TRUNGLAP = Path(sys.executable).with_name("trunglap")
SEGMENT_ONE_WORD = "from underthesea import word_tokenize; word_tokenize('Hà Nội')"
SEGMENT_SAMPLE = """
import json, sys, time
from underthesea import word_tokenize
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
word_tokenize("Hà Nội")
began = time.time()
for text in texts[::100]:
    word_tokenize(text)
print(100 * (time.time() - began))
"""
# What is measured, and what it is set against.
RATIOS = (
    ("index, embedded", "index, datasketch"),
    ("index, embedded", "index, rensa"),
    ("index, cluster", "index, more_like_this shingles"),
    ("index again, embedded", "index, embedded"),
    ("index again, cluster", "index, cluster"),
    ("queries, embedded", "queries, more_like_this plain"),
    ("queries, cluster", "queries, more_like_this shingles"),
    ("dedupe, trunglap", "dedupe, datasketch"),
    ("one query, cold", "one word, underthesea"),
    ("--help", "import typer"),
    ("index of all", "index of a tenth"),
    ("queries on all", "queries on a tenth"),
)


class Bench:
    def __init__(self, folder, arguments, url):
        self.folder, self.url, self.output = folder, url, folder / "output"
        self.corpus, self.queries = planted.plant(
            folder, arguments.seed, arguments.corpus, arguments.size, arguments.each
        )
        self.news = planted.unpack(arguments.corpus, folder / "news.jsonl")
        self.seconds, self.megabytes, self.quality = defaultdict(list), defaultdict(list), {}

    def measure(self, name, *command):
        run = timed(command, self.output)
        self.note(name, run.seconds, run.megabytes)

    def note(self, name, seconds, megabytes):
        self.seconds[name].append(seconds)
        self.megabytes[name].append(megabytes)
        print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB", file=sys.stderr)

    def fresh_store(self):
        shutil.rmtree(self.folder / "store", ignore_errors=True)
        return "--store", self.folder / "store"

    def ours(self, label, store):
        self.measure(f"index, {label}", TRUNGLAP, "index", self.corpus, *store)
        self.measure(f"index again, {label}", TRUNGLAP, "index", self.corpus, *store)
        self.measure(
            name := f"queries, {label}", TRUNGLAP, "query", self.queries, "--format", "jsonl", *store
        )
        if name not in self.quality:
            self.quality[name] = planted.score(self.folder, self.output)
        timed([TRUNGLAP, "drop", "--yes", *store], self.output)

    def peer(self, label, module, kind, *more):
        command = [sys.executable, "-m", f"benchmarks.peers.{module}", kind, self.corpus, self.queries, *more]
        run = timed(command, self.output)
        indexed_at, *answers = map(json.loads, self.output.read_text().splitlines())
        self.note(f"index, {label}", indexed_at - run.began, run.megabytes)
        self.note(name := f"queries, {label}", run.began + run.seconds - indexed_at, run.megabytes)
        if name not in self.quality:
            self.quality[name] = planted.score_at_best_cut_off(self.folder, answers)

    def embedded(self):
        self.ours("embedded", self.fresh_store())
        for kind in ("datasketch", "rensa", "rensa-windows"):
            self.peer(kind, "minhash", kind)
        self.peer("more_like_this plain", "more_like_this", "plain", self.url)
        run = timed([sys.executable, "-c", SEGMENT_SAMPLE, self.corpus], self.output)
        self.note("word_tokenize alone, from a 1% sample", float(self.output.read_text()), run.megabytes)

    def cluster(self):
        self.ours("cluster", ("--store", self.url))
        self.peer("more_like_this shingles", "more_like_this", "shingles", self.url)

    def dedupe(self):
        self.measure("dedupe, trunglap", TRUNGLAP, "dedupe", self.news, "-o", self.folder / "kept.jsonl")
        peer = (sys.executable, "-m", "benchmarks.peers.minhash", "datasketch")
        self.measure("dedupe, datasketch", *peer, self.news, "self")

    def start(self):
        store = self.fresh_store()
        timed([TRUNGLAP, "index", self.corpus, *store], self.output)
        one = self.saved("one.jsonl", self.news.read_bytes().splitlines(keepends=True)[:1])
        for _ in range(5):
            self.measure("one query, cold", TRUNGLAP, "query", one, *store)
            self.measure("one word, underthesea", sys.executable, "-c", SEGMENT_ONE_WORD)
            self.measure("--help", TRUNGLAP, "--help")
            self.measure("import typer", sys.executable, "-c", "import typer")

    def growth(self):
        """The queries are in neither index, so that both runs have as few copies to align."""
        lines = self.news.read_bytes().splitlines(keepends=True)
        random.Random(0).shuffle(lines)
        most = (len(lines) - 300) // 1000 * 1000
        queries = self.saved("held-out.jsonl", lines[most:])
        for name, size in (("a tenth", most // 10), ("all", most)):
            store = self.fresh_store()
            self.measure(
                f"index of {name}", TRUNGLAP, "index", self.saved("part.jsonl", lines[:size]), *store
            )
            self.measure(f"queries on {name}", TRUNGLAP, "query", queries, "--format", "jsonl", *store)

    def saved(self, name, lines):
        (path := self.folder / name).write_bytes(b"".join(lines))
        return path

    def report(self):
        seconds = {name: median(values) for name, values in self.seconds.items()}
        print(f"| Work | Seconds | Peak MB | {' | '.join(planted.FIGURES)} |\n{'|---' * 8}|")
        for name, value in seconds.items():
            quality = self.quality.get(name, {})
            figures = " | ".join(
                f"{quality[figure]:.3f}" if figure in quality else "" for figure in planted.FIGURES
            )
            memory = f"{median(self.megabytes[name]):.0f}" if value > 2 else ""
            print(f"| {name} | {value:.2f} | {memory} | {figures} |")
        print("\n| Work | Against | Ratio |\n|---|---|---|")
        for ours, theirs in RATIOS:
            if ours in seconds and theirs in seconds:
                print(f"| {ours} | {theirs} | {seconds[ours] / seconds[theirs]:.2f} |")
        for name, quality in self.quality.items():
            if "kinds" in quality:
                least = min(kind["found"] for kind in quality["kinds"].values() if "found" in kind)
                print(f"\n{name}: the hardest kind of copy is found at {least:.3f}")


def main():
    parts = ("embedded", "cluster", "dedupe", "start", "growth")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    planted.add_corpus_options(parser)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    # OpenSearch, because the shingle peer needs an analyser that Elasticsearch's test build lacks.
    with tempfile.TemporaryDirectory() as folder, running("opensearch") as url:
        bench = Bench(Path(folder), arguments, url)
        timed([TRUNGLAP, "analyze", "--text", "Hà Nội"], bench.output)  # warms the table cache
        for _ in range(arguments.runs):
            for part in arguments.only:
                getattr(bench, part)()
        bench.report()


if __name__ == "__main__":
    main()
