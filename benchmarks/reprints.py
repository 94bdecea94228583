"""`reprints` on a real crawl with model-labelled pairs, and its time beside that of `dedupe`.

python -m benchmarks.reprints [--articles 50000] [--workers N] [--runs 3]

The large crawl is the news corpus, whose articles have outlets and real reprints, with made-up dates.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

import indexer
from benchmarks.processes import timed
from tests.shared_data import data_rows


def joined_as(rows, pair):
    """Directly, or through one original. Two copies of one original are `reprint` only if both are."""
    ends = [rows.get(pair[side]) for side in ("copy", "original")]
    for row, other in zip(ends, (pair["original"], pair["copy"]), strict=True):
        if row and row.original == other:
            return row.kind
    if all(row and row.kind == "reprint" for row in ends) and ends[0].original == ends[1].original:
        return "reprint"
    return "apart"


def quality(crawl):
    found = indexer.reprints(crawl)
    rows, pairs = {row.copy: row for row in found}, list(data_rows("outlet-pairs.jsonl"))
    print(f"{found.articles:,} articles: {dict(Counter(row.kind for row in found))}")
    print(f"credits: {dict(Counter(row.credit for row in found))}")
    for name, chosen, kinds in (
        (
            "labelled reprint, joined as reprints (85% wanted)",
            lambda labels: labels[0] == "reprint",
            ["reprint"],
        ),
        (
            "neither label reprint, joined so (5% at most)",
            lambda labels: "reprint" not in labels,
            ["reprint"],
        ),
        ("labelled excerpt, listed", lambda labels: labels[0] == "excerpt", ["reprint", "excerpt"]),
        (
            "only shared_source, listed",
            lambda labels: labels == ("shared_source", None),
            ["reprint", "excerpt"],
        ),
    ):
        joined = [joined_as(rows, pair) in kinds for pair in pairs if chosen((pair["label"], pair["also"]))]
        print(f"{name}: {sum(joined)} of {len(joined)}, {sum(joined) / len(joined):.1%}")


def news(count):
    chance, first = random.Random(0), datetime(2024, 1, 1, tzinfo=UTC)
    for number, row in enumerate(islice(data_rows("news.jsonl.xz"), count)):
        date = first + timedelta(minutes=chance.randrange(500_000))
        url = f"https://{row['outlet'].lower()}.vn/{number}"
        yield {"id": row["id"], "url": url, "date": date.isoformat(), "text": row["text"]}


def times(name, crawl, arguments):
    """The best of some runs of each command, taken in turn."""
    workers = ["--workers", arguments.workers] if arguments.workers else []
    outputs, best = {"dedupe": crawl.with_name("kept.jsonl"), "reprints": crawl.with_name("pages")}, {}
    for _ in range(arguments.runs):
        for command, output in outputs.items():
            before = sum(os.times()[2:4])
            run = timed(
                [sys.executable, "-m", "indexer", command, crawl, "-o", output, *workers],
                crawl.with_name("said"),
            )
            figures = run.seconds, sum(os.times()[2:4]) - before, run.megabytes
            best[command] = list(map(min, figures, best.get(command, figures)))
    for command, (seconds, cpu, megabytes) in best.items():
        print(f"{name}, {command}: {seconds:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB")
    seconds, cpu, _ = (ours / theirs for ours, theirs in zip(best["reprints"], best["dedupe"], strict=True))
    print(f"{name}, reprints over dedupe (1.5 at most): {seconds:.2f}, and {cpu:.2f} in CPU")


def written(path, rows):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=50_000, help="of the large crawl; 0 for none")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--runs", type=int, default=3, help="0 for no timing")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        quality(crawl := written(Path(folder, "crawl.jsonl"), data_rows("outlets.jsonl.xz")))
        if arguments.runs:
            times("the crawl", crawl, arguments)
        if arguments.runs and arguments.articles:
            times(f"{arguments.articles:,} articles", written(crawl, news(arguments.articles)), arguments)


if __name__ == "__main__":
    main()
