"""`review` on a class of 30 and one of 300, with essays of 3,000 syllables on one topic.

python -m benchmarks.review [--sizes 30 300] [--against]

An essay is news paragraphs that no other essay has, under a shared cover. In every 30, ten share
one long passage, three another, and two copy from the library.
"""

import argparse
import json
import os
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

import indexer
from benchmarks.processes import timed
from tests.reviewing.classes import cover
from tests.shared_data import data_rows

SYLLABLES, LIBRARY = 3000, 2000


def distinct_articles(rows):
    """Those of the largest topic first, without reprints: none has a run of 12 words of an earlier one."""
    sizes, seen = Counter(row["topic"] for row in rows), set()
    for row in sorted(rows, key=lambda row: -sizes[row["topic"]]):
        words = row["text"].lower().split()
        runs = {hash(run) for run in zip(*(words[n:] for n in range(12)), strict=False)}
        if runs.isdisjoint(seen):
            seen |= runs
            yield row["text"]


def text_of(articles, syllables):
    words = []
    while len(words) < syllables:
        words += (next(articles) + "\n").split(" ")
    return " ".join(words[:syllables])


def write_class(folder, size, articles, library):
    """Returns the names of those who copied nothing."""
    folder.mkdir()
    honest = set()
    for number in range(size):
        if (place := number % 30) == 0:
            ten, ring = text_of(articles, 1800), text_of(articles, 1200)
        taken = ten if place < 10 else ring if place < 13 else library[number] if place < 15 else ""
        text = f"{text_of(articles, SYLLABLES - len(taken.split()))}\n{taken}"
        (folder / f"sv{number}.txt").write_text(cover(f"Sinh Viên {number}", number) + text, "utf-8")
        if not taken:
            honest.add(f"sv{number}")
    return honest


def cpu_of_children():
    times = os.times()
    return times.children_user + times.children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300])
    parser.add_argument("--against", action="store_true", help=f"also check against {LIBRARY} articles")
    arguments = parser.parse_args()
    articles = distinct_articles(data_rows("news.jsonl.xz"))
    library, first = list(islice(articles, LIBRARY)), None
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        options = ["--against", "--store", root / "store"] if arguments.against else []
        if arguments.against:
            with indexer.Index(root / "store") as index:
                index.add(library)
        for size in arguments.sizes:
            honest = write_class(root / f"class{size}", size, articles, library)
            command = [sys.executable, "-m", "indexer", "review", root / f"class{size}", "-o", root / "out"]
            before = cpu_of_children()
            run = timed([*command, "--format", "jsonl", *options], root / "rows.jsonl")
            rows = list(map(json.loads, (root / "rows.jsonl").read_bytes().splitlines()))
            cpu = cpu_of_children() - before
            first = first or (run.seconds, cpu)
            worst = {
                share: max(row[share] for row in rows if row["name"] in honest)
                for share in ("copied", "reworded")
            }
            print(
                f"{size} essays: {run.seconds:.1f} s ({run.seconds / first[0]:.1f} times the first), "
                f"{cpu:.1f} s of CPU ({cpu / first[1]:.1f} times), "
                f"{run.megabytes:.0f} MB; {len({row['group'] for row in rows} - {None})} groups; "
                f"the highest honest shares: {worst}"
            )


if __name__ == "__main__":
    main()
