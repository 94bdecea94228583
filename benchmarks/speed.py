"""trunglap, an earlier release of it, and its peers, side by side on the planted test.

python -m benchmarks.speed [--release VENV] [--corpus FILE.jsonl] [--runs 3] [--only PART...]
"""

import argparse
import compileall
import json
import os
import random
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack, nullcontext
from pathlib import Path
from statistics import median, quantiles
from subprocess import DEVNULL, PIPE, Popen

from benchmarks import planted
from benchmarks.bulletins import bulletin
from benchmarks.plant import write_jsonl
from benchmarks.processes import timed
from tests.servers import EXTERNAL, running
from tests.servers.admin import call

PARTS = ("analysis", "embedded", "admit", "cluster", "dedupe", "peers", "start", "growth")
ONCE = ("admit", "peers", "start", "growth")
TRUNGLAP = Path(sys.executable).with_name("trunglap")
WARM_QUERY = Path(__file__).with_name("warm_query.py")
ANALYSIS = Path(__file__).with_name("analysis_speed.py")
RELEASE = " (release)"
JSONL = ("--format", "jsonl")
DECISION_ONLY = ("--top", "0", "--max-copies", "5")
ADMITTED = 1000
WARM_ARTICLES, TURN = 450, 15
SCORED = ("queries, embedded", "queries, cluster")
GROWTH = 10
# What is measured, and what it is set against. All that the release does too is also set against that.
RATIOS = (
    ("index, embedded", "index, datasketch"),
    ("index, embedded", "index, rensa"),
    ("index, cluster", "index, more_like_this shingles"),
    ("queries, embedded", "queries, more_like_this plain"),
    ("admit, the decision on bulletins", "admit, the decision on articles"),
    ("queries, cluster", "queries, more_like_this shingles"),
    ("dedupe, trunglap", "dedupe, datasketch"),
    ("dedupe, trunglap", "dedupe, rensa"),
    ("queries, embedded", "queries, rensa"),
    ("warm query of many, median ms", "warm query of a tenth, median ms"),
)


class Bench:
    def __init__(self, folder, arguments, url):
        self.folder, self.url, self.output, self.size = folder, url, folder / "output", arguments.size
        self.corpus, self.queries = planted.plant(
            folder, arguments.seed, arguments.corpus, arguments.size, arguments.each
        )
        self.news = planted.unpack(arguments.corpus, folder / "news.jsonl")
        self.shuffled = self.news.read_bytes().splitlines(keepends=True)
        random.Random(0).shuffle(self.shuffled)
        self.versions = {"": TRUNGLAP} | (
            {RELEASE: arguments.release / "bin/trunglap"} if arguments.release else {}
        )
        self.figures, self.megabytes, self.quality = defaultdict(list), defaultdict(list), {}

    def measure(self, name, *command):
        run = timed(command, self.output)
        self.note(name, run.seconds, run.megabytes)

    def note(self, name, figure, megabytes=0):
        """The figure is in seconds, unless the name says otherwise."""
        self.figures[name].append(figure)
        self.megabytes[name].append(megabytes)
        print(f"{name}: {figure:.2f}, {megabytes:.0f} MB", file=sys.stderr)

    def fresh_store(self, version=""):
        shutil.rmtree(folder := self.folder / f"store{version}", ignore_errors=True)
        return "--store", folder

    def each_version(self, name, stores, *arguments):
        """One after the other, as a machine's speed drifts."""
        for version, trunglap in self.versions.items():
            self.measure(name + version, trunglap, *arguments, *stores[version])
            if name in SCORED and name + version not in self.quality:
                self.quality[name + version] = planted.score(self.folder, self.output)

    def index_and_query(self, label, stores):
        self.each_version(f"index, {label}", stores, "index", self.corpus)
        self.each_version(f"queries, {label}", stores, "query", self.queries, *JSONL)

    def peer(self, label, module, kind, *more):
        command = [sys.executable, "-m", f"benchmarks.peers.{module}", kind, self.corpus, self.queries, *more]
        run = timed(command, self.output)
        indexed_at, *answers = map(json.loads, self.output.read_text().splitlines())
        self.note(f"index, {label}", indexed_at - run.began, run.megabytes)
        self.note(name := f"queries, {label}", run.began + run.seconds - indexed_at, run.megabytes)
        if name not in self.quality:
            self.quality[name] = planted.score_at_best_cut_off(self.folder, answers)

    def warm_caches(self):
        """The model's tables and the compiled loops are made once on a machine."""
        part = self.saved("part.jsonl", self.shuffled[:2000])
        for trunglap in reversed(self.versions.values()):
            store = self.fresh_store()
            timed([trunglap, "index", part, *store], self.output)
        timed([TRUNGLAP, "query", self.queries, *store], self.output)
        timed([TRUNGLAP, "dedupe", part, "--dry-run"], self.output)
        if self.url:  # or the first version would pay for the server's own compiling
            store = "--store", self.url, "--index", f"speed-{os.getpid()}-warm"
            for command in (("index", self.corpus), *[("query", self.queries)] * 2, ("drop", "--yes")):
                timed([TRUNGLAP, *command, *store], self.output)

    def analysis(self):
        for version, trunglap in self.versions.items():
            run = timed([trunglap.with_name("python"), ANALYSIS, self.corpus], self.output)
            first, again = map(float, self.output.read_text().split())
            self.note(f"analysis{version}", first, run.megabytes)
            self.note(f"analysis, spellings known{version}", again)

    def embedded(self):
        stores = {version: self.fresh_store(version) for version in self.versions}
        self.index_and_query("embedded", stores)
        for version, (_, folder) in stores.items():
            size = sum(file.stat().st_size for file in folder.rglob("*"))
            self.note(f"MB on disk, embedded{version}", size / 1e6)
        pythons = {version: trunglap.with_name("python") for version, trunglap in self.versions.items()}
        self.warm({f"warm query{{}}{version}": (pythons[version], stores[version][1]) for version in stores})
        for _ in range(7):
            self.each_version("one query, cold", stores, "query", self.saved("one.jsonl", self.shuffled[:1]))

    def warm(self, rivals):
        """Each rival is a Python and a store. They take turns, and the first third warms them."""
        seconds = defaultdict(list)
        with ExitStack() as stack:
            processes = {
                name: stack.enter_context(
                    Popen([python, WARM_QUERY, store], bufsize=0, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
                )
                for name, (python, store) in rivals.items()
            }
            for first in range(0, WARM_ARTICLES, TURN):
                for name, process in processes.items():
                    for line in self.shuffled[first : first + TURN]:
                        process.stdin.write(line)
                        seconds[name].append(1000 * float(process.stdout.readline()))
        for name, own in seconds.items():
            percentiles = quantiles(own[len(own) // 3 :], n=100)
            self.note(name.format(", median ms"), percentiles[49])
            self.note(name.format(", 99th percentile ms"), percentiles[98])

    def admit(self):
        """Each into an empty store."""
        articles = self.saved("articles.jsonl", self.shuffled[:ADMITTED])
        write_jsonl(bulletins := self.folder / "bulletins.jsonl", map(bulletin, range(ADMITTED)))
        for version, trunglap in self.versions.items():
            self.measure(
                f"admit, articles{version}", trunglap, "admit", articles, *JSONL, *self.fresh_store()
            )
        for kind, file in (("articles", articles), ("bulletins", bulletins)):
            options = (*DECISION_ONLY, *JSONL, *self.fresh_store())
            self.measure(f"admit, the decision on {kind}", TRUNGLAP, "admit", file, *options)

    def cluster(self):
        names = {version: f"speed-{os.getpid()}-{n}" for n, version in enumerate(self.versions)}
        stores = {version: ("--store", self.url, "--index", name) for version, name in names.items()}
        self.index_and_query("cluster", stores)
        for version, trunglap in self.versions.items():
            call("POST", f"{self.url}/{names[version]}/_flush")
            stats = call("GET", f"{self.url}/{names[version]}/_stats/store")["_all"]["primaries"]
            self.note(f"MB on disk, cluster{version}", stats["store"]["size_in_bytes"] / 1e6)
            timed([trunglap, "drop", "--yes", *stores[version]], self.output)

    def dedupe(self):
        stores = dict.fromkeys(self.versions, ())
        self.each_version("dedupe, trunglap", stores, "dedupe", self.news, "-o", self.folder / "kept.jsonl")

    def peers(self):
        for kind in ("shingles", "plain"):
            self.peer(f"more_like_this {kind}", "more_like_this", kind, self.url)
        for kind in ("datasketch", "rensa", "rensa-windows"):
            self.peer(kind, "minhash", kind)
        for kind in ("datasketch", "rensa"):
            self.measure(
                f"dedupe, {kind}", sys.executable, "-m", "benchmarks.peers.minhash", kind, self.news, "self"
            )

    def start(self):
        for _ in range(15):
            self.each_version("--help", dict.fromkeys(self.versions, ()), "--help")

    def growth(self):
        """There is too little news, so each document is sentences of many, and none is a query's."""
        chance, rivals = random.Random(0), {}
        texts = (json.loads(line)["text"] for line in self.shuffled[WARM_ARTICLES:])
        articles = [re.split(r"(?<=[.!?])\s+", text) for text in texts]
        sentences = [sentence for article in articles for sentence in article if re.search(r"\w", sentence)]
        for name, size in (("a tenth", self.size), ("many", GROWTH * self.size)):
            made = (" ".join(chance.choices(sentences, k=len(chance.choice(articles)))) for _ in range(size))
            write_jsonl(part := self.folder / "part.jsonl", ({"text": text} for text in made))
            store = self.fresh_store(name)
            self.measure(f"index of {name}", TRUNGLAP, "index", part, *store)
            rivals[f"warm query of {name}{{}}"] = sys.executable, store[1]
        self.warm(rivals)

    def saved(self, name, lines):
        (path := self.folder / name).write_bytes(b"".join(lines))
        return path

    def report(self):
        seconds = {name: median(values) for name, values in self.figures.items()}
        print(f"| Work | Seconds | Peak MB | {' | '.join(planted.FIGURES)} |\n{'|---' * 8}|")
        for name, value in seconds.items():
            quality = self.quality.get(name, {})
            figures = " | ".join(
                f"{quality[figure]:.3f}" if figure in quality else "" for figure in planted.FIGURES
            )
            memory = f"{median(self.megabytes[name]):.0f}" if value > 2 and any(self.megabytes[name]) else ""
            print(f"| {name} | {value:.2f} | {memory} | {figures} |")
        print("\n| Work | Against | Ratio |\n|---|---|---|")
        for ours, theirs in (*((name, name + RELEASE) for name in seconds), *RATIOS):
            if ours in seconds and theirs in seconds:
                print(f"| {ours} | {theirs} | {seconds[ours] / seconds[theirs]:.2f} |")
        for name, quality in self.quality.items():
            if "kinds" in quality:
                least = min(kind["found"] for kind in quality["kinds"].values() if "found" in kind)
                print(f"\n{name}: the hardest kind of copy is found at {least:.3f}")


def server(parts):
    """OpenSearch, because the peers need analysers that Elasticsearch's test build lacks."""
    if not {"cluster", "peers"} & set(parts):
        return nullcontext()
    return running(EXTERNAL if os.environ.get("TRUNGLAP_TEST_URL") else "opensearch", heap="2g")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help=f"of each part but {', '.join(ONCE)}")
    parser.add_argument("--release", type=Path, help="a virtual environment with an earlier trunglap")
    planted.add_corpus_options(parser)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(__file__).parents[1] / "indexer", quiet=1)  # as pip does for a release
    with tempfile.TemporaryDirectory() as folder, server(arguments.only) as url:
        bench = Bench(Path(folder), arguments, url)
        bench.warm_caches()
        for run in range(arguments.runs):
            for part in arguments.only:
                if run == 0 or part not in ONCE:
                    getattr(bench, part)()
        bench.report()


if __name__ == "__main__":
    main()
