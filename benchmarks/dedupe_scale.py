"""`dedupe` on a large corpus: its growth, beside datatrove and the release, on Dask, and after a kill;
with a test set, and from a DataFrame.

python -m benchmarks.dedupe_scale FOLDER [--size 1000000] [--datatrove PYTHON] [--release TRUNGLAP]
    [--only growth datatrove news dask rerun one-text test-set frame]

FOLDER keeps the corpora for the next time, and needs 10 KB for each document.
"""

import argparse
import json
import lzma
import os
import random
import resource
import shutil
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path

import psutil

import indexer
from benchmarks.dedupe_corpus import Press, quality
from benchmarks.processes import timed
from tests.deduplication.corpora import bulletin, contents
from tests.deduplication.dask_cluster import loopback_cluster
from tests.shared_data import data_file, data_rows
from tests.stores.command import write_rows

TRUNGLAP = Path(sys.executable).with_name("trunglap")
PARTS = ("growth", "datatrove", "news", "dask", "rerun", "one-text", "test-set", "frame")


class Bench:
    def __init__(self, arguments):
        self.arguments, self.folder = arguments, arguments.folder.resolve()
        self.output, self.work = self.folder / "output", self.folder / "work"
        self.folder.mkdir(exist_ok=True)
        os.environ["TMPDIR"] = str(self.folder)

    def corpus(self, size):
        if not (path := self.folder / f"corpus-{size}").exists():
            Press(seed=1).write(path, size)
        return path

    @property
    def tenth(self):
        return self.corpus(self.arguments.size // 10)

    def clear(self):
        for path in (self.output, self.work):
            shutil.rmtree(path, ignore_errors=True)

    def measure(self, name, *command, others=()):
        """Wall and CPU seconds, and megabytes. `others` are processes that work for the command."""

        def used():
            own = resource.getrusage(resource.RUSAGE_CHILDREN)
            return own.ru_utime + own.ru_stime + sum(sum(one.cpu_times()[:2]) for one in others)

        before, load = used(), os.getloadavg()[0]
        run = timed(command, self.folder / "stdout")
        cpu = used() - before
        print(
            f"{name}: {run.seconds:.1f} s, CPU {cpu:.1f} s, {run.megabytes:.0f} MB (load before: {load:.1f})",
            flush=True,
        )
        return run.seconds, cpu, run.megabytes

    def command(self, corpus, *options):
        return (
            TRUNGLAP,
            "dedupe",
            corpus,
            "-o",
            f"{self.output}/",
            "--groups",
            self.output / "groups.json",
            "--workers",
            "2",
            *options,
        )

    def dedupe(self, name, corpus, *options, others=()):
        self.clear()
        return self.measure(name, *self.command(corpus, *options), others=others)

    def score(self, corpus):
        planted, dropped, wrong = quality(corpus, self.output)
        print(f"  dropped {dropped:,} of {planted:,} planted copies, and {wrong:,} others", flush=True)

    def scored(self, corpus):
        run = self.dedupe(corpus.name, corpus)
        self.score(corpus)
        return run

    @cached_property
    def plain(self):
        return self.scored(self.tenth)

    @cached_property
    def resumable(self):
        """A run with a work folder, and what it wrote."""
        return self.dedupe("with --work-dir", self.tenth, "--work-dir", self.work), contents(self.output)

    def growth(self):
        tenth = self.plain
        ratios("all against a tenth", self.scored(self.corpus(self.arguments.size)), tenth)

    def datatrove(self):
        ours = self.plain
        self.clear()
        script = Path(__file__).with_name("dedupe_datatrove.py")
        theirs = self.measure(
            "datatrove", self.arguments.datatrove, script, self.tenth, self.output, self.work
        )
        self.score(self.tenth)
        ratios("against datatrove", ours, theirs)

    def news(self):
        (news := self.folder / "news.jsonl").write_bytes(
            lzma.decompress(data_file("news.jsonl.xz").read_bytes())
        )
        arguments = ("dedupe", news, "-o", self.folder / "kept.jsonl", "--workers", "2")
        ours = self.measure("the news", TRUNGLAP, *arguments)
        ratios("against the release", ours, self.measure("the release", self.arguments.release, *arguments))

    def dask(self):
        local, expected = self.resumable
        with loopback_cluster(self.folder, threads=1) as (address, processes):
            others = [psutil.Process(process.pid) for process in processes]
            on_dask = self.dedupe(
                "Dask", self.tenth, "--work-dir", self.work, "--scheduler", address, others=others
            )
            print(
                "  resident at the end, workers and scheduler:",
                [one.memory_info().rss // 10**6 for one in others],
            )
        print(f"  the same bytes: {contents(self.output) == expected}")
        ratios("Dask against the pool", on_dask[:2], local[:2])

    def rerun(self):
        """The kill comes as the last stage begins to write, so all of that stage is left to do."""
        (full, expected), command = self.resumable, self.command(self.tenth, "--work-dir", self.work)
        self.clear()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not self.output.exists():
                time.sleep(0.01)
            process.kill()
        time.sleep(1)  # for its workers to notice
        written = len(list(self.output.glob("*.jsonl")))
        print(f"  killed with exit code {process.returncode}, and {written} shards written")
        ratios("rerun against a full run", self.measure("rerun", *command)[:2], full[:2])
        print(f"  the same bytes: {contents(self.output) == expected}")

    def one_text(self):
        text = bulletin(0)
        for name, text_of in {"one text": lambda _: text, "one template": bulletin}.items():
            with (path := self.folder / "repeated.jsonl").open("w", encoding="utf-8") as file:
                for number in range(self.arguments.size):
                    file.write(json.dumps({"text": text_of(number)}, ensure_ascii=False) + "\n")
            self.dedupe(name, path)
            print(f"  {(self.folder / 'stdout').read_text().splitlines()[0]}")

    def test_set(self):
        """An item is a question with four options, all of sentences that the corpus is made of too.

        One in a hundred is a record of the corpus instead.
        """
        chance, sentences = random.Random(2), Press(seed=1).sentences
        questions = [row["text"] for row in data_rows("legal-questions.jsonl.xz")]
        records = [one.text for one in indexer.read(self.tenth / "0000.jsonl")]

        def item(number):
            if number % 100 == 0:
                return chance.choice(records)
            options = (f"{letter}. {' '.join(chance.choice(sentences).split()[:6])}" for letter in "ABCD")
            return "\n".join(
                [f"Câu {number}: {chance.choice(sentences)} {chance.choice(questions)}", *options]
            )

        rows = [{"id": number, "text": item(number)} for number in range(self.arguments.size // 100)]
        plain, items = self.plain, write_rows(self.folder / "items.jsonl", rows)
        tested = self.dedupe(f"with {len(rows):,} test items", self.tenth, "--test-set", items)
        print("", *(line for line in (self.folder / "stdout").read_text().splitlines() if "leaked" in line))
        ratios("with a test set against without", tested, plain)

    def frame(self):
        """Both write a Parquet file. The time to load the frame is not counted."""
        import pandas

        shards = (pandas.read_json(path, lines=True) for path in sorted(self.tenth.iterdir()))
        frame, runs = pandas.concat(shards, ignore_index=True), []
        frame.to_parquet(path := self.folder / "corpus.parquet")
        for name, given in {"the DataFrame": frame, "the Parquet file": path}.items():
            before, began = sum(os.times()[:4]), time.perf_counter()
            done = indexer.dedupe(given, self.folder / "kept.parquet", workers=2)
            runs.append((time.perf_counter() - began, sum(os.times()[:4]) - before))
            print(f"{name}: {runs[-1][0]:.1f} s, CPU {runs[-1][1]:.1f} s, kept {done.kept:,}", flush=True)
        ratios("the DataFrame against the file", *runs)


def ratios(name, ours, theirs):
    shown = (
        f"{what} {a / b:.2f}" for what, a, b in zip(("time", "CPU", "memory"), ours, theirs, strict=False)
    )
    print(f"{name}: {', '.join(shown)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int, default=1_000_000)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--datatrove", help="a Python that has it; see dedupe_datatrove.py")
    parser.add_argument("--release", help="the trunglap command of release 1.0.0")
    arguments = parser.parse_args()
    bench, needs = Bench(arguments), {"datatrove": arguments.datatrove, "news": arguments.release}
    for part in arguments.only:
        if needs.get(part, True):
            getattr(bench, part.replace("-", "_"))()
        else:
            print(f"{part}: skipped, for want of --datatrove or --release")
    bench.clear()


if __name__ == "__main__":
    main()
